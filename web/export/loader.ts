// The exported JavaScript module and its types.
import { Input, MOTION_FIELDS, PAINT_FIELDS, type Program } from "../sim/compiler/index.ts";
import { MAX_DT_SECONDS, type Params, STEPS_BETWEEN_FLUSHES } from "../sim/index.ts";
import { measureGrid } from "../sim/scenes/custom/grid-size.ts";
import { COLUMN_GAP_BYTES, type ExportPlan } from "./plan.ts";

/** What `createScene` does when it is given no options. */
export interface SceneDefaults {
  readonly bodies: number;
  readonly maxBodies: number;
  readonly seed: number;
  readonly params: Params;
}

const isPaintField = (field: string): boolean => Object.values<string>(PAINT_FIELDS).includes(field);

/** Each field's name and column, either for `paint` or for `fields`. */
function listColumns({ fields }: Program, ofPaint: boolean): [string, number][] {
  return fields.flatMap((field, column): [string, number][] =>
    isPaintField(field) === ofPaint ? [[field.replace("#", ""), column]] : [],
  );
}

export function exportLoader(
  { program, columnCount }: ExportPlan,
  name: string,
  columnsOffset: number,
  defaults: SceneDefaults,
): string {
  const { sliders, neighbours } = program;
  const params = sliders.map(({ name: key, defaultValue, min, max }) => ({
    name: key,
    value: defaults.params[key] ?? defaultValue,
    min,
    max,
  }));
  const grid = neighbours && measureGrid(Math.max(neighbours.inputs.length + 1, neighbours.sums.length));
  return `// A scene exported from Timestep Lab. It needs only the .wasm file beside it. The .d.ts file describes createScene.
const FIELDS = ${JSON.stringify(listColumns(program, false))};
const PAINT = ${JSON.stringify(listColumns(program, true))};
const PARAMS = ${JSON.stringify(params)};

function check(isValid, name, expected, value) {
  if (!isValid) throw new RangeError(\`\${name} must be \${expected}, not \${String(value)}.\`);
}

function checkRange(name, value, min, max, mustBeWhole = false) {
  const isNumber = mustBeWhole ? Number.isInteger(value) : typeof value === "number";
  check(isNumber && value >= min && value <= max, name, \`a \${mustBeWhole ? "whole " : ""}number from \${min} to \${max}\`, value);
}

function mixBits(bits) {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

async function readWasm() {
  const url = new URL(${JSON.stringify(`./${encodeURIComponent(name)}.wasm`)}, import.meta.url);
  // Node's fetch does not read files.
  if (url.protocol === "file:" && globalThis.process) return process.getBuiltinModule("fs").readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(\`\${url} could not be loaded: \${response.status} \${response.statusText}\`);
  return response.arrayBuffer();
}

export async function createScene({ bodies = ${defaults.bodies}, seed = ${defaults.seed}, params = {}, wasm } = {}) {
  checkRange("bodies", bodies, 1, ${defaults.maxBodies}, true);
  checkRange("seed", seed, 0, 2 ** 32 - 1, true);
  // Only a module that you have compiled from the AssemblyScript may need these.
  const env = { memory: new WebAssembly.Memory({ initial: 1, maximum: 16384 }), abort() { throw new Error("The scene's AssemblyScript failed an assertion."); } };
  const { exports } = (await WebAssembly.instantiate(wasm ?? (await readWasm()), { env })).instance;
  const { memory = env.memory } = exports;
  // The scene's memory comes after any that the module has for itself.
  const address = memory.grow(1) * 65536 + 65536;
  const columnBytes = ((4 * bodies) & -16) + ${COLUMN_GAP_BYTES};
  memory.grow(Math.ceil((${columnsOffset} + ${columnCount} * columnBytes${grid ? ` + ${4 * grid.fixedWords} + ${4 * grid.wordsPerBody} * bodies` : ""}) / 65536));
  const viewColumns = (list) =>
    Object.fromEntries(list.map(([name, column]) => [name, new Float32Array(memory.buffer, address + ${columnsOffset} + column * columnBytes, bodies)]));
  const inputs = new Float64Array(memory.buffer, address, ${Input.FirstSlider} + PARAMS.length);
  const setSalt = (round) => (inputs[${Input.Salt}] = mixBits(mixBits(seed + 1) + round));
  let time = 0;
  let steps = 0;

  function setParams(changes) {
    const entries = Object.entries(changes).filter(([, value]) => value !== undefined);
    const findIndex = (name) => PARAMS.findIndex((param) => param.name === name);
    for (const [name, value] of entries) {
      const param = PARAMS[findIndex(name)];
      check(param, "A param's name", \`one of [\${PARAMS.map((each) => each.name).join(", ")}]\`, name);
      checkRange(name, value, param.min, param.max);
    }
    for (const [name, value] of entries) inputs[${Input.FirstSlider} + findIndex(name)] = value;
  }

  inputs.set(PARAMS.map(({ value }) => value), ${Input.FirstSlider});
  setParams(params);
  inputs[${Input.Count}] = bodies;
  setSalt(0);
  exports.start(address, bodies);

  return {
    bodies,
    fields: viewColumns(FIELDS),
    paint: viewColumns(PAINT),
    get time() {
      return time;
    },
    setParams,
    setPointer({ x = 0, y = 0, vx = 0, vy = 0, down = false }) {
      inputs.set([x, y, vx, vy, Number(Boolean(down))], ${Input.PointerX});
    },
    step(dt, count = 1) {
      checkRange("dt", dt, 0, ${MAX_DT_SECONDS});
      checkRange("count", count, 0, Number.MAX_SAFE_INTEGER, true);
      inputs[${Input.Dt}] = dt;
      for (let remaining = dt > 0 ? count : 0; remaining > 0; remaining--) {
        inputs[${Input.Time}] = time;
        setSalt(++steps);
        exports.step(address, bodies);
        time += dt;
        if (steps % ${STEPS_BETWEEN_FLUSHES} === 0) exports.flush(address, bodies);
      }
    },
  };
}
`;
}

const PAINT_COMMENTS: Record<string, string> = {
  rgb: "0 if the body has no colour of its own, or else 1 + 0xRRGGBB.",
  transparency: "1 minus the body's alpha.",
  hidden: "1 if the body is hidden, and otherwise 0.",
};

export function exportTypes({ program }: ExportPlan, defaults: SceneDefaults): string {
  const listArrays = (ofPaint: boolean): string =>
    listColumns(program, ofPaint)
      .map(
        ([name]) =>
          `${ofPaint ? `    /** ${PAINT_COMMENTS[name]} */\n` : ""}    readonly ${MOTION_FIELDS.includes(name) ? name : JSON.stringify(name)}: Float32Array;\n`,
      )
      .join("");
  const params = program.sliders.map(
    ({ name, defaultValue, min, max }) =>
      `  /** From ${min} to ${max}. The default is ${defaults.params[name] ?? defaultValue}. */\n  ${JSON.stringify(name)}?: number;\n`,
  );
  return `/** The scene's sliders. */
export interface Params {
${params.join("")}}

export interface Scene {
  readonly bodies: number;
  /** One value for each body. Steps update these arrays in place, and you may write to them between steps. */
  readonly fields: {
${listArrays(false)}  };
  /** What the scene sets with paint, setAlpha and hide. */
  readonly paint: {
${listArrays(true)}  };
  /** The simulated time so far, in seconds. */
  readonly time: number;
  /** Takes \`count\` steps (1 by default) of \`dt\` seconds each. */
  step(dt: number, count?: number): void;
  /** Changes some sliders, from the next step on. */
  setParams(params: Params): void;
  /** Sets what the scene reads as \`pointer\`. */
  setPointer(pointer: { x?: number; y?: number; vx?: number; vy?: number; down?: boolean }): void;
}

export interface SceneOptions {
  /** From 1 to ${defaults.maxBodies}. The default is ${defaults.bodies}. */
  bodies?: number;
  /** The seed of random(). The default is ${defaults.seed}. */
  seed?: number;
  params?: Params;
  /** The bytes of the .wasm file, if it is not beside this module. */
  wasm?: ArrayBuffer | Uint8Array;
}

/**
 * Creates the bodies, and runs the scene's start on them.
 *
 * @example
 * const scene = await createScene({ bodies: 1000 });
 * scene.step(1 / 60, 10);
 * console.log(scene.fields.x[0]);
 */
export function createScene(options?: SceneOptions): Promise<Scene>;
`;
}
