// dependent: the factor applies once a frame.
import { MathUtils } from "three";

export default {
  init: (): number => 0,
  update: (x: number): number => MathUtils.lerp(x, 10, 0.1),
};
