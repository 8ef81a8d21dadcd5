// Smoothing for vectors and quaternions. Each function changes its first argument in place and returns it, so
// that a frame creates no garbage.
import { assertNumber } from "./assert.ts";
import {
  countSharedComponents,
  getComponent,
  isQuaternion,
  type Quaternion,
  setComponent,
  type Vector,
} from "./components.ts";

/** The fraction of the remaining distance that is covered in `dt`, which is 1 - 2^(-dt / halfLife). */
function computeLerpFactor(halfLife: number, dt: number): number {
  assertNumber("dt", dt);
  return dt === 0 || halfLife === Infinity ? 0 : -Math.expm1((-Math.LN2 * dt) / halfLife);
}

/** The distance from `a` to `b`, or to `-b` if `sign` is -1. */
function distance(a: Readonly<Vector>, b: Readonly<Vector>, sign = 1): number {
  let sum = 0;
  for (let i = countSharedComponents(a, b) - 1; i >= 0; i--)
    sum += (getComponent(a, i) - sign * getComponent(b, i)) ** 2;
  return Math.sqrt(sum);
}

/**
 * Moves `current` in place, the fraction `t` of the distance to `target`, and returns it. Calling it once per
 * frame with a constant `t` depends on the frame rate, so use {@link smoothVector} to ease toward a target.
 *
 * @example
 * lerpVector([0, 0], [8, 4], 0.25); // [2, 1]
 */
export function lerpVector<V extends Vector>(current: V, target: Readonly<Vector>, t: number): V {
  assertNumber("t", t);
  for (let i = countSharedComponents(current, target) - 1; i >= 0; i--) {
    const from = getComponent(current, i);
    const to = getComponent(target, i);
    setComponent(current, i, t === 1 ? to : from + (to - from) * t);
  }
  return current;
}

/**
 * Eases `current` toward `target` in place, the same at any frame rate, and returns it. A component that
 * `target` lacks is left unchanged.
 *
 * @param halfLife The time in which the remaining distance halves, in seconds.
 * @param dt The timestep, in seconds.
 * @param arriveWithin The vector snaps to `target` once it is within this distance.
 * @example
 * const camera = { x: 0, y: 0, z: 10 };
 * smoothVector(camera, { x: 8, y: 4 }, 0.15, 0.15);
 * camera; // { x: 4, y: 2, z: 10 }
 */
export function smoothVector<V extends Vector>(
  current: V,
  target: Readonly<Vector>,
  halfLife: number,
  dt: number,
  arriveWithin = 0,
): V {
  if (isQuaternion(current)) throw new TypeError("For a rotation, use smoothQuaternion.");
  const t = computeLerpFactor(halfLife, dt);
  const arrives = arriveWithin > 0 && distance(current, target) * (1 - t) <= arriveWithin;
  return lerpVector(current, target, arrives ? 1 : t);
}

/**
 * Moves `current` in place, straight toward `target` at a constant speed without overshooting, and returns it.
 *
 * @param speed Units per second.
 * @param dt The timestep, in seconds.
 * @example
 * moveTowardVector({ x: 0, y: 0 }, { x: 30, y: 40 }, 10, 0.5); // { x: 3, y: 4 }
 */
export function moveTowardVector<V extends Vector>(
  current: V,
  target: Readonly<Vector>,
  speed: number,
  dt: number,
): V {
  assertNumber("dt", dt);
  const remaining = distance(current, target);
  // A zero dt is handled separately, because multiplying it by an infinite speed would give NaN.
  const maxDistance = dt && speed * dt;
  return lerpVector(current, target, remaining <= Math.max(maxDistance, 0) ? 1 : maxDistance / remaining);
}

/**
 * Spherical linear interpolation, in place and along the shortest arc. The result snaps to `target` if no more
 * than `arriveWithin` radians would remain.
 */
export function slerp<V extends Vector>(
  current: V,
  target: Readonly<Vector>,
  t: number,
  arriveWithin = 0,
): V {
  if (countSharedComponents(current, target) !== 4)
    throw new TypeError("A quaternion must have x, y, z and w. For an angle, use smoothAngle.");
  // q and -q are the same rotation, and whichever is nearer gives the shortest arc.
  const toTarget = distance(current, target);
  const toNegatedTarget = distance(current, target, -1);
  const sign = toTarget <= toNegatedTarget ? 1 : -1;
  // This form stays accurate for small angles, where the arc cosine of the dot product does not.
  const angle = 2 * Math.atan2(Math.min(toTarget, toNegatedTarget), Math.max(toTarget, toNegatedTarget));
  // The rotation between two orientations is twice the angle between their quaternions.
  if (2 * angle * (1 - t) <= arriveWithin) return lerpVector(current, target, 1);
  const currentWeight = Math.sin((1 - t) * angle) / Math.sin(angle);
  const targetWeight = (sign * Math.sin(t * angle)) / Math.sin(angle);
  for (let i = 0; i < 4; i++)
    setComponent(
      current,
      i,
      currentWeight * getComponent(current, i) + targetWeight * getComponent(target, i),
    );
  return current;
}

/**
 * Eases the unit quaternion `current` toward `target` in place, the same at any frame rate, and returns it. It
 * turns by the shortest arc.
 *
 * @param halfLife The time in which the remaining angle halves, in seconds.
 * @param dt The timestep, in seconds.
 * @param arriveWithin The rotation snaps to `target` once it is within this many radians.
 * @example
 * const rotation = [0, 0, 0, 1];
 * const halfTurnAboutY = [0, 1, 0, 0];
 * smoothQuaternion(rotation, halfTurnAboutY, 0.15, 0.15); // [0, 0.707, 0, 0.707]
 */
export function smoothQuaternion<Q extends Quaternion>(
  current: Q,
  target: Readonly<Quaternion>,
  halfLife: number,
  dt: number,
  arriveWithin = 0,
): Q {
  return slerp(current, target, computeLerpFactor(halfLife, dt), arriveWithin);
}
