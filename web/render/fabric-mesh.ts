// A fabric's points and links as triangles, and as lines where a thread hangs loose.
import type { Fabric, WorldView } from "../sim/index.ts";

/** x, y, and the normal's x and y. */
export const VERTEX_FLOATS = 4;

export class FabricMesh {
  readonly vertices: Float32Array;
  /** The triangles from the start, and the lines from `firstLine` to the end. */
  readonly indices: Uint32Array;
  cornerCount = 0;
  firstLine = 0;

  constructor(count: number) {
    this.vertices = new Float32Array(VERTEX_FLOATS * count);
    // A triangle has two links to itself, and a line one.
    this.indices = new Uint32Array(6 * count);
  }

  fill(world: WorldView, fabric: Fabric, alpha: number): void {
    this.#place(world, fabric, alpha);
    this.#join(world.count, fabric);
  }

  #place(
    { count, arrays: { x, y, previousX, previousY } }: WorldView,
    { rows, z, down, across }: Fabric,
    alpha: number,
  ): void {
    const { vertices } = this;
    for (let i = 0, at = 0; i < count; i++, at += VERTEX_FLOATS) {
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
      // The side that faces the viewer.
      const scale = (nz < 0 ? -1 : 1) / Math.sqrt(nx * nx + ny * ny + nz * nz + 1e-30);
      vertices[at] = previousX[i] + (x[i] - previousX[i]) * alpha;
      vertices[at + 1] = previousY[i] + (y[i] - previousY[i]) * alpha;
      vertices[at + 2] = nx * scale;
      vertices[at + 3] = ny * scale;
    }
  }

  #join(count: number, { rows, down, across }: Fabric): void {
    const { indices } = this;
    let corner = 0;
    let line = indices.length;
    const triangle = (a: number, b: number, c: number): void => {
      indices[corner++] = a;
      indices[corner++] = b;
      indices[corner++] = c;
    };
    const loose = (a: number, b: number): void => {
      indices[--line] = a;
      indices[--line] = b;
    };
    for (let i = 0; i < count; i++) {
      if (down[i] && across[i]) triangle(i, i + 1, i + rows);
      else if (down[i] && !(i >= rows && across[i - rows + 1])) loose(i, i + 1);
      else if (across[i] && !down[i + rows - 1]) loose(i, i + rows);
      if (i + rows < count && across[i + 1] && down[i + rows]) triangle(i + 1, i + rows + 1, i + rows);
    }
    this.cornerCount = corner;
    this.firstLine = line;
  }
}
