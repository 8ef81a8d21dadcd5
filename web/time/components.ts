// Reads and writes a vector's components by index, whether it is an array or an object with x and y.

type ArrayVector = { [index: number]: number; readonly length: number };
type ObjectVector = { x: number; y: number; z?: number; w?: number };

/**
 * `{ x, y, z?, w? }`, such as a three.js `Vector3` or a sprite, or an array or typed array of any length.
 *
 * @example
 * const position: Vector = { x: 0, y: 0 };
 * lerpVector(position, [8, 4], 0.5); // { x: 4, y: 2 }
 */
export type Vector = ObjectVector | ArrayVector;

/**
 * `{ x, y, z, w }`, such as a three.js `Quaternion`, or an array in that order.
 *
 * @example
 * const rotation: Quaternion = { x: 0, y: 0, z: 0, w: 1 };
 * smoothQuaternion(rotation, [0, 1, 0, 0], 0.15, 0.15); // { x: 0, y: 0.707, z: 0, w: 0.707 }
 */
export type Quaternion = Required<ObjectVector> | ArrayVector;

/** Testing for a `length` property would not do, because most engines' vectors have a `length()` method. */
export function isArrayVector(vector: unknown): vector is ArrayVector {
  return Array.isArray(vector) || ArrayBuffer.isView(vector);
}

export function countComponents(vector: Readonly<Vector>): number {
  if (isArrayVector(vector)) return vector.length;
  const object = vector as ObjectVector | undefined;
  if (typeof object?.x !== "number" || typeof object.y !== "number")
    throw new TypeError(
      "A vector must be an array, or an object with numeric x and y. For a single number, use smooth, lerp or spring.",
    );
  if (object.z === undefined) return 2;
  return object.w === undefined ? 3 : 4;
}

/** Operations use only the components that both vectors have, so a 3D camera can follow an `{ x, y }`. */
export function countSharedComponents(a: Readonly<Vector>, b: Readonly<Vector>): number {
  return Math.min(countComponents(a), countComponents(b));
}

export function getComponent(vector: Readonly<Vector>, index: number): number {
  if (isArrayVector(vector)) return vector[index];
  const object = vector as Required<ObjectVector>;
  if (index === 0) return object.x;
  if (index === 1) return object.y;
  if (index === 2) return object.z;
  return object.w;
}

export function setComponent(vector: Vector, index: number, value: number): void {
  if (isArrayVector(vector)) vector[index] = value;
  else if (index === 0) vector.x = value;
  else if (index === 1) vector.y = value;
  else if (index === 2) vector.z = value;
  else vector.w = value;
}

/** Reads the flag that three.js sets on its quaternions, which otherwise look like any 4D vector. */
export function isQuaternion(vector: Readonly<Vector>): boolean {
  return !!(vector as { isQuaternion?: boolean } | undefined)?.isQuaternion;
}
