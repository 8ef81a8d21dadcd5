import {
  type Assignments,
  buildStart,
  Graph,
  generateBytecode,
  generateWasm,
  Input,
  type Loop,
  type Pass,
  type Program,
  planStep,
  scheduleLoops,
} from "../../compiler/index.ts";
import type { Backend, Floats } from "../../runtime/index.ts";
import type { Integrator } from "../../world/index.ts";
import type { StartBounds } from "./sample.ts";

/** Which code to generate: `start`, or one step with an integrator. */
export type Variant = "start" | Integrator;

export interface GeneratedCode {
  readonly passes: readonly Pass[];
  /** One for each pass, and then any loop over pairs. */
  readonly loops: readonly Loop[];
  /** A WebAssembly binary, or bytecode for the interpreter. */
  readonly code: Uint8Array | Int32Array;
}

/** Room for every variant on every backend, at two body counts. A full cache is emptied. */
const MAX_CACHE_SIZE = 32;

/** The fractions of the palette that the default tint crosses from left to right and from bottom to top. */
const TINT_ACROSS = 0.7;
const TINT_UP = 0.3;

/** Assigns every field, and then the default tint: a gradient over the starting positions, which shows how they mix. */
function buildTintedStart(program: Program, bounds: StartBounds): Assignments {
  const { left, right, bottom, top, startsAtPoint } = bounds;
  const graph = new Graph();
  const values = [...buildStart(program, graph).values()];
  const [x, y] = values;
  const across = graph.mul(graph.sub(x, left), TINT_ACROSS / (right - left));
  const up = graph.mul(graph.sub(y, bottom), TINT_UP / (top - bottom));
  const tint = startsAtPoint
    ? graph.div(graph.intToFloat(graph.bodyIndex()), graph.input(Input.Count))
    : graph.add(across, up);
  return new Map([...values, tint].entries());
}

/** Generates a program's code on first use, and shares it between lanes. */
export class CodeCache {
  readonly #program: Program;
  readonly #getStartBounds: (count: number) => StartBounds;
  readonly #cache = new Map<string, GeneratedCode>();

  constructor(program: Program, getStartBounds: (count: number) => StartBounds) {
    this.#program = program;
    this.#getStartBounds = getStartBounds;
  }

  /** `columns` are those of the program's fields, and then the tint or a step's temporary columns. Their addresses are compiled into the code. */
  get(variant: Variant, backend: Backend, columns: readonly Floats[]): GeneratedCode {
    const { length: count, buffer } = columns[0];
    const addresses = columns.map(({ address }) => address);
    const sharedMemory = !(buffer instanceof ArrayBuffer);
    const key = `${variant} ${backend} ${sharedMemory} ${count} ${addresses}`;
    const cached = this.#cache.get(key);
    if (cached) return cached;

    const program = this.#program;
    const passes =
      variant === "start"
        ? [{ assignments: buildTintedStart(program, this.#getStartBounds(count)) }]
        : planStep(program, variant).passes;
    const loops = scheduleLoops(program, passes);
    const code =
      backend === "js"
        ? generateBytecode(loops, addresses)
        : generateWasm(loops, addresses, { simd: backend === "simd", sharedMemory });
    const generated = { passes, loops, code };
    if (this.#cache.size === MAX_CACHE_SIZE) this.#cache.clear();
    this.#cache.set(key, generated);
    return generated;
  }
}
