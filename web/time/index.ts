export { chance, rateFromChance } from "./chance.ts";
export { Clock, type ClockOptions, type Frame, type Ledger, type Stepping } from "./clock.ts";
export { Cooldown } from "./cooldown.ts";
export { Emitter } from "./emitter.ts";
export { InputQueue } from "./input-queue.ts";
export { Interpolated } from "./interpolated.ts";
export { type FrameSource, type Loop, type LoopOptions, startLoop } from "./loop.ts";
export { clampDt, damp, type Motion, moveToward, moveWithDrag } from "./motion.ts";
export type { Quaternion, Vector } from "./parts.ts";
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
