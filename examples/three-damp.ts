// close: damp is a true exponential.
import { MathUtils } from "three";

export default {
  init: (): number => 0,
  update: (x: number, dt: number): number => MathUtils.damp(x, 10, 6, dt),
};
