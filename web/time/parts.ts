// Reads and writes a vector's numbers by index, whether it is an array or an object with x and y.

type Listed = { [index: number]: number; readonly length: number };
type Named = { x: number; y: number; z?: number; w?: number };

/** `{ x, y, z?, w? }`, such as a three.js `Vector3` or a sprite, or an array or typed array of any length. */
export type Vector = Named | Listed;

/** `{ x, y, z, w }`, such as a three.js `Quaternion`, or an array in that order. */
export type Quaternion = Required<Named> | Listed;

// Not by `length`, which is a method of most engines' vectors.
export function isListed(vector: unknown): vector is Listed {
  return Array.isArray(vector) || ArrayBuffer.isView(vector);
}

function sizeOf(vector: Readonly<Vector>): number {
  if (isListed(vector)) return vector.length;
  const named = vector as Named | undefined;
  if (typeof named?.x !== "number" || typeof named.y !== "number")
    throw new TypeError(
      "A vector must be an array, or have numbers x and y. For one number, use smooth, lerp or spring.",
    );
  return named.z === undefined ? 2 : named.w === undefined ? 3 : 4;
}

/** How many parts two vectors share. So a camera can follow an `{ x, y }` and keep its z. */
export function partsOf(a: Readonly<Vector>, b: Readonly<Vector>): number {
  return Math.min(sizeOf(a), sizeOf(b));
}

export function partOf(vector: Readonly<Vector>, index: number): number {
  if (isListed(vector)) return vector[index];
  const named = vector as Required<Named>;
  return index === 0 ? named.x : index === 1 ? named.y : index === 2 ? named.z : named.w;
}

export function setPart(vector: Vector, index: number, value: number): void {
  if (isListed(vector)) vector[index] = value;
  else if (index === 0) vector.x = value;
  else if (index === 1) vector.y = value;
  else if (index === 2) vector.z = value;
  else vector.w = value;
}

/** three.js marks its quaternions, which otherwise look like any vector of four. */
export function isQuaternion(vector: Readonly<Vector>): boolean {
  return !!(vector as { isQuaternion?: boolean } | undefined)?.isQuaternion;
}
