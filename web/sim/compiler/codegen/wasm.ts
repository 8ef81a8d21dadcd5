// Generates a WebAssembly module from schedules. Its text holds only our templates, register numbers and
// addresses, so nothing that a user wrote can end up in it.
import assemble from "watr/compile";
import { writeBodyLoop } from "./body-loop.ts";
import type { Loop } from "./loops.ts";
import { writePairLoop } from "./pair-loop.ts";
import { writeRemainderFunctions } from "./remainder.ts";

export interface WasmTarget {
  readonly simd: boolean;
  readonly sharedMemory: boolean;
}

/** The address of the uniforms, a range of bodies, and the addresses of this thread's scratch memory and of the grid. */
const LOOP_PARAMETERS =
  "(param $table i32) (param $from i32) (param $to i32) (param $scratch i32) (param $grid i32)";

/** Returns functions named `$loop0`, `$loop1` and so on, and those that they call. */
export function writeLoops(
  loops: readonly Loop[],
  addresses: readonly number[] | undefined,
  simd: boolean,
): string {
  const functions = loops.map(
    ({ schedule, pairShape }, index) => `(func $loop${index} ${LOOP_PARAMETERS}
      ${pairShape ? writePairLoop(schedule, pairShape, simd) : writeBodyLoop(schedule, addresses, simd)})`,
  );
  const hasRemainder = loops.some(({ schedule }) => schedule.instructions.some(({ op }) => op === "%"));
  return [...functions, hasRemainder ? writeRemainderFunctions(simd) : ""].join("\n");
}

/** The module exports each loop under its index. `addresses` are those of the columns. */
export function generateWasm(
  loops: readonly Loop[],
  addresses: readonly number[],
  { simd, sharedMemory }: WasmTarget,
): Uint8Array {
  return assemble(`(module
    (import "env" "memory" (memory 1 65536${sharedMemory ? " shared" : ""}))
    ${writeLoops(loops, addresses, simd)}
    ${loops.map((_, index) => `(export "${index}" (func $loop${index}))`).join(" ")})`);
}
