// A copy of as much of a WebGL context's state as says what a draw call draws.
import { after, numbering } from "./patch.ts";

export type GL = WebGL2RenderingContext;

export interface Buffer {
  data: DataView;
  /** In how many pictures it has been written, and the last of them. */
  writes: number;
  picture: number;
  dynamic: boolean;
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

export class State {
  program: WebGLProgram | null = null;
  readonly bound = new Map<number, WebGLBuffer | null>();
  readonly blocks = new Map<number, { buffer: Buffer; offset: number }>();
  readonly #noArray = {};
  array: object | null = null;

  get vertices(): { pointers: Pointer[]; indices?: WebGLBuffer | null } {
    return kept(arrays, this.array ?? this.#noArray, () => ({ pointers: [] }));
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
    return handle ? bufferOf(handle) : undefined;
  }
}

const { FLOAT, ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, STATIC_DRAW } = WebGLRenderingContext;
const SIZES: Record<number, number> = {
  5126: 1,
  35664: 2,
  35665: 3,
  35666: 4,
  35674: 4,
  35675: 9,
  35676: 16,
};
const MOST_FLOATS = 112;

const states = new WeakMap<object, State>();
const arrays = new WeakMap<object, State["vertices"]>();
const buffers = new WeakMap<object, Buffer>();
const programs = new WeakMap<object, Program>();
const locations = new WeakMap<object, number[]>();
const programNumber = numbering();
export const pictures = { count: 0 };

export function kept<Key extends object, Value>(
  map: WeakMap<Key, Value>,
  key: Key,
  make: () => Value,
): Value {
  return map.get(key) ?? (map.set(key, make()).get(key) as Value);
}

export const stateOf = (gl: GL): State => kept(states, gl, () => new State());

function bufferOf(handle: WebGLBuffer): Buffer {
  return kept(buffers, handle, () => ({
    data: new DataView(new ArrayBuffer(0)),
    writes: 0,
    picture: -1,
    dynamic: false,
  }));
}

export function programOf(gl: GL, handle: WebGLProgram): Program {
  return kept(programs, handle, () => {
    const active = (count: number, get: "getActiveAttrib" | "getActiveUniform"): WebGLActiveInfo[] =>
      Array.from(
        { length: gl.getProgramParameter(handle, count) },
        (_, i) => gl[get](handle, i) ?? [],
      ).flat();
    let floats = 0;
    const uniforms = active(gl.ACTIVE_UNIFORMS, "getActiveUniform")
      .filter(({ type, name }) => SIZES[type] && !/normalMatrix/i.test(name))
      .sort((a, b) => Number(b.size === 1 && SIZES[b.type] > 4) - Number(a.size === 1 && SIZES[a.type] > 4))
      .map(({ name, type, size }) => ({
        name: name.replace("[0]", ""),
        values: new Array(Math.min(SIZES[type] * size, 16)).fill(0),
      }))
      .filter(({ values }) => {
        floats += values.length;
        return floats <= MOST_FLOATS;
      });
    const attributes = active(gl.ACTIVE_ATTRIBUTES, "getActiveAttrib")
      .map(({ name, type }) => ({
        name,
        location: gl.getAttribLocation(handle, name),
        columns: SIZES[type] === 16 ? 4 : 1,
      }))
      .filter(({ location }) => location >= 0);
    return { number: programNumber(handle), attributes, uniforms };
  });
}

/** What bufferData and bufferSubData take: a whole buffer or view, or part of a view. */
function bytesOf(source: ArrayBuffer | ArrayBufferView, from = 0, count = 0): Uint8Array {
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
  buffer.dynamic ||= buffer.writes > 1;
}

/** `owner` is a context's prototype or, in WebGL 1, an extension, whose names have a suffix. */
export function watchArrays(owner: GL, contextOf: (self: GL) => GL): void {
  after(owner, "bindVertexArray bindVertexArrayOES", (self, [array]: [object | null]) => {
    stateOf(contextOf(self)).array = array;
  });
  after(owner, "vertexAttribDivisor vertexAttribDivisorANGLE", (self, [location, divisor]: number[]) => {
    stateOf(contextOf(self)).pointer(location).divisor = divisor;
  });
}

export function watchState(owner: GL): void {
  watchArrays(owner, (gl) => gl);
  after(owner, "linkProgram", (_, [handle]: [WebGLProgram]) => programs.delete(handle));
  after(owner, "useProgram", (gl, [program]: [WebGLProgram | null]) =>
    Object.assign(stateOf(gl), { program }),
  );
  after(
    owner,
    "getUniformLocation",
    (gl, [handle, name]: [WebGLProgram, string], location: object | null) => {
      const uniform =
        location && programOf(gl, handle).uniforms.find((each) => each.name === name.replace("[0]", ""));
      if (uniform) locations.set(location, uniform.values);
    },
  );
  const setUniform = (location: object, given: ArrayLike<number>, from = 0): void => {
    const values = locations.get(location) ?? [];
    for (let i = 0; i < values.length; i++) values[i] = Math.fround(given[from + i]) || 0;
  };
  after(owner, "uniform1f uniform2f uniform3f uniform4f", (_, args: [object, ...number[]]) =>
    setUniform(args[0], args as number[], 1),
  );
  after(
    owner,
    "uniform1fv uniform2fv uniform3fv uniform4fv",
    (_, [at, given, from]: [object, number[], number?]) => setUniform(at, given, from),
  );
  after(
    owner,
    "uniformMatrix2fv uniformMatrix3fv uniformMatrix4fv",
    (_, [at, , given, from]: [object, boolean, number[], number?]) => setUniform(at, given, from),
  );

  after(owner, "bindBuffer", (gl, [target, handle]: [number, WebGLBuffer | null]) => {
    if (target === ELEMENT_ARRAY_BUFFER) stateOf(gl).vertices.indices = handle;
    else stateOf(gl).bound.set(target, handle);
  });
  after(
    owner,
    "bindBufferBase bindBufferRange",
    (gl, [target, index, handle, offset = 0]: [number, number, WebGLBuffer | null, number?]) => {
      stateOf(gl).bound.set(target, handle);
      if (handle && target === gl.UNIFORM_BUFFER)
        stateOf(gl).blocks.set(index, { buffer: bufferOf(handle), offset });
    },
  );
  after(
    owner,
    "bufferData",
    (gl, [target, source, usage, from, count]: [number, ArrayBuffer | number, number, number?, number?]) => {
      const buffer = stateOf(gl).buffer(target);
      if (!buffer || !source) return;
      const bytes = typeof source === "number" ? undefined : bytesOf(source, from, count);
      const length = bytes?.length ?? (source as number);
      if (buffer.data.byteLength !== length) buffer.data = new DataView(new ArrayBuffer(length));
      buffer.dynamic ||= usage !== STATIC_DRAW;
      if (bytes) write(buffer, bytes, 0);
    },
  );
  after(
    owner,
    "bufferSubData",
    (gl, [target, at, source, from, count]: [number, number, ArrayBuffer, number?, number?]) => {
      const buffer = stateOf(gl).buffer(target);
      if (buffer) write(buffer, bytesOf(source, from, count), at);
    },
  );
  after(owner, "vertexAttribPointer", (gl, [location, size, type, normalized, stride, offset]: number[]) =>
    Object.assign(stateOf(gl).pointer(location), {
      buffer: stateOf(gl).buffer(ARRAY_BUFFER),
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
    after(owner, `${name}VertexAttribArray`, (gl, [location]: number[]) =>
      Object.assign(stateOf(gl).pointer(location), { enabled }),
    );
}

const READERS: Record<number, [bytes: number, most: number, read: (data: DataView, at: number) => number]> = {
  5120: [1, 127, (data, at) => data.getInt8(at)],
  5121: [1, 255, (data, at) => data.getUint8(at)],
  5122: [2, 32_767, (data, at) => data.getInt16(at, true)],
  5123: [2, 65_535, (data, at) => data.getUint16(at, true)],
  5125: [4, 1, (data, at) => data.getUint32(at, true)],
  5126: [4, 1, (data, at) => data.getFloat32(at, true)],
};

/** One part of an attribute for one vertex or instance, or 0 past the buffer's end. */
export function valueAt(
  { buffer, type, size, stride, offset, normalized }: Omit<Pointer, "divisor" | "enabled">,
  item: number,
  part: number,
): number {
  const [bytes, most, read] = READERS[type] ?? [];
  const at = offset + item * (stride || size * bytes) + part * bytes;
  if (!buffer || part >= size || !(at + bytes <= buffer.data.byteLength)) return 0;
  return read(buffer.data, at) / (normalized ? most : 1) || 0;
}
