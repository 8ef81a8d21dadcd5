import { assertNumber } from "./assert.ts";
import { isListed, isQuaternion, partOf, partsOf, type Vector } from "./parts.ts";
import { lerp, nearAngle } from "./smoothing.ts";
import { lerpVector, slerp } from "./vectors.ts";

/** Not a private field, which would throw behind a Proxy. */
const STATE: unique symbol = /* @__PURE__ */ Symbol();

/** `new Interpolated(0)` holds any number, not only 0. */
type Held<Value> = Value extends number ? number : Value;

/** A vector of the same kind. Of a sprite or the like, only its position. */
function copyOf(vector: Vector): Vector {
  if (isListed(vector)) return (vector as number[]).slice();
  const parts = Array.from({ length: partsOf(vector, vector) }, (_, i) => ["xyzw"[i], partOf(vector, i)]);
  return (vector as { clone?(): Vector }).clone?.() ?? Object.fromEntries(parts);
}

/**
 * A value as of the last two fixed steps, to draw between them. A number, a vector or a three.js
 * quaternion. What it is given is copied, so the game may go on changing its own.
 */
export class Interpolated<Value extends number | Vector = number> {
  private [STATE]: {
    previous: number | Vector;
    latest: number | Vector;
    shown: number | Vector;
    angle: boolean;
  };

  /** With `angle`, a number is radians, and is drawn turning the short way. */
  constructor(value: Value, { angle = false }: { angle?: boolean } = {}) {
    const copy = (): number | Vector => (typeof value === "number" ? value : copyOf(value));
    this[STATE] = { previous: copy(), latest: copy(), shown: copy(), angle };
  }

  /** Call it once in every step, even if nothing moved. */
  set(value: Held<Value>): void {
    const state = this[STATE];
    const { previous, latest } = state;
    state.latest =
      typeof previous === "number"
        ? lerp(previous, value as number, 1)
        : lerpVector(previous, value as Vector, 1);
    state.previous = latest;
  }

  /** Jumps, so that no frame shows it on the way. */
  teleport(value: Held<Value>): void {
    this.set(value);
    this.set(value);
  }

  /** What to draw, at a frame's `alpha`. A vector is written `into` yours, or else into one that the next call reuses. */
  at(alpha: number): Held<Value>;
  at<Into extends Vector>(alpha: number, into: Into): Into;
  at(alpha: number, into?: Vector): number | Vector {
    assertNumber("alpha", alpha);
    const { previous, latest, shown, angle } = this[STATE];
    if (typeof previous === "number")
      return lerp(angle ? nearAngle(previous, latest as number) : previous, latest as number, alpha);
    const blend = isQuaternion(previous) ? slerp : lerpVector;
    const result = blend(lerpVector(shown as Vector, previous, 1), latest as Vector, alpha);
    return into ? lerpVector(into, result, 1) : result;
  }
}
