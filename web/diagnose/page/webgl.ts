// What is drawn with WebGL: each call's uniforms, and the sprites or instances in buffers that get rewritten.

import { after, around, numbering } from "./patch.ts";
import type { Aspect } from "./recording.ts";
import { canvasOf, noteCopy, rasterising, unseen } from "./surfaces.ts";
import { withPresence } from "./tracks.ts";
import {
  type GL,
  kept,
  type Pointer,
  type Program,
  pictures,
  programOf,
  stateOf,
  valueAt,
  watchArrays,
  watchState,
} from "./webgl-state.ts";

const MOST_ITEMS = 1500;
const POSITION: Aspect = { name: "position", from: 0, to: 2, grain: 1.01 };
const { POINTS, TRIANGLES, LINES, FLOAT, ELEMENT_ARRAY_BUFFER } = WebGLRenderingContext;

const geometryNumber = numbering();
const layouts = new WeakMap<Program, Map<string, Aspect[]>>();

interface Call {
  mode: number;
  first: number;
  count: number;
  instances: number;
  indices?: { type: number; offset: number };
}

type Named = Pointer & { name: string };

/** What a name in a shader means to a player, if it is a usual one. */
function meaningOf(name: string): string {
  if (/alpha|opacity/i.test(name)) return "opacity";
  if (/colou?r|tint|diffuse/i.test(name)) return "colour";
  return /uv|texcoord/i.test(name) ? "picture" : /rot|angle/i.test(name) ? "angle" : `the shader's ${name}`;
}

function aspectsOf(
  program: Program,
  key: string,
  parts: () => [name: string, size: number, grain?: number][],
): Aspect[] {
  const known = kept(layouts, program, () => new Map());
  if (!known.has(key)) {
    const aspects = [POSITION];
    for (const [name, size, grain = 1e-3] of parts()) {
      const from = aspects[aspects.length - 1].to;
      aspects.push({ name, from, to: from + size, grain });
    }
    known.set(key, withPresence(aspects));
  }
  return known.get(key);
}

/**
 * From a vertex to the canvas's pixels. The shader is not run, so this goes by its matrices' names. A
 * wrong guess only misplaces the report's marker: motion keeps its timing under any fixed mapping.
 */
function projectorOf(
  { uniforms }: Program,
  { width, height }: GL["canvas"],
): (x: number, y: number, z: number) => number[] {
  const matrices = uniforms.filter(
    ({ name, values }) =>
      values.length >= 9 && values.some(Boolean) && !/uv|tex|map|shadow|light|colou?r|inverse/i.test(name),
  );
  const find = (pattern: RegExp): typeof matrices =>
    matrices.filter(({ name }) => pattern.test(name)).slice(0, 1);
  const [modelView, projection] = [find(/model_?view|mv/i), find(/proj|^u?_?p_?mat/i)];
  const inner = modelView.length > 0 ? modelView : [...find(/model|world/i), ...find(/view|camera/i)];
  const chain = [...new Set([...inner, ...projection])];
  const resolution = uniforms.some(({ name }) => /resolution/i.test(name));
  const used = chain.length > 0 ? chain : matrices.slice(0, 1);
  return (atX, atY, atZ) => {
    if (used.length === 0 && (resolution || Math.abs(atX) + Math.abs(atY) > 1e3)) return [atX, atY];
    let [x, y, z, w] = [atX, atY, atZ, 1];
    for (const { values: m } of used)
      [x, y, z, w] =
        m.length === 9
          ? [m[0] * x + m[3] * y + m[6], m[1] * x + m[4] * y + m[7], z, w]
          : [0, 1, 2, 3].map((row) => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row] * w);
    const depth = Math.max(Math.abs(w), 1e-3);
    return [((1 + x / depth) * width) / 2, ((1 - y / depth) * height) / 2];
  };
}

function markUniforms(gl: GL, program: Program, geometry: number, at: number[]): void {
  const blocks = [...stateOf(gl).blocks.values()].filter(({ buffer }) => buffer.dynamic).slice(0, 3);
  const row = [...at, ...program.uniforms.flatMap(({ values }) => values)];
  for (const { buffer, offset } of blocks)
    for (let i = 0; i < 32; i++)
      row.push(valueAt({ buffer, offset, type: FLOAT, size: 32, stride: 0, normalized: false }, 0, i));
  const shape = `mesh ${program.number} ${blocks.length}`;
  const aspects = aspectsOf(program, shape, () => [
    ...program.uniforms.flatMap(({ name, values: { length } }): [string, number][] =>
      length >= 9 && !/uv|tex|map/i.test(name)
        ? [
            ["angle", length === 9 ? 6 : 12],
            ["position", length === 9 ? 3 : 4],
          ]
        : [[/map/i.test(name) ? "picture" : meaningOf(name), length]],
    ),
    ...blocks.map((): [string, number] => ["a uniform block", 32]),
  ]);
  canvasOf(gl.canvas).mark(shape, geometry, row, aspects);
}

function markItems(
  gl: GL,
  program: Program,
  call: Call,
  live: Named[],
  project: ReturnType<typeof projectorOf>,
): void {
  const instanced = live.some(({ divisor }) => divisor > 0);
  const pointers = live.filter(({ divisor }) => divisor > 0 === instanced);
  const position =
    pointers.findLast(({ name }) => /matrix/i.test(name)) ??
    pointers.find(({ name }) => /pos|vert|offset|translat|^p$/i.test(name)) ??
    pointers[0];
  const others = pointers.filter(
    (each) => each !== position && !/tex(ture)?_?(id|dat|index)|effect|mode/i.test(each.name),
  );
  const indices = call.indices && {
    ...call.indices,
    buffer: stateOf(gl).buffer(ELEMENT_ARRAY_BUFFER),
    size: 1,
    stride: 0,
    normalized: false,
  };
  const vertex = (i: number): number => (instanced ? i : indices ? valueAt(indices, i, 0) : call.first + i);
  // A quad is six vertices or indices, as it is in a strip that repeats its ends. Other shapes are cut up likewise.
  const quad = call.mode === TRIANGLES || (indices && vertex(0) === vertex(1)) ? 6 : 4;
  const each = instanced || call.mode === POINTS ? 1 : call.mode === LINES ? 2 : Math.min(quad, call.count);
  const shape = `${instanced || each > 2 ? "sprite" : each === 1 ? "point" : "line"} ${program.number} ${each} ${others.map(({ size }) => size)}`;
  const aspects = aspectsOf(program, shape, () => [
    ["size", 2, each > 1 ? 1.01 : 1e-3],
    ["angle", 1, 0.02],
    ...others.map(({ name, size }): [string, number] => [
      /matrix/i.test(name) ? "angle" : meaningOf(name),
      size,
    ]),
  ]);
  const part = (at: number, index: number): number => valueAt(position, at, index);
  const count = Math.min(instanced ? call.instances : Math.floor(call.count / each), MOST_ITEMS);
  const canvas = canvasOf(gl.canvas);
  for (let item = 0; item < count; item++) {
    const corners = Array.from({ length: each }, (_, i) => vertex(item * each + i));
    const points = [...new Set(corners)].map((at) =>
      project(part(at, 0), part(at, 1), position.size === 3 ? part(at, 2) : 0),
    );
    const row = [0, 1].map((axis) => points.reduce((total, point) => total + point[axis], 0) / points.length);
    const [dx, dy] = [points[0][0] - row[0], points[0][1] - row[1]];
    // To a hundredth of a pixel, so that f32 rounding does not make a sprite that only moves look new.
    const across = Math.round(141 * Math.hypot(dx, dy)) / 100;
    if (each > 1) row.push(across, across, across > 1 ? Math.round(1000 * Math.atan2(dy, dx)) / 1000 : 0);
    else row.push(part(corners[0], 2), position.size === 4 ? part(corners[0], 3) : 0, 0);
    for (const pointer of others)
      for (let i = 0; i < pointer.size; i++) row.push(valueAt(pointer, corners[0], i));
    canvas.mark(shape, Math.round(3 * Math.log2(Math.abs(row[2]) + 0.01)), row, aspects);
  }
}

function record(gl: GL, call: Call): void {
  const state = stateOf(gl);
  if (!state.program || call.count === 0) return;
  const program = programOf(gl, state.program);
  const pointers = program.attributes
    .flatMap(({ name, location, columns }) =>
      Array.from({ length: columns }, (_, i) => ({ ...state.pointer(location + i), name })),
    )
    .filter(({ enabled, buffer }) => enabled && buffer);
  const live = pointers.filter(({ buffer }) => buffer?.dynamic);
  const project = projectorOf(program, gl.canvas);
  const geometry = live.length === 0 && pointers[0]?.buffer ? geometryNumber(pointers[0].buffer) : 0;
  // How many calls a batch takes is of no concern, so only the first of a picture is marked.
  const batches = kept(batched, program, () => ({ picture: -1 }));
  if (live.length === 0 || batches.picture !== pictures.count)
    markUniforms(gl, program, geometry, project(0, 0, 0));
  if (live.length === 0) return;
  batches.picture = pictures.count;
  markItems(gl, program, call, live, project);
}

const batched = new WeakMap<Program, { picture: number }>();

function watchDraws(owner: GL, contextOf: (self: GL) => GL): void {
  const arrays = ([mode, first, count, instances = 1]: number[]): Call => ({ mode, first, count, instances });
  const elements = ([mode, count, type, offset, instances = 1]: number[]): Call => ({
    mode,
    first: 0,
    count,
    instances,
    indices: { type, offset },
  });
  const readers = { drawArrays: arrays, drawElements: elements };
  for (const [stem, read] of Object.entries(readers))
    for (const suffix of ["", "Instanced", "InstancedANGLE"])
      around(owner, stem + suffix, (self, args: number[], draw) => {
        record(contextOf(self), read(args));
        if (rasterising.on || rasterising.readBack) Reflect.apply(draw, self, args);
      });
}

export function watchWebGL(): void {
  const extensions = new WeakSet<object>();
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const owner = prototype as GL;
    watchState(owner);
    watchDraws(owner, (gl) => gl);
    around(
      owner,
      "clear",
      (gl, args, clear) => (rasterising.on || rasterising.readBack) && Reflect.apply(clear, gl, args),
    );
    after(owner, "readPixels", () => Object.assign(rasterising, { readBack: true }));
    after(owner, "texImage2D texSubImage2D", (_, args) => noteCopy(args[args.length - 1]));
    after(owner, "beginTransformFeedback", () =>
      unseen.add("motion computed on the GPU with transform feedback"),
    );
    after(owner, "getExtension", (gl, _, extension: GL | null) => {
      if (!extension || extensions.has(extension)) return;
      extensions.add(extension);
      watchArrays(extension, () => gl);
      watchDraws(extension, () => gl);
    });
    // Shaders that compile in the background would be ready in another frame each time.
    around(owner, "getExtension", (gl, args, get) =>
      args[0] === "KHR_parallel_shader_compile" ? null : Reflect.apply(get, gl, args),
    );
  }
}
