import type { WorldView } from "../sim/index.ts";

interface CachedBuffer {
  readonly buffer: WebGLBuffer;
  /** The values that identify the data that was last uploaded. */
  version: unknown[];
  byteLength: number;
  /** True if the buffer has been bound since the last `freeUnused`. */
  isUsed: boolean;
}

/** Holds each world's vertex buffers by name, so that data is uploaded only when it has changed. */
export class BufferCache {
  readonly #gl: WebGL2RenderingContext;
  readonly #buffersByWorld = new Map<WorldView, Map<string, CachedBuffer>>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
  }

  /**
   * Binds one of a world's buffers to `ARRAY_BUFFER`. If any item of `version` differs from last time, this also
   * calls `getChunks` and uploads the chunks end to end.
   */
  bind(world: WorldView, name: string, version: unknown[], getChunks: () => ArrayBufferView[]): void {
    const gl = this.#gl;
    const buffers = this.#buffersByWorld.get(world) ?? new Map<string, CachedBuffer>();
    this.#buffersByWorld.set(world, buffers);
    const cached = buffers.get(name) ?? {
      buffer: gl.createBuffer(),
      version: [],
      byteLength: -1,
      isUsed: true,
    };
    buffers.set(name, cached);
    cached.isUsed = true;
    gl.bindBuffer(gl.ARRAY_BUFFER, cached.buffer);
    if (version.every((item, index) => item === cached.version[index])) return;

    const chunks = getChunks();
    const byteLength = chunks.reduce((total, chunk) => total + chunk.byteLength, 0);
    if (byteLength !== cached.byteLength) gl.bufferData(gl.ARRAY_BUFFER, byteLength, gl.DYNAMIC_DRAW);
    let offset = 0;
    for (const chunk of chunks) {
      gl.bufferSubData(gl.ARRAY_BUFFER, offset, chunk);
      offset += chunk.byteLength;
    }
    cached.version = version;
    cached.byteLength = byteLength;
  }

  /** Deletes every buffer that has not been bound since the last call. */
  freeUnused(): void {
    for (const [world, buffers] of this.#buffersByWorld) {
      for (const [name, cached] of buffers) {
        if (!cached.isUsed) {
          this.#gl.deleteBuffer(cached.buffer);
          buffers.delete(name);
        }
        cached.isUsed = false;
      }
      if (buffers.size === 0) this.#buffersByWorld.delete(world);
    }
  }
}
