// The `js` backend for users' formulas. It takes one operation at a time over a row of bodies, which rounds to f32
// as WebAssembly does and, unlike generated JavaScript, needs no 'unsafe-eval'.
//
// A program is the count of its uniforms and of its registers, then five words an instruction: the operation,
// the register for the result, and three arguments. Those are registers, or a column's address or a shift.
import type { Routine, Words } from "./kernel.ts";

export const PRIMITIVES = [
  ...[
    "field",
    "store",
    "index",
    "+",
    "-",
    "*",
    "/",
    "neg",
    "abs",
    "sqrt",
    "floor",
    "ceil",
    "trunc",
    "min",
    "max",
  ],
  ...[
    "atMost",
    "atLeast",
    "<",
    "<=",
    "==",
    "!=",
    "and",
    "or",
    "not",
    "select",
    "toBits",
    "fromBits",
    "count",
  ],
  ...["addBits", "mulBits", "andBits", "xor", "shl", "shr"],
] as const;
export type Primitive = (typeof PRIMITIVES)[number];

const ROW = 128;

// biome-ignore format: a table of one line an operation
function runRow(program: Int32Array, memory: Int32Array, f: Float32Array, w: Int32Array, first: number, n: number): void {
  for (let at = 2; at < program.length; at += 5) {
    const to = ROW * program[at + 1], a = ROW * program[at + 2], b = ROW * program[at + 3], c = ROW * program[at + 4];
    const column = (program[at + 2] >>> 2) + first, shift = program[at + 3];
    let i = 0;
    switch (PRIMITIVES[program[at]]) {
      case "+": for (; i < n; i++) f[to + i] = f[a + i] + f[b + i]; break;
      case "*": for (; i < n; i++) f[to + i] = f[a + i] * f[b + i]; break;
      case "-": for (; i < n; i++) f[to + i] = f[a + i] - f[b + i]; break;
      case "/": for (; i < n; i++) f[to + i] = f[a + i] / f[b + i]; break;
      case "field": for (; i < n; i++) w[to + i] = memory[column + i]; break;
      case "store": for (; i < n; i++) memory[column + i] = w[to + i]; break;
      case "index": for (; i < n; i++) w[to + i] = first + i; break;
      case "neg": for (; i < n; i++) f[to + i] = -f[a + i]; break;
      case "abs": for (; i < n; i++) f[to + i] = Math.abs(f[a + i]); break;
      case "sqrt": for (; i < n; i++) f[to + i] = Math.sqrt(f[a + i]); break;
      case "floor": for (; i < n; i++) f[to + i] = Math.floor(f[a + i]); break;
      case "ceil": for (; i < n; i++) f[to + i] = Math.ceil(f[a + i]); break;
      case "trunc": for (; i < n; i++) f[to + i] = Math.trunc(f[a + i]); break;
      case "min": case "atMost": for (; i < n; i++) f[to + i] = Math.min(f[a + i], f[b + i]); break;
      case "max": case "atLeast": for (; i < n; i++) f[to + i] = Math.max(f[a + i], f[b + i]); break;
      case "<": for (; i < n; i++) w[to + i] = -(f[a + i] < f[b + i]); break;
      case "<=": for (; i < n; i++) w[to + i] = -(f[a + i] <= f[b + i]); break;
      case "==": for (; i < n; i++) w[to + i] = -(f[a + i] === f[b + i]); break;
      case "!=": for (; i < n; i++) w[to + i] = -(f[a + i] !== f[b + i]); break;
      case "and": case "andBits": for (; i < n; i++) w[to + i] = w[a + i] & w[b + i]; break;
      case "or": for (; i < n; i++) w[to + i] = w[a + i] | w[b + i]; break;
      case "not": for (; i < n; i++) w[to + i] = ~w[a + i]; break;
      case "select": for (; i < n; i++) w[to + i] = w[a + i] ? w[b + i] : w[c + i]; break;
      case "toBits": case "fromBits": w.copyWithin(to, a, a + n); break;
      case "count": for (; i < n; i++) f[to + i] = w[a + i]; break;
      case "addBits": for (; i < n; i++) w[to + i] = w[a + i] + w[b + i]; break;
      case "mulBits": for (; i < n; i++) w[to + i] = Math.imul(w[a + i], w[b + i]); break;
      case "xor": for (; i < n; i++) w[to + i] = w[a + i] ^ w[b + i]; break;
      case "shl": for (; i < n; i++) w[to + i] = w[a + i] << shift; break;
      case "shr": for (; i < n; i++) w[to + i] = w[a + i] >>> shift; break;
    }
  }
}

/** The routine takes the address of the uniforms' table. */
export function interpret(program: Int32Array, { ints }: Pick<Words, "ints">): Routine {
  const [uniforms, registers] = program;
  const words = new Int32Array(ROW * registers);
  const floats = new Float32Array(words.buffer);
  return (table, from, to) => {
    for (let i = 0; i < uniforms; i++) words.fill(ints[(table >>> 2) + i], ROW * i, ROW * (i + 1));
    for (let first = from; first < to; first += ROW)
      runRow(program, ints, floats, words, first, Math.min(ROW, to - first));
  };
}
