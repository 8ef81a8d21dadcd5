import { assertNumber } from "./assert.ts";
import { countComponents, getComponent, isArrayVector, isQuaternion, type Vector } from "./components.ts";
import { lerp, unwrapAngle } from "./smoothing.ts";
import { lerpVector, slerp } from "./vectors.ts";

/** A symbol key is used because a `#private` field throws when the object is wrapped in a Proxy. */
const STATE: unique symbol = /* @__PURE__ */ Symbol();

/** Widens a literal type, so that `new Interpolated(0)` accepts any number and not only 0. */
type Widened<Value> = Value extends number ? number : Value;

/** Copies an array, or an object that has a `clone` method. From any other object it copies x, y, z and w. */
function cloneVector(vector: Vector): Vector {
  if (isArrayVector(vector)) return (vector as number[]).slice();
  const entries = Array.from({ length: countComponents(vector) }, (_, i) => [
    "xyzw"[i],
    getComponent(vector, i),
  ]);
  return (vector as { clone?(): Vector }).clone?.() ?? Object.fromEntries(entries);
}

/** Copies components into `destination`, and returns it. A lerp with t = 1 is an exact copy. */
function copyVector(destination: Vector, source: Vector): Vector {
  return lerpVector(destination, source, 1);
}

/**
 * Remembers a value from the last two fixed steps, so that frames can be drawn between them.
 *
 * With 60 steps per second on a 144 Hz display, most frames run no step, so a sprite that is drawn at its
 * latest position stutters. Drawn at the frame's `alpha` between its last two positions, it moves smoothly.
 *
 * The value can be a number, a vector or a three.js quaternion. It is copied, so the game can keep changing
 * the original.
 *
 * @example
 * const position = new Interpolated({ x: 0, y: 0 });
 * position.set({ x: 8, y: 4 }); // Call this in every step.
 * position.at(0.25); // { x: 2, y: 1 }
 */
export class Interpolated<Value extends number | Vector = number> {
  private [STATE]: {
    previous: number | Vector;
    current: number | Vector;
    /** The vector that `at` reuses for its result. */
    output: number | Vector;
    angle: boolean;
  };

  /**
   * @param value The initial value.
   * @param options Set `angle` if the value is an angle in radians, so that it turns by the shortest arc.
   */
  constructor(value: Value, { angle = false }: { angle?: boolean } = {}) {
    const clone = (): number | Vector => (typeof value === "number" ? value : cloneVector(value));
    this[STATE] = { previous: clone(), current: clone(), output: clone(), angle };
  }

  /** Records the value at the end of a step. Call it once in every step, even if the value has not changed. */
  set(value: Widened<Value>): void {
    const state = this[STATE];
    const { previous, current } = state;
    // The older vector is reused for the new value. A number goes through `lerp` for its type check.
    state.current =
      typeof previous === "number"
        ? lerp(previous, value as number, 1)
        : copyVector(previous, value as Vector);
    state.previous = current;
  }

  /** Jumps to a value without interpolating, so that a respawn is not drawn as a streak across the screen. */
  teleport(value: Widened<Value>): void {
    this.set(value);
    this.set(value);
  }

  /**
   * Returns the value to draw. A vector result is reused by the next call, so copy it if you need to keep it.
   *
   * @param alpha The frame's `alpha`: 0 is the previous step's value, and 1 the latest step's.
   */
  at(alpha: number): Widened<Value>;
  /**
   * Writes the vector to draw into one of your own, such as `mesh.position`, and returns that.
   *
   * @param alpha The frame's `alpha`: 0 is the previous step's value, and 1 the latest step's.
   */
  at<Into extends Vector>(alpha: number, into: Into): Into;
  at(alpha: number, into?: Vector): number | Vector {
    assertNumber("alpha", alpha);
    const { previous, current, output, angle } = this[STATE];
    if (typeof previous === "number") {
      const start = angle ? unwrapAngle(previous, current as number) : previous;
      return lerp(start, current as number, alpha);
    }
    const interpolate = isQuaternion(previous) ? slerp : lerpVector;
    const result = interpolate(copyVector(output as Vector, previous), current as Vector, alpha);
    return into ? copyVector(into, result) : result;
  }
}
