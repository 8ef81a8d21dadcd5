import * as time from "../../../web/time/index.ts";
import { hashRandom } from "../../../web/util/random.ts";

export const FIELDS = ["x", "y", "vx", "vy", "p", "q"];

export function randomFrom(seed) {
  let draw = 0;
  const random = () => hashRandom(draw++, Math.imul(seed, 7_654_321), 1);
  return { random, pick: (list) => list[Math.floor(random() * list.length)] };
}

/** A program that uses the whole language, and keeps its numbers near 1 so that f32 can follow f64. */
export function randomProgram(seed) {
  const { random, pick } = randomFrom(seed);
  let names = 0;
  let helpers = [];

  function expression(scope, depth) {
    if (depth === 0) return random() < 0.2 ? (3 * random()).toFixed(2) : pick(scope.readable);
    const e = () => expression(scope, depth - 1);
    const c = () => condition(scope, depth - 1);
    return pick([
      () => `(${e()} ${pick(["+", "-", "*"])} ${e()})`,
      () => `(${e()} / (1 + ${e()} ** 2))`,
      () => `(${e()} % ${pick([0.7, -1.3])})`,
      () => `((0.5 + Math.abs(${e()})) ** ${pick(["1.5", "-2", `Math.sin(${e()})`])})`,
      () => `(-${e()})`,
      () => `(${c()} ? ${e()} : ${e()})`,
      () => `(${c()} * 2)`,
      () => `(${c()} && ${e()} || ${e()})`,
      () =>
        `Math.${pick(["sin", "cos", "tanh", "atan", "abs", "sign", "floor", "ceil", "round", "trunc"])}(${e()})`,
      () => `Math.${pick(["sqrt", "log", "log2", "log10", "log1p", "cbrt"])}(0.3 + Math.abs(${e()}))`,
      () => `Math.${pick(["exp", "expm1", "sinh", "cosh", "tan", "asin", "acos"])}(0.9 * Math.sin(${e()}))`,
      () => `Math.${pick(["min", "max", "hypot"])}(${e()}, ${e()}, ${e()})`,
      () => `Math.atan2(${e()} + 0.013, ${e()})`,
      () => `lerp(${e()}, ${e()}, 0.3)`,
      () => `${pick(["decay", "smooth"])}(${e()}, ${e()}, 0.2 + Math.abs(${e()}), 0.1)`,
      () => `damp(${e()}, 0.9, Math.abs(Math.sin(${e()})))`,
      () => (helpers.length > 0 ? `${pick(helpers)}(${e()}, ${e()})` : "Math.PI"),
    ])();
  }

  function condition(scope, depth) {
    const test = () =>
      `(${expression(scope, depth)} ${pick(["<", ">", "<=", ">="])} ${(random() - 0.2).toFixed(4)}1)`;
    return pick([
      test,
      test,
      () => `!${test()}`,
      () => `(${test()} ${pick(["&&", "||", "===", "!=="])} ${test()})`,
    ])();
  }

  function block(outer, depth) {
    const scope = { ...outer, readable: [...outer.readable], writable: [...outer.writable] };
    const statement = () =>
      pick([
        () => {
          const [name, kind] = [`v${names++}`, pick(["let", "const"])];
          const line = `${kind} ${name} = ${expression(scope, 2)};`;
          scope.readable.push(name);
          if (kind === "let") scope.writable.push(name);
          return line;
        },
        () => `${pick(scope.writable)} ${pick(["=", "+=", "-=", "*="])} Math.tanh(${expression(scope, 2)});`,
        () => `${pick(scope.writable)} = ${expression(scope, 1)};`,
        () => `${condition(scope, 0)} && ${pick(scope.writable)}${pick(["++", "--"])};`,
        () => `if (${condition(scope, 0)}) return ${scope.gives ? expression(scope, 1) : ""};`,
        () =>
          depth &&
          `if (${condition(scope, 1)}) {\n${block(scope, depth - 1)}\n} else {\n${block(scope, depth - 1)}\n}`,
      ])() || "";
    return Array.from({ length: 2 + Math.floor(3 * random()) }, statement).join("\n");
  }

  const parts = ["const k = param(0.8, 0, 2);", "const twice = 2 * k;"];
  for (const name of ["f", "g"]) {
    const scope = { readable: ["u", "w", "k"], writable: ["u", "w"], gives: true };
    const body = block(scope, 1);
    parts.push(`function ${name}(u, w) {\n${body}\nreturn ${expression(scope, 1)};\n}`);
    helpers = [name];
  }
  const fields = FIELDS.map((name) => `b.${name}`);
  const scope = {
    readable: [...fields, ...fields, "dt", "time", "twice", "(b.index / count)"],
    writable: fields,
  };
  parts.push(`function update(b, dt, time) {\n${block(scope, 2)}\n${block(scope, 1)}\n}`);
  parts.push(`function start(b) { ${fields.map((name) => `${name} = 4 * random() - 2;`).join(" ")} }`);
  return parts.join("\n");
}

/** The same text, run by the engine as it is. */
export function plainly(source, count) {
  const globals = {
    ...time,
    count,
    param: (usual) => usual,
    view() {},
    pointer: { x: 0, y: 0, down: false },
  };
  const body = `${source}\nreturn { update: typeof update === "function" && update };`;
  return new Function(...Object.keys(globals), body)(...Object.values(globals));
}
