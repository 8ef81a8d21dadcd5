// The kernel whose code a user wrote. That code lies in the world's memory, as passes do, so a thread picks up
// a new version by itself and an edit needs no message to any of them.
import { interpret } from "./interpreter.ts";
import type { Ints, Kernel, Routine, WasmMemory } from "./kernel.ts";
import { KERNEL_NAMES } from "./kernels.generated.ts";

enum Header {
  Edition,
  IsWasm,
  Bytes,
  Words,
}

export interface Formula {
  code: Ints;
  /** The address of the step's uniforms. */
  table: number;
  /** What those were worked out from, for a loop that stands in for this kernel. */
  readonly inputs: Float64Array;
}

export const Formula: Kernel<Formula> = {
  number: KERNEL_NAMES.length,
  isBarrier: false,
  grain: 2 ** 27,
  write(given, { ints }, at) {
    ints[at] = given.code.address;
    ints[at + 1] = given.table;
  },
};

/** Replaces the code with a WebAssembly binary, or with words to interpret. No pass of the old may still be queued. */
export function loadFormula(code: Ints, program: Uint8Array | Int32Array): void {
  const bytes = new Uint8Array(program.buffer, program.byteOffset, program.byteLength);
  new Uint8Array(code.buffer, code.address, code.byteLength).set(bytes, 4 * Header.Words);
  code.set([code[Header.Edition] + 1, Number(program instanceof Uint8Array), bytes.length]);
}

export function formulaRoutine(memory: WasmMemory): Routine {
  const ints = new Int32Array(memory.buffer);
  let edition = 0;
  let run: Routine;

  function load(code: number): Routine {
    const { buffer } = new Uint8Array(
      memory.buffer,
      4 * (code + Header.Words),
      ints[code + Header.Bytes],
    ).slice();
    if (!ints[code + Header.IsWasm]) return interpret(new Int32Array(buffer), { ints });
    const env = { memory: memory as WebAssembly.Memory };
    return new WebAssembly.Instance(new WebAssembly.Module(buffer), { env }).exports.run as Routine;
  }

  return (at, from, to) => {
    const code = ints[at >> 2] >> 2;
    if (ints[code + Header.Edition] !== edition) {
      run = load(code);
      edition = ints[code + Header.Edition];
    }
    run(ints[(at >> 2) + 1], from, to);
  };
}
