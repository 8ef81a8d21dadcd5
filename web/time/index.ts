// `timestep-lab/time`: a fixed-step clock, and the maths that makes an update frame-rate independent.
// Durations are in seconds unless a name ends in `Ms`, and rates are per second.
export { chance, rateFromChance } from "./chance.ts";
export { Clock } from "./clock.ts";
export type { ClockOptions, Frame, Ledger, Stepping } from "./clock-types.ts";
export type { Quaternion, Vector } from "./components.ts";
export { Cooldown } from "./cooldown.ts";
export { Emitter } from "./emitter.ts";
export { InputQueue } from "./input-queue.ts";
export { Interpolated } from "./interpolated.ts";
export { type LockOptions, lockFrameRate } from "./lock-frame-rate.ts";
export { type FrameSource, type Loop, type LoopOptions, startLoop } from "./loop.ts";
export { clampDt, damp, type Motion, moveToward, moveWithDrag } from "./motion.ts";
export {
  decay,
  decayToMoving,
  halfLifeFromRate,
  lerp,
  rateFromHalfLife,
  rateFromLerpFactor,
  smooth,
  smoothAngle,
} from "./smoothing.ts";
export { spring, springVector } from "./spring.ts";
export { lerpVector, moveTowardVector, smoothQuaternion, smoothVector } from "./vectors.ts";
