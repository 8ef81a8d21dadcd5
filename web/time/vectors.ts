// Each changes its first argument in place and returns it, so that a frame makes no garbage.
import { assertNumber } from "./assert.ts";
import { isQuaternion, partOf, partsOf, type Quaternion, setPart, type Vector } from "./parts.ts";

/** The fraction of any gap that closes in `dt`. */
function closed(halfLife: number, dt: number): number {
  assertNumber("dt", dt);
  return dt === 0 || halfLife === Infinity ? 0 : -Math.expm1((-Math.LN2 * dt) / halfLife);
}

/** The length of a − sign × b. */
function distance(a: Readonly<Vector>, b: Readonly<Vector>, sign = 1): number {
  let sum = 0;
  for (let i = partsOf(a, b) - 1; i >= 0; i--) sum += (partOf(a, i) - sign * partOf(b, i)) ** 2;
  return Math.sqrt(sum);
}

/** Moves `current` the fraction `t` of the way to `target`. */
export function lerpVector<V extends Vector>(current: V, target: Readonly<Vector>, t: number): V {
  assertNumber("t", t);
  for (let i = partsOf(current, target) - 1; i >= 0; i--) {
    const from = partOf(current, i);
    const to = partOf(target, i);
    setPart(current, i, t === 1 ? to : from + (to - from) * t);
  }
  return current;
}

/** `smooth` for a vector. It arrives once the distance left is `arriveWithin` or less. */
export function smoothVector<V extends Vector>(
  current: V,
  target: Readonly<Vector>,
  halfLife: number,
  dt: number,
  arriveWithin = 0,
): V {
  if (isQuaternion(current)) throw new TypeError("For a rotation, use smoothQuaternion.");
  const t = closed(halfLife, dt);
  const arrives = arriveWithin > 0 && distance(current, target) * (1 - t) <= arriveWithin;
  return lerpVector(current, target, arrives ? 1 : t);
}

/** Moves in a straight line at a steady speed, and stops on the target. */
export function moveTowardVector<V extends Vector>(
  current: V,
  target: Readonly<Vector>,
  speed: number,
  dt: number,
): V {
  assertNumber("dt", dt);
  const gap = distance(current, target);
  const reach = dt && speed * dt;
  return lerpVector(current, target, gap <= Math.max(reach, 0) ? 1 : reach / gap);
}

/** Turns `current` the fraction `t` of the short way to `target`, or all of it if no more than `arriveWithin` radians would be left. */
export function slerp<V extends Vector>(
  current: V,
  target: Readonly<Vector>,
  t: number,
  arriveWithin = 0,
): V {
  if (partsOf(current, target) !== 4)
    throw new TypeError("A quaternion must have x, y, z and w. For an angle, use smoothAngle.");
  // q and −q are one rotation, and the nearer of them is the short way.
  const apart = distance(current, target);
  const opposed = distance(current, target, -1);
  // From the two diagonals, since the arc cosine of a dot product loses every small angle.
  const angle = 2 * Math.atan2(Math.min(apart, opposed), Math.max(apart, opposed));
  if (2 * angle * (1 - t) <= arriveWithin) return lerpVector(current, target, 1);
  const keep = Math.sin((1 - t) * angle) / Math.sin(angle);
  const take = ((apart <= opposed ? 1 : -1) * Math.sin(t * angle)) / Math.sin(angle);
  for (let i = 0; i < 4; i++) setPart(current, i, keep * partOf(current, i) + take * partOf(target, i));
  return current;
}

/** `smooth` for a rotation of unit length: half the angle to go is closed in each half-life, the short way. */
export function smoothQuaternion<Q extends Quaternion>(
  current: Q,
  target: Readonly<Quaternion>,
  halfLife: number,
  dt: number,
  arriveWithin = 0,
): Q {
  return slerp(current, target, closed(halfLife, dt), arriveWithin);
}
