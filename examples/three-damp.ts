// Verdict: close. three.js's `damp` is exact exponential decay, so frame rates differ only by rounding error.
import { MathUtils } from "three";

export default {
  init: (): number => 0,
  update: (x: number, dt: number): number => MathUtils.damp(x, 10, 6, dt),
};
