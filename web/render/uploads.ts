import type { WorldView } from "../sim/index.ts";

interface Upload {
  readonly buffer: WebGLBuffer;
  version: unknown[];
  bytes: number;
  used: boolean;
}

/** Keeps arrays of the worlds' points in GL buffers. Only what is drawn and has changed is sent. */
export class Uploads {
  readonly #gl: WebGL2RenderingContext;
  readonly #worlds = new Map<WorldView, Map<string, Upload>>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  /** Binds a world's buffer of some name. If any part of `version` is new, it is filled with the pieces, end to end. */
  bind(world: WorldView, name: string, version: unknown[], pieces: () => ArrayBufferView[]): void {
    const gl = this.#gl;
    const named = this.#worlds.get(world) ?? new Map<string, Upload>();
    this.#worlds.set(world, named);
    const upload = named.get(name) ?? { buffer: gl.createBuffer(), version: [], bytes: -1, used: true };
    named.set(name, upload);
    upload.used = true;
    gl.bindBuffer(gl.ARRAY_BUFFER, upload.buffer);
    if (version.every((part, index) => part === upload.version[index])) return;

    const sent = pieces();
    const bytes = sent.reduce((sum, { byteLength }) => sum + byteLength, 0);
    if (bytes !== upload.bytes) gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.DYNAMIC_DRAW);
    let at = 0;
    for (const piece of sent) {
      gl.bufferSubData(gl.ARRAY_BUFFER, at, piece);
      at += piece.byteLength;
    }
    Object.assign(upload, { version, bytes });
  }

  /** Frees whatever has not been bound since the last sweep. */
  sweep(): void {
    for (const [world, named] of this.#worlds) {
      for (const [name, upload] of named) {
        if (!upload.used) {
          this.#gl.deleteBuffer(upload.buffer);
          named.delete(name);
        }
        upload.used = false;
      }
      if (named.size === 0) this.#worlds.delete(world);
    }
  }
}
