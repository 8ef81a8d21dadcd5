// Typical game code, both buggy and correct. The lessons display each #region exactly as it is written here,
// and call the function around it to compute the numbers in their text.
import type { EngineLoop } from "../engines/index.ts";
import {
  type Clock,
  decayToMoving,
  type Frame,
  halfLifeFromRate,
  lerp,
  moveWithDrag,
  rateFromLerpFactor,
  smooth,
  spring,
} from "../time/index.ts";

/** A body that moves along one axis, in metres and metres per second. */
export interface Body1D {
  x: number;
  velocity: number;
}

/** Returns the acceleration, in m/s², of a body at position `x`. */
type AccelerationField = (x: number) => number;

/** A game's update function. `dt` is in seconds. */
export type GameUpdate = (dt: number) => void;

export function moveWithoutDt(body: Body1D): void {
  // #region without-dt
  body.x += body.velocity / 60;
  // #endregion
}

export function moveWithDt(body: Body1D, dt: number): void {
  // #region with-dt
  body.x += body.velocity * dt;
  // #endregion
}

export function moveWithDtTwice(body: Body1D, dt: number): void {
  // #region dt-twice
  const move = body.velocity * 60 * dt;
  body.x += move * dt;
  // #endregion
}

export function followWithLerp(body: Body1D, target: number, factor: number): void {
  // #region lerp
  body.x = lerp(body.x, target, factor);
  // #endregion
}

export function followWithLerpDt(body: Body1D, target: number, rate: number, dt: number): void {
  // #region lerp-dt
  body.x = lerp(body.x, target, rate * dt);
  // #endregion
}

export function followWithDecay(body: Body1D, target: number, halfLife: number, dt: number): void {
  // #region decay
  body.x = smooth(body.x, target, halfLife, dt);
  // #endregion
}

export function reuseFactorAsHalfLife(factor: number): number {
  // #region reused-factor
  const halfLife = factor;
  // #endregion
  return halfLife;
}

export function convertFactorToHalfLife(factor: number): number {
  // #region converted-factor
  const rate = rateFromLerpFactor(factor, 60);
  const halfLife = halfLifeFromRate(rate);
  // #endregion
  return halfLife;
}

export function followMovingTarget(
  body: Body1D,
  oldTarget: number,
  target: number,
  rate: number,
  dt: number,
): void {
  // #region moving-target
  body.x = decayToMoving(body.x, oldTarget, target, rate, dt);
  // #endregion
}

export function followJumpingTarget(
  body: Body1D,
  oldTarget: number,
  target: number,
  halfLife: number,
  dt: number,
  sinceJump: number,
): void {
  // #region jumping-target
  // The target jumped sinceJump seconds ago.
  const untilJump = dt - sinceJump;
  body.x = smooth(body.x, oldTarget, halfLife, untilJump);
  body.x = smooth(body.x, target, halfLife, sinceJump);
  // #endregion
}

export function applyFrictionPerFrame(body: Body1D, factor: number, dt: number): void {
  // #region friction-per-frame
  body.velocity *= factor;
  body.x += body.velocity * dt;
  // #endregion
}

export function applyFrictionPerSecond(body: Body1D, drag: number, dt: number): void {
  // #region friction-per-second
  const next = moveWithDrag(body.x, body.velocity, drag, dt);
  body.x = next.position;
  body.velocity = next.velocity;
  // #endregion
}

export function stepEuler(body: Body1D, accelerationAt: AccelerationField, dt: number): void {
  // #region plain-euler
  const acceleration = accelerationAt(body.x);
  body.x += body.velocity * dt;
  body.velocity += acceleration * dt;
  // #endregion
}

export function stepSemiImplicit(body: Body1D, accelerationAt: AccelerationField, dt: number): void {
  // #region plain-semi-implicit
  body.velocity += accelerationAt(body.x) * dt;
  body.x += body.velocity * dt;
  // #endregion
}

export function stepVerlet(body: Body1D, accelerationAt: AccelerationField, dt: number): void {
  // #region plain-verlet
  body.velocity += (accelerationAt(body.x) * dt) / 2;
  body.x += body.velocity * dt;
  body.velocity += (accelerationAt(body.x) * dt) / 2;
  // #endregion
}

export function stepExactSpring(body: Body1D, stiffness: number, damping: number, dt: number): void {
  // #region plain-exact
  const next = spring(body.x, body.velocity, 0, stiffness, damping, dt);
  body.x = next.position;
  body.velocity = next.velocity;
  // #endregion
}

export function runUnclampedFrame(update: GameUpdate, nowMs: number, lastMs: number): void {
  // #region unclamped-loop
  const dt = (nowMs - lastMs) / 1000;
  update(dt);
  // #endregion
}

export function runClampedFrame(clock: Clock, update: GameUpdate, nowMs: number, maxDt: number): void {
  // #region clamped-loop
  clock.maxDelta = maxDt;
  update(clock.tick(nowMs).delta);
  // #endregion
}

export function runFixedSteps(clock: Clock, update: GameUpdate, nowMs: number): void {
  // #region fixed-loop
  const frame = clock.tick(nowMs);
  for (let i = 0; i < frame.steps; i++) {
    update(frame.stepSize);
  }
  // #endregion
}

export function runCappedSteps(clock: Clock, update: GameUpdate, nowMs: number): void {
  // #region capped-loop
  clock.maxSteps = 3;
  runFixedSteps(clock, update, nowMs);
  // #endregion
}

export function runEngineFrame(engine: EngineLoop, update: GameUpdate, nowMs: number): void {
  // #region engine-loop
  // The engine decides how much time to simulate.
  const { steps, stepSize } = engine.tick(nowMs);
  for (let i = 0; i < steps; i++) update(stepSize);
  // #endregion
}

export function spinOnGameTime(frame: Frame): number {
  // #region game-time
  const spinnerTurns = frame.time;
  // #endregion
  return spinnerTurns;
}

export function spinOnUnscaledTime(frame: Frame): number {
  // #region unscaled-time
  const spinnerTurns = frame.unscaledTime;
  // #endregion
  return spinnerTurns;
}

export function drawLatestStep(body: Body1D, draw: (x: number) => void): void {
  // #region draw-latest
  draw(body.x);
  // #endregion
}

export function drawInterpolated(
  previous: Body1D,
  body: Body1D,
  frame: Frame,
  draw: (x: number) => void,
): void {
  // #region draw-interpolated
  draw(lerp(previous.x, body.x, frame.alpha));
  // #endregion
}

export function blendPerStep(body: Body1D, gridVelocity: number, blend: number): void {
  // #region blend-per-step
  body.velocity = lerp(body.velocity, gridVelocity, blend);
  // #endregion
}

export function blendPerSecond(body: Body1D, gridVelocity: number, blend: number, dt: number): void {
  // #region blend-per-second
  const fraction = 1 - (1 - blend) ** (60 * dt);
  body.velocity = lerp(body.velocity, gridVelocity, fraction);
  // #endregion
}

/** Steps a 1 kg weight that hangs from one link, by position-based dynamics. `body.x` is the link's stretch. */
export function stepLinkWithStiffness(body: Body1D, gravity: number, stiffness: number, dt: number): void {
  // #region stiffness
  const predicted = body.x + (body.velocity + gravity * dt) * dt;
  const stretch = predicted - stiffness * predicted;
  body.velocity = (stretch - body.x) / dt;
  body.x = stretch;
  // #endregion
}

/** Steps the same weight by XPBD. `compliance` is in metres per newton. */
export function stepLinkWithCompliance(body: Body1D, gravity: number, compliance: number, dt: number): void {
  // #region compliance
  const stiffness = 1 / (1 + compliance / (dt * dt));
  stepLinkWithStiffness(body, gravity, stiffness, dt);
  // #endregion
}
