// The `js` backend for custom scenes: a vectorised interpreter, which applies each instruction to a batch of bodies.
// Storing every result in a Float32Array rounds it as WebAssembly does. Unlike generated JavaScript, an interpreter
// also works under a content security policy without 'unsafe-eval'.
//
// A program starts with its number of uniforms and its number of registers. Each instruction is then five words:
// the opcode, the result register and three operands. An operand is a register, a column's address, a shift or an offset in the table.
import type { KernelFunction, MemoryViews } from "./kernel.ts";

/** The operations. Each one's opcode is its index. */
// biome-ignore format: related operations share a line
export const PRIMITIVES = [
  "field", "store", "index",
  "+", "-", "*", "/", "neg", "abs", "sqrt", "floor", "ceil", "trunc",
  "%", "min", "max", "atMost", "atLeast",
  "<", "<=", "==", "!=", "and", "or", "not", "select",
  "toInteger", "fromBits", "count", "truncate", "gather",
  "addBits", "mulBits", "andBits", "xor", "shl", "shr",
] as const;
export type Primitive = (typeof PRIMITIVES)[number];

const HEADER_WORDS = 2;
const INSTRUCTION_WORDS = 5;
/** The bodies that a register holds: enough to spread the cost of decoding, and few enough to stay in the cache. */
export const BATCH_SIZE = 128;

/** Rounds toward zero as WebAssembly does: to the nearest 32-bit integer if it is out of range, and to 0 if it is NaN. */
export function truncateToInteger(value: number): number {
  return Math.min(Math.max(value, -(2 ** 31)), 2 ** 31 - 1) | 0;
}

/** Runs the program on `count` bodies. `floats` and `ints` are two views of the same registers. */
// biome-ignore format: each operation has one line
function runBatch(
  program: Int32Array, memory: Int32Array, floats: Float32Array, ints: Int32Array, firstBody: number, count: number, table: number,
): void {
  for (let pc = HEADER_WORDS; pc < program.length; pc += INSTRUCTION_WORDS) {
    const out = BATCH_SIZE * program[pc + 1];
    const a = BATCH_SIZE * program[pc + 2];
    const b = BATCH_SIZE * program[pc + 3];
    const c = BATCH_SIZE * program[pc + 4];
    const column = (program[pc + 2] >>> 2) + firstBody;
    const shift = program[pc + 3];
    let i = 0;
    switch (PRIMITIVES[program[pc]]) {
      case "+": for (; i < count; i++) floats[out + i] = floats[a + i] + floats[b + i]; break;
      case "*": for (; i < count; i++) floats[out + i] = floats[a + i] * floats[b + i]; break;
      case "-": for (; i < count; i++) floats[out + i] = floats[a + i] - floats[b + i]; break;
      case "/": for (; i < count; i++) floats[out + i] = floats[a + i] / floats[b + i]; break;
      case "field": for (; i < count; i++) ints[out + i] = memory[column + i]; break;
      case "store": for (; i < count; i++) memory[column + i] = ints[out + i]; break;
      case "index": for (; i < count; i++) ints[out + i] = firstBody + i; break;
      case "neg": for (; i < count; i++) floats[out + i] = -floats[a + i]; break;
      case "abs": for (; i < count; i++) floats[out + i] = Math.abs(floats[a + i]); break;
      case "sqrt": for (; i < count; i++) floats[out + i] = Math.sqrt(floats[a + i]); break;
      case "floor": for (; i < count; i++) floats[out + i] = Math.floor(floats[a + i]); break;
      case "ceil": for (; i < count; i++) floats[out + i] = Math.ceil(floats[a + i]); break;
      case "trunc": for (; i < count; i++) floats[out + i] = Math.trunc(floats[a + i]); break;
      case "%": for (; i < count; i++) floats[out + i] = floats[a + i] % floats[b + i]; break;
      case "min": case "atMost": for (; i < count; i++) floats[out + i] = Math.min(floats[a + i], floats[b + i]); break;
      case "max": case "atLeast": for (; i < count; i++) floats[out + i] = Math.max(floats[a + i], floats[b + i]); break;
      case "<": for (; i < count; i++) ints[out + i] = -(floats[a + i] < floats[b + i]); break;
      case "<=": for (; i < count; i++) ints[out + i] = -(floats[a + i] <= floats[b + i]); break;
      case "==": for (; i < count; i++) ints[out + i] = -(floats[a + i] === floats[b + i]); break;
      case "!=": for (; i < count; i++) ints[out + i] = -(floats[a + i] !== floats[b + i]); break;
      case "and": case "andBits": for (; i < count; i++) ints[out + i] = ints[a + i] & ints[b + i]; break;
      case "or": for (; i < count; i++) ints[out + i] = ints[a + i] | ints[b + i]; break;
      case "not": for (; i < count; i++) ints[out + i] = ~ints[a + i]; break;
      case "select": for (; i < count; i++) ints[out + i] = ints[a + i] ? ints[b + i] : ints[c + i]; break;
      case "toInteger": case "fromBits": ints.copyWithin(out, a, a + count); break;
      case "count": for (; i < count; i++) floats[out + i] = ints[a + i]; break;
      case "truncate": for (; i < count; i++) ints[out + i] = truncateToInteger(floats[a + i]); break;
      case "gather": for (; i < count; i++) ints[out + i] = memory[table + (shift >> 2) + ints[a + i]]; break;
      case "addBits": for (; i < count; i++) ints[out + i] = ints[a + i] + ints[b + i]; break;
      case "mulBits": for (; i < count; i++) ints[out + i] = Math.imul(ints[a + i], ints[b + i]); break;
      case "xor": for (; i < count; i++) ints[out + i] = ints[a + i] ^ ints[b + i]; break;
      case "shl": for (; i < count; i++) ints[out + i] = ints[a + i] << shift; break;
      case "shr": for (; i < count; i++) ints[out + i] = ints[a + i] >>> shift; break;
    }
  }
}

/** Returns a function that runs the program. Its first argument is the byte address of the uniforms. */
export function interpret(program: Int32Array, { ints: memory }: Pick<MemoryViews, "ints">): KernelFunction {
  const [uniformCount, registerCount] = program;
  const ints = new Int32Array(BATCH_SIZE * registerCount);
  const floats = new Float32Array(ints.buffer);
  return (uniformsAddress, from, to) => {
    // The first registers hold the uniforms.
    for (let i = 0; i < uniformCount; i++)
      ints.fill(memory[(uniformsAddress >>> 2) + i], BATCH_SIZE * i, BATCH_SIZE * (i + 1));
    for (let firstBody = from; firstBody < to; firstBody += BATCH_SIZE)
      runBatch(
        program,
        memory,
        floats,
        ints,
        firstBody,
        Math.min(BATCH_SIZE, to - firstBody),
        uniformsAddress >>> 2,
      );
  };
}
