// A schedule as a WebAssembly module. Its text is made of our own words, register numbers and addresses.
import assemble from "watr/compile";
import type { Primitive } from "../../runtime/index.ts";
import type { Term } from "../graph.ts";
import type { Schedule } from "./schedule.ts";

/** Each operation for four bodies and for one. A, B and C stand for its arguments, and N for its value. */
const SPELLINGS: Record<Exclude<Primitive, "store">, readonly [simd: string, scalar: string]> = {
  field: ["local.get $at v128.load offset=N", "local.get $at f32.load offset=N"],
  index: [
    "local.get $at i32.const 2 i32.shr_u i32x4.splat v128.const i32x4 0 1 2 3 i32x4.add",
    "local.get $at i32.const 2 i32.shr_u",
  ],
  "+": ["A B f32x4.add", "A B f32.add"],
  "-": ["A B f32x4.sub", "A B f32.sub"],
  "*": ["A B f32x4.mul", "A B f32.mul"],
  "/": ["A B f32x4.div", "A B f32.div"],
  neg: ["A f32x4.neg", "A f32.neg"],
  abs: ["A f32x4.abs", "A f32.abs"],
  sqrt: ["A f32x4.sqrt", "A f32.sqrt"],
  floor: ["A f32x4.floor", "A f32.floor"],
  ceil: ["A f32x4.ceil", "A f32.ceil"],
  trunc: ["A f32x4.trunc", "A f32.trunc"],
  min: ["A B f32x4.min", "A B f32.min"],
  max: ["A B f32x4.max", "A B f32.max"],
  atMost: ["A B f32x4.pmin", "B A B A f32.lt select"],
  atLeast: ["A B f32x4.pmax", "B A A B f32.lt select"],
  "<": ["A B f32x4.lt", "A B f32.lt"],
  "<=": ["A B f32x4.le", "A B f32.le"],
  "==": ["A B f32x4.eq", "A B f32.eq"],
  "!=": ["A B f32x4.ne", "A B f32.ne"],
  and: ["A B v128.and", "A B i32.and"],
  or: ["A B v128.or", "A B i32.or"],
  not: ["A v128.not", "A i32.eqz"],
  select: ["B C A v128.bitselect", "B C A select"],
  toBits: ["A", "A i32.reinterpret_f32"],
  fromBits: ["A", "A f32.reinterpret_i32"],
  count: ["A f32x4.convert_i32x4_s", "A f32.convert_i32_s"],
  addBits: ["A B i32x4.add", "A B i32.add"],
  mulBits: ["A B i32x4.mul", "A B i32.mul"],
  andBits: ["A B v128.and", "A B i32.and"],
  xor: ["A B v128.xor", "A B i32.xor"],
  shl: ["A i32.const N i32x4.shl", "A i32.const N i32.shl"],
  shr: ["A i32.const N i32x4.shr_u", "A i32.const N i32.shr_u"],
};

/** It exports `run(table, from, to)`. `addresses` are those of the fields' columns. */
export function toWasm(
  schedule: Schedule,
  addresses: readonly number[],
  simd: boolean,
  shared: boolean,
): Uint8Array {
  const locals = new Set<string>();
  const typeOf = ({ kind }: Term): string => (simd ? "v128" : kind === "number" ? "f32" : "i32");
  function local(term: Term): string {
    const name = `$${typeOf(term)}_${schedule.registerOf.get(term)}`;
    locals.add(`(local ${name} ${typeOf(term)})`);
    return name;
  }

  const uniforms = schedule.uniforms.map(
    (term, i) =>
      `local.get $table ${typeOf(term)}.load${simd ? "32_splat" : ""} offset=${4 * i} local.set ${local(term)}`,
  );
  const work = schedule.instructions.map((term) => {
    const { op, args, value } = term;
    const spelling = SPELLINGS[op as keyof typeof SPELLINGS][simd ? 0 : 1].replace(/[ABCN]/g, (letter) =>
      letter === "N"
        ? `${op === "field" ? addresses[value] : value}`
        : `local.get ${local(args["ABC".indexOf(letter)])}`,
    );
    return `${spelling} local.set ${local(term)}`;
  });
  const stores = [...schedule.stores].map(
    ([field, term]) =>
      `local.get $at local.get ${local(term)} ${typeOf(term)}.store offset=${addresses[field]}`,
  );

  // A last vector that is not full overwrites bodies past the end. They are put back afterwards, so the loop needs no test.
  const spared = simd ? [...schedule.stores.keys()] : [];
  const ifRagged = (each: (field: number) => string): string =>
    `(if (i32.and (i32.sub (local.get $to) (local.get $from)) (i32.const 3)) (then ${spared.map(each).join(" ")}))`;

  return assemble(`(module
    (import "env" "memory" (memory 1 65536${shared ? " shared" : ""}))
    (func (export "run") (param $table i32) (param $from i32) (param $to i32)
      (local $at i32) (local $end i32) ${[...locals, ...spared.map((field) => `(local $past${field} v128)`)].join(" ")}
      ${uniforms.join("\n")}
      (local.set $at (i32.shl (local.get $from) (i32.const 2)))
      (local.set $end (i32.shl (local.get $to) (i32.const 2)))
      ${ifRagged((field) => `(local.set $past${field} (v128.load offset=${addresses[field]} (local.get $end)))`)}
      loop $bodies
        ${[...work, ...stores].join("\n")}
        (br_if $bodies (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const ${simd ? 16 : 4}))) (local.get $end)))
      end
      ${ifRagged((field) => `(v128.store offset=${addresses[field]} (local.get $end) (local.get $past${field}))`)}))`);
}
