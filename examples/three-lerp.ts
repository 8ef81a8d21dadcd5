// Verdict: dependent. The lerp covers 10% of the distance in each frame, so it is faster at a higher frame rate.
import { MathUtils } from "three";

export default {
  init: (): number => 0,
  update: (x: number): number => MathUtils.lerp(x, 10, 0.1),
};
