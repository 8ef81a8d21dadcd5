export { Clock, type ClockOptions, type Frame, type Ledger, type Stepping } from "./clock.ts";
export { Emitter } from "./emitter.ts";
export { type FrameSource, type Loop, type LoopOptions, startLoop } from "./loop.ts";
export { clampDt, damp, type Motion, moveWithDrag, spring } from "./motion.ts";
export {
  decay,
  decayToMoving,
  halfLifeFromRate,
  lerp,
  rateFromHalfLife,
  rateFromLerpFactor,
  smooth,
} from "./smoothing.ts";
