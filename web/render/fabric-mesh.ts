// Turns a fabric's bodies and links into triangles, and into lines where a link is not part of any triangle.
// Bodies are stored column by column, so body i + 1 is below body i, and body i + rows is to its right.
import type { FabricPoints } from "./coarse-fabric.ts";

/** A vertex holds x and y, and then the x and y of its normal. */
export const FLOATS_PER_VERTEX = 4;

export class FabricMesh {
  readonly vertices: Float32Array;
  /** Triangles fill this from the start, and lines fill it backward from the end. */
  readonly indices: Uint32Array;
  triangleIndexCount = 0;
  firstLineIndex = 0;

  constructor(count: number) {
    this.vertices = new Float32Array(FLOATS_PER_VERTEX * count);
    // Each body adds at most two triangles, or one triangle and one line.
    this.indices = new Uint32Array(6 * count);
  }

  /** Rebuilds the mesh from the bodies' positions, interpolated by `alpha`. */
  update(fabric: FabricPoints, alpha: number): void {
    this.#writeVertices(fabric, alpha);
    this.#writeIndices(fabric);
  }

  #writeVertices(
    { count, x, y, z, previousX, previousY, rows, down, across }: FabricPoints,
    alpha: number,
  ): void {
    const { vertices } = this;
    for (let i = 0, offset = 0; i < count; i++, offset += FLOATS_PER_VERTEX) {
      // The normal is the cross product of the tangents between linked neighbours.
      const above = i > 0 && down[i - 1] ? i - 1 : i;
      const below = down[i] ? i + 1 : i;
      const left = i >= rows && across[i - rows] ? i - rows : i;
      const right = across[i] ? i + rows : i;
      const ax = x[below] - x[above];
      const ay = y[below] - y[above];
      const az = z[below] - z[above];
      const bx = x[right] - x[left];
      const by = y[right] - y[left];
      const bz = z[right] - z[left];
      const nx = ay * bz - az * by;
      const ny = az * bx - ax * bz;
      const nz = ax * by - ay * bx;
      // The normal is flipped to face the viewer, so that both sides of the fabric are lit. The tiny term
      // avoids dividing by zero for a body with no links.
      const scale = (nz < 0 ? -1 : 1) / Math.sqrt(nx * nx + ny * ny + nz * nz + 1e-30);
      vertices[offset] = previousX[i] + (x[i] - previousX[i]) * alpha;
      vertices[offset + 1] = previousY[i] + (y[i] - previousY[i]) * alpha;
      vertices[offset + 2] = nx * scale;
      vertices[offset + 3] = ny * scale;
    }
  }

  #writeIndices({ count, rows, down, across }: FabricPoints): void {
    const { indices } = this;
    let triangleEnd = 0;
    let lineStart = indices.length;
    const addTriangle = (a: number, b: number, c: number): void => {
      indices[triangleEnd++] = a;
      indices[triangleEnd++] = b;
      indices[triangleEnd++] = c;
    };
    const addLine = (a: number, b: number): void => {
      indices[--lineStart] = a;
      indices[--lineStart] = b;
    };
    for (let i = 0; i < count; i++) {
      // The cell below and to the right of a body has an upper left triangle and a lower right one. A link is
      // drawn as a line only if the triangles on both sides of it are missing.
      if (down[i] && across[i]) addTriangle(i, i + 1, i + rows);
      else if (down[i] && !(i >= rows && across[i - rows + 1])) addLine(i, i + 1);
      else if (across[i] && !down[i + rows - 1]) addLine(i, i + rows);
      if (i + rows < count && across[i + 1] && down[i + rows]) addTriangle(i + 1, i + rows + 1, i + rows);
    }
    this.triangleIndexCount = triangleEnd;
    this.firstLineIndex = lineStart;
  }
}
