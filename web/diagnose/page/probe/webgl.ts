// Records what is drawn with WebGL: each call's uniforms, and the sprites or instances in buffers that are rewritten.
import { getOrCreate } from "../../../util/objects.ts";
import type { Property } from "../recording.ts";
import { addVisibility, PIXEL } from "./objects.ts";
import { afterCalls, createNumbering, replaceMethods } from "./patch.ts";
import { getCanvas, noteCopy, painting, untrackable } from "./surfaces.ts";
import {
  type GL,
  getProgram,
  getState,
  type Pointer,
  type Program,
  pictures,
  readAttribute,
  watchArrays,
  watchState,
} from "./webgl-state.ts";

/** Of one call's sprites, this many are read. The lines that move the others are still measured. */
const MAX_ITEMS = 1500;
/** This many uniform blocks are followed, and this many floats of each: enough for a camera's two matrices. */
const UNIFORM_BLOCKS = { count: 3, floats: 32 };
/** Clip space spans 2, so with no matrix a coordinate this large must already be in pixels. */
const MIN_PIXEL_COORDINATE = 1000;
/** A shader's units are unknown, so a small change is assumed to be visible. */
const SHADER_RESOLUTION = 1e-3;
const POSITION: Property = { name: "position", from: 0, to: 2, resolution: PIXEL };
const { POINTS, TRIANGLES, LINES, FLOAT, ELEMENT_ARRAY_BUFFER, COLOR_BUFFER_BIT } = WebGLRenderingContext;
const PRIMITIVES: Record<number, { name: string; vertices: number } | undefined> = {
  [POINTS]: { name: "point", vertices: 1 },
  [LINES]: { name: "line", vertices: 2 },
};

const getGeometryNumber = createNumbering();
const layouts = new WeakMap<Program, Map<string, Property[]>>();

interface DrawCall {
  mode: number;
  first: number;
  count: number;
  instances: number;
  indices?: { type: number; offset: number };
}

type NamedPointer = Pointer & { name: string };

/** What a name in a shader means to a player, if it is a usual one. */
function nameProperty(name: string): string {
  if (/alpha|opacity/i.test(name)) return "opacity";
  if (/colou?r|tint|diffuse/i.test(name)) return "colour";
  if (/uv|texcoord/i.test(name)) return "sprite frame";
  return /rot|angle/i.test(name) ? "angle" : `the shader's ${name}`;
}

function getProperties(
  program: Program,
  key: string,
  parts: () => [name: string, size: number, resolution?: number][],
): Property[] {
  const known = getOrCreate(layouts, program, () => new Map());
  if (!known.has(key)) {
    const properties = [POSITION];
    for (const [name, size, resolution = SHADER_RESOLUTION] of parts()) {
      const from = properties[properties.length - 1].to;
      properties.push({ name, from, to: from + size, resolution });
    }
    known.set(key, addVisibility(properties));
  }
  return known.get(key) as Property[];
}

/**
 * From a vertex to the canvas's pixels. The shader is not run, so this goes by its matrices' names. A
 * wrong guess only misplaces the report's marker: motion keeps its timing under any fixed mapping.
 */
function createProjection(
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
  const isInPixels = uniforms.some(({ name }) => /resolution/i.test(name));
  const used = chain.length > 0 ? chain : matrices.slice(0, 1);
  return (atX, atY, atZ) => {
    if (used.length === 0 && (isInPixels || Math.abs(atX) + Math.abs(atY) > MIN_PIXEL_COORDINATE))
      return [atX, atY];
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

function drawMesh(gl: GL, program: Program, geometry: number, at: number[]): void {
  const blocks = [...getState(gl).blocks.values()]
    .filter(({ buffer }) => buffer.isDynamic)
    .slice(0, UNIFORM_BLOCKS.count);
  const row = [...at, ...program.uniforms.flatMap(({ values }) => values)];
  for (const { buffer, offset } of blocks)
    for (let i = 0; i < UNIFORM_BLOCKS.floats; i++)
      row.push(
        readAttribute(
          { buffer, offset, type: FLOAT, size: UNIFORM_BLOCKS.floats, stride: 0, normalized: false },
          0,
          i,
        ),
      );
  const shape = `mesh ${program.number} ${blocks.length}`;
  const properties = getProperties(program, shape, () => [
    ...program.uniforms.flatMap(({ name, values: { length } }): [string, number][] =>
      length >= 9 && !/uv|tex|map/i.test(name)
        ? [
            ["angle", length === 9 ? 6 : 12],
            ["position", length === 9 ? 3 : 4],
          ]
        : [[/map/i.test(name) ? "sprite frame" : nameProperty(name), length]],
    ),
    ...blocks.map((): [string, number] => ["a uniform block", UNIFORM_BLOCKS.floats]),
  ]);
  getCanvas(gl.canvas).addDraw(shape, geometry, row, properties);
}

function drawItems(
  gl: GL,
  program: Program,
  call: DrawCall,
  rewritten: NamedPointer[],
  project: ReturnType<typeof createProjection>,
): void {
  const instanced = rewritten.some(({ divisor }) => divisor > 0);
  const pointers = rewritten.filter(({ divisor }) => divisor > 0 === instanced);
  const position =
    pointers.findLast(({ name }) => /matrix/i.test(name)) ??
    pointers.find(({ name }) => /pos|vert|offset|translat|^p$/i.test(name)) ??
    pointers[0];
  const others = pointers.filter(
    (each) => each !== position && !/tex(ture)?_?(id|dat|index)|effect|mode/i.test(each.name),
  );
  const indices = call.indices && {
    ...call.indices,
    buffer: getState(gl).buffer(ELEMENT_ARRAY_BUFFER),
    size: 1,
    stride: 0,
    normalized: false,
  };
  const readIndex = (i: number): number => (indices ? readAttribute(indices, i, 0) : call.first + i);
  const vertex = (i: number): number => (instanced ? i : readIndex(i));
  // A quad is six vertices or indices, as it is in a strip that repeats its ends. Other shapes are cut up likewise.
  const quad = call.mode === TRIANGLES || (indices && vertex(0) === vertex(1)) ? 6 : 4;
  const primitive = instanced ? undefined : PRIMITIVES[call.mode];
  const verticesPerItem = instanced ? 1 : (primitive?.vertices ?? Math.min(quad, call.count));
  const shape = `${primitive?.name ?? "sprite"} ${program.number} ${verticesPerItem} ${others.map(({ size }) => size)}`;
  const properties = getProperties(program, shape, () => [
    ["size", 2, verticesPerItem > 1 ? PIXEL : SHADER_RESOLUTION],
    ["angle", 1, 0.02],
    ...others.map(({ name, size }): [string, number] => [
      /matrix/i.test(name) ? "angle" : nameProperty(name),
      size,
    ]),
  ]);
  const part = (at: number, index: number): number => readAttribute(position, at, index);
  const count = Math.min(instanced ? call.instances : Math.floor(call.count / verticesPerItem), MAX_ITEMS);
  const canvas = getCanvas(gl.canvas);
  for (let item = 0; item < count; item++) {
    const corners = Array.from({ length: verticesPerItem }, (_, i) => vertex(item * verticesPerItem + i));
    const points = [...new Set(corners)].map((at) =>
      project(part(at, 0), part(at, 1), position.size === 3 ? part(at, 2) : 0),
    );
    const row = [0, 1].map((axis) => points.reduce((total, point) => total + point[axis], 0) / points.length);
    const [dx, dy] = [points[0][0] - row[0], points[0][1] - row[1]];
    // This is the side of a square with the same diagonal. It is rounded, or f32 error would make a moving sprite look new.
    const across = Math.round(100 * Math.SQRT2 * Math.hypot(dx, dy)) / 100;
    if (verticesPerItem > 1)
      row.push(across, across, across > 1 ? Math.round(1000 * Math.atan2(dy, dx)) / 1000 : 0);
    else row.push(part(corners[0], 2), position.size === 4 ? part(corners[0], 3) : 0, 0);
    for (const pointer of others)
      for (let i = 0; i < pointer.size; i++) row.push(readAttribute(pointer, corners[0], i));
    canvas.addDraw(shape, Math.round(3 * Math.log2(Math.abs(row[2]) + 0.01)), row, properties);
  }
}

function record(gl: GL, call: DrawCall): void {
  const state = getState(gl);
  if (state.framebuffer) state.lastOffscreenPicture = pictures.count;
  if (!state.program || call.count === 0) return;
  const program = getProgram(gl, state.program);
  const pointers = program.attributes
    .flatMap(({ name, location, columns }) =>
      Array.from({ length: columns }, (_, i) => ({ ...state.pointer(location + i), name })),
    )
    .filter(({ enabled, buffer }) => enabled && buffer);
  const rewritten = pointers.filter(({ buffer }) => buffer?.isDynamic);
  const project = createProjection(program, gl.canvas);
  const geometry = rewritten.length === 0 && pointers[0]?.buffer ? getGeometryNumber(pointers[0].buffer) : 0;
  // The number of calls that a batch takes does not matter, so only a picture's first one counts as a mesh.
  const batches = getOrCreate(batched, program, () => ({ picture: -1 }));
  if (rewritten.length === 0 || batches.picture !== pictures.count)
    drawMesh(gl, program, geometry, project(0, 0, 0));
  if (rewritten.length === 0) return;
  batches.picture = pictures.count;
  drawItems(gl, program, call, rewritten, project);
}

const batched = new WeakMap<Program, { picture: number }>();

const shouldPaint = (): boolean => painting.isOn || painting.isReadBack;

function watchDraws(owner: GL, getContext: (self: GL) => GL): void {
  const arrays = ([mode, first, count, instances = 1]: number[]): DrawCall => ({
    mode,
    first,
    count,
    instances,
  });
  const elements = ([mode, count, type, offset, instances = 1]: number[]): DrawCall => ({
    mode,
    first: 0,
    count,
    instances,
    indices: { type, offset },
  });
  const readers = { drawArrays: arrays, drawElements: elements };
  for (const [stem, read] of Object.entries(readers))
    for (const suffix of ["", "Instanced", "InstancedANGLE"])
      replaceMethods(owner, stem + suffix, (self, args: number[], draw) => {
        record(getContext(self), read(args));
        if (shouldPaint()) draw();
      });
}

export function watchWebGL(): void {
  const extensions = new WeakSet<object>();
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const owner = prototype as GL;
    watchState(owner);
    watchDraws(owner, (gl) => gl);
    replaceMethods(owner, "clear", (gl, [mask]: [number], clear) => {
      const { framebuffer, lastOffscreenPicture } = getState(gl);
      // What was drawn into a texture survives, and so does what lies outside a scissor box.
      if (
        mask & COLOR_BUFFER_BIT &&
        !framebuffer &&
        lastOffscreenPicture !== pictures.count &&
        !gl.isEnabled(gl.SCISSOR_TEST)
      )
        getCanvas(gl.canvas).clear();
      if (shouldPaint()) clear();
    });
    afterCalls(owner, "readPixels", () => Object.assign(painting, { isReadBack: true }));
    afterCalls(owner, "texImage2D texSubImage2D", (_, args) => noteCopy(args[args.length - 1]));
    afterCalls(owner, "beginTransformFeedback", () =>
      untrackable.add("motion computed on the GPU with transform feedback"),
    );
    afterCalls(owner, "getExtension", (gl, _, extension: GL | null) => {
      if (!extension || extensions.has(extension)) return;
      extensions.add(extension);
      watchArrays(extension, () => gl);
      watchDraws(extension, () => gl);
    });
    // Shaders that compile in the background would be ready in another frame each time.
    replaceMethods(owner, "getExtension", (_, [name], get) =>
      name === "KHR_parallel_shader_compile" ? null : get(),
    );
  }
}
