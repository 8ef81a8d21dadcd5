import type { WorldView } from "../sim/index.ts";

interface Upload {
  readonly buffer: WebGLBuffer;
  revision: number;
  used: boolean;
}

/** Keeps columns of the worlds' memory in GL buffers. Only what is drawn and has changed is sent. */
export class Uploads {
  readonly #gl: WebGL2RenderingContext;
  readonly #worlds = new Map<WorldView, Map<Float32Array, Upload>>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  /** Binds the column's buffer, up to date. The ranges being worked on lie end to end in it. */
  bind(world: WorldView, column: Float32Array): void {
    const gl = this.#gl;
    const columns = this.#worlds.get(world) ?? new Map<Float32Array, Upload>();
    this.#worlds.set(world, columns);
    const upload = columns.get(column) ?? { buffer: gl.createBuffer(), revision: -1, used: true };
    columns.set(column, upload);
    upload.used = true;
    gl.bindBuffer(gl.ARRAY_BUFFER, upload.buffer);
    if (upload.revision === world.revision) return;

    const { ranges, activeCount } = world.bodies;
    if (upload.revision < 0) gl.bufferData(gl.ARRAY_BUFFER, 4 * activeCount, gl.DYNAMIC_DRAW);
    let at = 0;
    for (const [from, to] of ranges) {
      gl.bufferSubData(gl.ARRAY_BUFFER, 4 * at, column, from, to - from);
      at += to - from;
    }
    upload.revision = world.revision;
  }

  /** Frees whatever has not been bound since the last sweep. */
  sweep(): void {
    for (const [world, columns] of this.#worlds) {
      for (const [column, upload] of columns) {
        if (!upload.used) {
          this.#gl.deleteBuffer(upload.buffer);
          columns.delete(column);
        }
        upload.used = false;
      }
      if (columns.size === 0) this.#worlds.delete(world);
    }
  }
}
