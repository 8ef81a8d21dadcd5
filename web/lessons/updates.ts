// Game code as people write it, wrong and right. The lessons show it as it is, and run it for their figures.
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

export interface Body {
  x: number;
  speed: number;
}

export function withoutDt(body: Body): void {
  // #region without-dt
  body.x += body.speed / 60;
  // #endregion
}

export function withDt(body: Body, dt: number): void {
  // #region with-dt
  body.x += body.speed * dt;
  // #endregion
}

export function dtTwice(body: Body, dt: number): void {
  // #region dt-twice
  const move = body.speed * 60 * dt;
  body.x += move * dt;
  // #endregion
}

export function byLerp(body: Body, target: number, factor: number): void {
  // #region lerp
  body.x = lerp(body.x, target, factor);
  // #endregion
}

export function byLerpDt(body: Body, target: number, rate: number, dt: number): void {
  // #region lerp-dt
  body.x = lerp(body.x, target, rate * dt);
  // #endregion
}

export function byHalfLife(body: Body, target: number, halfLife: number, dt: number): void {
  // #region half-life
  body.x = smooth(body.x, target, halfLife, dt);
  // #endregion
}

export function reuseFactor(factor: number): number {
  // #region reused-factor
  const halfLife = factor;
  // #endregion
  return halfLife;
}

export function convertFactor(factor: number): number {
  // #region converted-factor
  const rate = rateFromLerpFactor(factor, 60);
  const halfLife = halfLifeFromRate(rate);
  // #endregion
  return halfLife;
}

export function afterMoving(body: Body, before: number, target: number, rate: number, dt: number): void {
  // #region moving
  body.x = decayToMoving(body.x, before, target, rate, dt);
  // #endregion
}

/** The target jumped from `before` to `target`, `since` seconds before the frame's end. */
export function acrossJump(
  body: Body,
  before: number,
  target: number,
  halfLife: number,
  dt: number,
  since: number,
): void {
  // #region jump
  // It jumped from `before`, `since` s ago.
  body.x = smooth(body.x, before, halfLife, dt - since);
  body.x = smooth(body.x, target, halfLife, since);
  // #endregion
}

export function frictionPerFrame(body: Body, factor: number, dt: number): void {
  // #region friction-per-frame
  body.speed *= factor;
  body.x += body.speed * dt;
  // #endregion
}

export function frictionPerSecond(body: Body, drag: number, dt: number): void {
  // #region friction-per-second
  const next = moveWithDrag(body.x, body.speed, drag, dt);
  body.x = next.position;
  body.speed = next.velocity;
  // #endregion
}

/** The acceleration at a place. */
type Pull = (x: number) => number;

export function byEuler(body: Body, pull: Pull, dt: number): void {
  // #region plain-euler
  const acceleration = pull(body.x);
  body.x += body.speed * dt;
  body.speed += acceleration * dt;
  // #endregion
}

export function bySemiImplicit(body: Body, pull: Pull, dt: number): void {
  // #region plain-semi-implicit
  body.speed += pull(body.x) * dt;
  body.x += body.speed * dt;
  // #endregion
}

export function byVerlet(body: Body, pull: Pull, dt: number): void {
  // #region plain-verlet
  body.speed += (pull(body.x) * dt) / 2;
  body.x += body.speed * dt;
  body.speed += (pull(body.x) * dt) / 2;
  // #endregion
}

export function byExactSpring(body: Body, stiffness: number, damping: number, dt: number): void {
  // #region plain-exact
  const next = spring(body.x, body.speed, 0, stiffness, damping, dt);
  body.x = next.position;
  body.speed = next.velocity;
  // #endregion
}

export function rawLoop(update: (dt: number) => void, nowMs: number, lastMs: number): void {
  // #region raw-loop
  const dt = (nowMs - lastMs) / 1000;
  update(dt);
  // #endregion
}

export function clampedLoop(clock: Clock, update: (dt: number) => void, nowMs: number, limit: number): void {
  // #region clamped-loop
  clock.maxDelta = limit;
  update(clock.tick(nowMs).delta);
  // #endregion
}

export function fixedLoop(clock: Clock, update: (dt: number) => void, nowMs: number): void {
  // #region fixed-loop
  const frame = clock.tick(nowMs);
  for (let i = 0; i < frame.steps; i++) {
    update(frame.stepSize);
  }
  // #endregion
}

export function anEnginesLoop(engine: EngineLoop, update: (dt: number) => void, nowMs: number): void {
  // #region engine-loop
  // The engine decides what time counts.
  const { steps, stepSize } = engine.tick(nowMs);
  for (let i = 0; i < steps; i++) update(stepSize);
  // #endregion
}

export function cappedLoop(clock: Clock, update: (dt: number) => void, nowMs: number): void {
  // #region capped-loop
  clock.maxSteps = 3;
  fixedLoop(clock, update, nowMs);
  // #endregion
}

export function spinOnGameTime(frame: Frame): number {
  // #region game-time
  const turns = frame.time;
  // #endregion
  return turns;
}

export function spinOnRealTime(frame: Frame): number {
  // #region real-time
  const turns = frame.unscaledTime;
  // #endregion
  return turns;
}

export function drawLatest(body: Body, draw: (x: number) => void): void {
  // #region draw-latest
  draw(body.x);
  // #endregion
}

export function drawBetween(previous: Body, body: Body, frame: Frame, draw: (x: number) => void): void {
  // #region draw-between
  draw(lerp(previous.x, body.x, frame.alpha));
  // #endregion
}

export function blendEachStep(body: Body, gridSpeed: number, blend: number): void {
  // #region blend-each-step
  body.speed = lerp(body.speed, gridSpeed, blend);
  // #endregion
}

export function blendEachSecond(body: Body, gridSpeed: number, blend: number, dt: number): void {
  // #region blend-each-second
  const share = 1 - (1 - blend) ** (60 * dt);
  body.speed = lerp(body.speed, gridSpeed, share);
  // #endregion
}

/** A weight of 1 kg on a link. Its x is how far the link is stretched. */
export function hangByStiffness(body: Body, gravity: number, stiffness: number, dt: number): void {
  // #region stiffness
  const fallen = body.x + (body.speed + gravity * dt) * dt;
  const stretch = fallen - stiffness * fallen;
  body.speed = (stretch - body.x) / dt;
  body.x = stretch;
  // #endregion
}

export function hangByCompliance(body: Body, gravity: number, compliance: number, dt: number): void {
  // #region compliance
  const stiffness = 1 / (1 + compliance / (dt * dt));
  hangByStiffness(body, gravity, stiffness, dt);
  // #endregion
}
