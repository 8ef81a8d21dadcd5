// The kernel that runs a custom scene's compiled code. The code is stored in the world's memory, as passes are,
// so each thread notices a new version by itself and an edit needs no message to the workers.
import { interpret } from "./interpreter.ts";
import type { Ints, Kernel, KernelFunction, WasmMemory } from "./kernel.ts";
import { KERNEL_NAMES } from "./kernels.generated.ts";
import { interpretPairs, isPairProgram } from "./pair-interpreter.ts";
import { BLOCK_SIZE } from "./queue.ts";

/** The word offsets within the array that holds the code. */
enum CodeWord {
  /** Incremented whenever the code is replaced. */
  Version,
  IsWasm,
  ByteLength,
  Program,
}

/** Each thread has this much memory for values that the code passes from one of its loops to the next. */
export const FORMULA_SCRATCH_BYTES = 32_768;

type CompiledFormula = (table: number, from: number, to: number, scratch: number, grid: number) => void;

export interface Formula {
  code: Ints;
  /** `FORMULA_SCRATCH_BYTES` for each thread. */
  scratch: Ints;
  /** The byte address of the step's uniforms: the values that are the same for every body. */
  table: number;
  /** Which of the code's loops to run. */
  loop: number;
  /** The byte address of the grid, for a loop over pairs of neighbours. */
  grid: number;
}

export const Formula: Kernel<Formula> = {
  number: KERNEL_NAMES.length,
  isBarrier: false,
  grain: BLOCK_SIZE,
  writeArguments(args, { ints }, offset) {
    ints[offset] = args.code.address;
    ints[offset + 1] = args.table;
    ints[offset + 2] = args.scratch.address;
    ints[offset + 3] = args.loop;
    ints[offset + 4] = args.grid;
  },
};

/** The same kernel for long code, of which one block of bodies could hold up the page. It must not share a job with `PackPoints`. */
export const LongFormula: Kernel<Formula> = { ...Formula, grain: 256 };

/** Joins the interpreter's programs, each after its length. */
export function packPrograms(programs: readonly Int32Array[]): Int32Array {
  return Int32Array.from(programs.flatMap((program) => [program.length, ...program]));
}

function interpretPrograms(words: Int32Array, ints: Int32Array): CompiledFormula[] {
  const loops: CompiledFormula[] = [];
  for (let start = 0; start < words.length; start += 1 + words[start]) {
    const program = words.subarray(start + 1, start + 1 + words[start]);
    loops.push(isPairProgram(program) ? interpretPairs(program, ints) : interpret(program, { ints }));
  }
  return loops;
}

/** Replaces the code with a WebAssembly binary or the interpreter's programs. Run any queued passes of the old code first. */
export function loadFormula(code: Ints, program: Uint8Array | Int32Array): void {
  const bytes = new Uint8Array(program.buffer, program.byteOffset, program.byteLength);
  new Uint8Array(code.buffer, code.address, code.byteLength).set(bytes, 4 * CodeWord.Program);
  code[CodeWord.Version]++;
  code[CodeWord.IsWasm] = Number(program instanceof Uint8Array);
  code[CodeWord.ByteLength] = bytes.length;
}

/** Returns one thread's implementation of `Formula`, which recompiles whenever the code has changed. */
export function createFormulaFunction(memory: WasmMemory, threadIndex: number): KernelFunction {
  const ints = new Int32Array(memory.buffer);
  let compiledVersion = 0;
  let loops: CompiledFormula[];

  function compile(codeOffset: number): CompiledFormula[] {
    const address = 4 * (codeOffset + CodeWord.Program);

    const { buffer } = new Uint8Array(memory.buffer, address, ints[codeOffset + CodeWord.ByteLength]).slice();
    if (!ints[codeOffset + CodeWord.IsWasm]) return interpretPrograms(new Int32Array(buffer), ints);
    const env = { memory: memory as WebAssembly.Memory };
    return Object.values(
      new WebAssembly.Instance(new WebAssembly.Module(buffer), { env }).exports,
    ) as CompiledFormula[];
  }

  return (argumentsAddress, from, to) => {
    const argumentsOffset = argumentsAddress >> 2;
    const codeOffset = ints[argumentsOffset] >> 2;
    if (ints[codeOffset + CodeWord.Version] !== compiledVersion) {
      loops = compile(codeOffset);
      compiledVersion = ints[codeOffset + CodeWord.Version];
    }
    const scratch = ints[argumentsOffset + 2] + threadIndex * FORMULA_SCRATCH_BYTES;
    loops[ints[argumentsOffset + 3]](ints[argumentsOffset + 1], from, to, scratch, ints[argumentsOffset + 4]);
  };
}
