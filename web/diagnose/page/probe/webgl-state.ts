// Keeps a copy of the part of a WebGL context's state that decides what a draw call draws.
import { getOrCreate } from "../../../util/objects.ts";
import { afterCalls, createNumbering } from "./patch.ts";
import { share } from "./shared.ts";

export type GL = WebGL2RenderingContext;

export interface Buffer {
  data: DataView;
  /** In how many pictures it has been written, and the last of them. */
  writes: number;
  picture: number;
  isDynamic: boolean;
}

export interface Pointer {
  buffer?: Buffer;
  size: number;
  type: number;
  normalized: boolean;
  stride: number;
  offset: number;
  divisor: number;
  enabled: boolean;
}

export interface Program {
  readonly number: number;
  readonly attributes: { name: string; location: number; columns: number }[];
  /** Its uniforms of floats, matrices first. */
  readonly uniforms: { name: string; values: number[] }[];
}

export class ContextState {
  program: WebGLProgram | null = null;
  readonly bound = new Map<number, WebGLBuffer | null>();
  readonly blocks = new Map<number, { buffer: Buffer; offset: number }>();
  readonly #noArray = {};
  array: object | null = null;
  framebuffer: object | null = null;
  /** The last picture in which something was drawn into a texture. */
  lastOffscreenPicture = -1;

  get vertices(): { pointers: Pointer[]; indices?: WebGLBuffer | null } {
    return getOrCreate(arrays, this.array ?? this.#noArray, () => ({ pointers: [] }));
  }

  pointer(location: number): Pointer {
    const { pointers } = this.vertices;
    pointers[location] ??= {
      size: 4,
      type: FLOAT,
      normalized: false,
      stride: 0,
      offset: 0,
      divisor: 0,
      enabled: false,
    };
    return pointers[location];
  }

  buffer(target: number): Buffer | undefined {
    const handle = target === ELEMENT_ARRAY_BUFFER ? this.vertices.indices : this.bound.get(target);
    return handle ? getBuffer(handle) : undefined;
  }
}

const GL_ENUMS = WebGLRenderingContext;
const { FLOAT, ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, STATIC_DRAW } = GL_ENUMS;
const FLOATS_BY_TYPE: Record<number, number> = {
  [FLOAT]: 1,
  [GL_ENUMS.FLOAT_VEC2]: 2,
  [GL_ENUMS.FLOAT_VEC3]: 3,
  [GL_ENUMS.FLOAT_VEC4]: 4,
  [GL_ENUMS.FLOAT_MAT2]: 4,
  [GL_ENUMS.FLOAT_MAT3]: 9,
  [GL_ENUMS.FLOAT_MAT4]: 16,
};
/** This many floats of a program's uniforms are followed, which is seven matrices. The rest are usually lights. */
const MAX_FLOATS = 112;

const states = new WeakMap<object, ContextState>();
const arrays = new WeakMap<object, ContextState["vertices"]>();
const buffers = new WeakMap<object, Buffer>();
const programs = new WeakMap<object, Program>();
const locations = new WeakMap<object, number[]>();
const getProgramNumber = createNumbering();
/** How many pictures have been finished. A buffer that is written in more than one is dynamic. */
export const pictures = share("pictures", () => ({ count: 0 }));

export const getState = (gl: GL): ContextState => getOrCreate(states, gl, () => new ContextState());

function getBuffer(handle: WebGLBuffer): Buffer {
  return getOrCreate(buffers, handle, () => ({
    data: new DataView(new ArrayBuffer(0)),
    writes: 0,
    picture: -1,
    isDynamic: false,
  }));
}

export function getProgram(gl: GL, handle: WebGLProgram): Program {
  return getOrCreate(programs, handle, () => {
    const active = (count: number, get: "getActiveAttrib" | "getActiveUniform"): WebGLActiveInfo[] =>
      Array.from(
        { length: gl.getProgramParameter(handle, count) },
        (_, i) => gl[get](handle, i) ?? [],
      ).flat();
    let floats = 0;
    const uniforms = active(gl.ACTIVE_UNIFORMS, "getActiveUniform")
      .filter(({ type, name }) => FLOATS_BY_TYPE[type] && !/normalMatrix/i.test(name))
      .sort(
        (a, b) =>
          Number(b.size === 1 && FLOATS_BY_TYPE[b.type] > 4) -
          Number(a.size === 1 && FLOATS_BY_TYPE[a.type] > 4),
      )
      .map(({ name, type, size }) => ({
        name: name.replace("[0]", ""),
        values: new Array(Math.min(FLOATS_BY_TYPE[type] * size, 16)).fill(0),
      }))
      .filter(({ values }) => {
        floats += values.length;
        return floats <= MAX_FLOATS;
      });
    const attributes = active(gl.ACTIVE_ATTRIBUTES, "getActiveAttrib")
      .map(({ name, type }) => ({
        name,
        location: gl.getAttribLocation(handle, name),
        columns: FLOATS_BY_TYPE[type] === 16 ? 4 : 1,
      }))
      .filter(({ location }) => location >= 0);
    return { number: getProgramNumber(handle), attributes, uniforms };
  });
}

/** What bufferData and bufferSubData take: a whole buffer or view, or part of a view. */
function getBytes(source: ArrayBuffer | ArrayBufferView, from = 0, count = 0): Uint8Array {
  if (!ArrayBuffer.isView(source)) return new Uint8Array(source);
  const unit = (source as Float32Array).BYTES_PER_ELEMENT ?? 1;
  return new Uint8Array(
    source.buffer,
    source.byteOffset + from * unit,
    count * unit || source.byteLength - from * unit,
  );
}

function write(buffer: Buffer, bytes: Uint8Array, at: number): void {
  if (at + bytes.length <= buffer.data.byteLength) new Uint8Array(buffer.data.buffer).set(bytes, at);
  if (buffer.picture !== pictures.count) buffer.writes++;
  buffer.picture = pictures.count;
  buffer.isDynamic ||= buffer.writes > 1;
}

/** `owner` is a context's prototype or, in WebGL 1, an extension, whose names have a suffix. */
export function watchArrays(owner: GL, getContext: (self: GL) => GL): void {
  afterCalls(owner, "bindVertexArray bindVertexArrayOES", (self, [array]: [object | null]) => {
    getState(getContext(self)).array = array;
  });
  afterCalls(owner, "vertexAttribDivisor vertexAttribDivisorANGLE", (self, [location, divisor]: number[]) => {
    getState(getContext(self)).pointer(location).divisor = divisor;
  });
}

export function watchState(owner: GL): void {
  watchArrays(owner, (gl) => gl);
  afterCalls(owner, "bindFramebuffer", (gl, [, framebuffer]: [number, object | null]) =>
    Object.assign(getState(gl), { framebuffer }),
  );
  afterCalls(owner, "linkProgram", (_, [handle]: [WebGLProgram]) => programs.delete(handle));
  afterCalls(owner, "useProgram", (gl, [program]: [WebGLProgram | null]) =>
    Object.assign(getState(gl), { program }),
  );
  afterCalls(
    owner,
    "getUniformLocation",
    (gl, [handle, name]: [WebGLProgram, string], location: object | null) => {
      const uniform =
        location && getProgram(gl, handle).uniforms.find((each) => each.name === name.replace("[0]", ""));
      if (uniform) locations.set(location, uniform.values);
    },
  );
  const setUniform = (location: object, given: ArrayLike<number>, from = 0): void => {
    const values = locations.get(location) ?? [];
    for (let i = 0; i < values.length; i++) values[i] = Math.fround(given[from + i]) || 0;
  };
  afterCalls(owner, "uniform1f uniform2f uniform3f uniform4f", (_, args: [object, ...number[]]) =>
    setUniform(args[0], args as number[], 1),
  );
  afterCalls(
    owner,
    "uniform1fv uniform2fv uniform3fv uniform4fv",
    (_, [at, given, from]: [object, number[], number?]) => setUniform(at, given, from),
  );
  afterCalls(
    owner,
    "uniformMatrix2fv uniformMatrix3fv uniformMatrix4fv",
    (_, [at, , given, from]: [object, boolean, number[], number?]) => setUniform(at, given, from),
  );

  afterCalls(owner, "bindBuffer", (gl, [target, handle]: [number, WebGLBuffer | null]) => {
    if (target === ELEMENT_ARRAY_BUFFER) getState(gl).vertices.indices = handle;
    else getState(gl).bound.set(target, handle);
  });
  afterCalls(
    owner,
    "bindBufferBase bindBufferRange",
    (gl, [target, index, handle, offset = 0]: [number, number, WebGLBuffer | null, number?]) => {
      getState(gl).bound.set(target, handle);
      if (handle && target === gl.UNIFORM_BUFFER)
        getState(gl).blocks.set(index, { buffer: getBuffer(handle), offset });
    },
  );
  afterCalls(
    owner,
    "bufferData",
    (gl, [target, source, usage, from, count]: [number, ArrayBuffer | number, number, number?, number?]) => {
      const buffer = getState(gl).buffer(target);
      if (!buffer || !source) return;
      const bytes = typeof source === "number" ? undefined : getBytes(source, from, count);
      const length = bytes?.length ?? (source as number);
      if (buffer.data.byteLength !== length) buffer.data = new DataView(new ArrayBuffer(length));
      buffer.isDynamic ||= usage !== STATIC_DRAW;
      if (bytes) write(buffer, bytes, 0);
    },
  );
  afterCalls(
    owner,
    "bufferSubData",
    (gl, [target, at, source, from, count]: [number, number, ArrayBuffer, number?, number?]) => {
      const buffer = getState(gl).buffer(target);
      if (buffer) write(buffer, getBytes(source, from, count), at);
    },
  );
  afterCalls(
    owner,
    "vertexAttribPointer",
    (gl, [location, size, type, normalized, stride, offset]: number[]) =>
      Object.assign(getState(gl).pointer(location), {
        buffer: getState(gl).buffer(ARRAY_BUFFER),
        size,
        type,
        normalized,
        stride,
        offset,
      }),
  );
  for (const [name, enabled] of [
    ["enable", true],
    ["disable", false],
  ] as const)
    afterCalls(owner, `${name}VertexAttribArray`, (gl, [location]: number[]) =>
      Object.assign(getState(gl).pointer(location), { enabled }),
    );
}

const READERS: Record<number, [bytes: number, max: number, read: (data: DataView, at: number) => number]> = {
  [GL_ENUMS.BYTE]: [1, 127, (data, at) => data.getInt8(at)],
  [GL_ENUMS.UNSIGNED_BYTE]: [1, 255, (data, at) => data.getUint8(at)],
  [GL_ENUMS.SHORT]: [2, 32_767, (data, at) => data.getInt16(at, true)],
  [GL_ENUMS.UNSIGNED_SHORT]: [2, 65_535, (data, at) => data.getUint16(at, true)],
  [GL_ENUMS.UNSIGNED_INT]: [4, 1, (data, at) => data.getUint32(at, true)],
  [GL_ENUMS.FLOAT]: [4, 1, (data, at) => data.getFloat32(at, true)],
};

/** One component of an attribute for one vertex or instance, or 0 past the buffer's end. */
export function readAttribute(
  { buffer, type, size, stride, offset, normalized }: Omit<Pointer, "divisor" | "enabled">,
  item: number,
  part: number,
): number {
  const [bytes, max, read] = READERS[type] ?? [];
  const at = offset + item * (stride || size * bytes) + part * bytes;
  if (!buffer || part >= size || !(at + bytes <= buffer.data.byteLength)) return 0;
  return read(buffer.data, at) / (normalized ? max : 1) || 0;
}
