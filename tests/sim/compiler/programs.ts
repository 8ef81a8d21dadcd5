// Random scenes for the fuzz tests.
import * as time from "../../../web/time/index.ts";
import { hashRandom } from "../../../web/util/random.ts";

export const FIELDS = ["x", "y", "vx", "vy", "p", "q"];

/** A seeded generator: `random()` is in [0, 1), and `pick` chooses one item of a list. */
export function createSeededChoices(seed) {
  let draw = 0;
  const random = () => hashRandom(draw++, Math.imul(seed, 7_654_321), 1);
  return { random, pick: (list) => list[Math.floor(random() * list.length)] };
}

/** A scene that draws on the whole language. Its values stay near 1, so that f32 results stay close to f64 ones. */
export function generateProgram(seed) {
  const { random, pick } = createSeededChoices(seed);
  let variableCount = 0;
  let helpers = [];

  function generateExpression(scope, depth) {
    if (depth === 0) return random() < 0.2 ? (3 * random()).toFixed(2) : pick(scope.readable);
    const operand = () => generateExpression(scope, depth - 1);
    const condition = () => generateCondition(scope, depth - 1);
    return pick([
      () => `(${operand()} ${pick(["+", "-", "*"])} ${operand()})`,
      () => `(${operand()} / (1 + ${operand()} ** 2))`,
      () => `(${operand()} % ${pick([0.7, -1.3])})`,
      () => `((0.5 + Math.abs(${operand()})) ** ${pick(["1.5", "-2", `Math.sin(${operand()})`])})`,
      () => `(-${operand()})`,
      () => `(${condition()} ? ${operand()} : ${operand()})`,
      () => `(${condition()} * 2)`,
      () => `(${condition()} && ${operand()} || ${operand()})`,
      () =>
        `Math.${pick(["sin", "cos", "tanh", "atan", "abs", "sign", "floor", "ceil", "round", "trunc"])}(${operand()})`,
      () => `Math.${pick(["sqrt", "log", "log2", "log10", "log1p", "cbrt"])}(0.3 + Math.abs(${operand()}))`,
      () =>
        `Math.${pick(["exp", "expm1", "sinh", "cosh", "tan", "asin", "acos"])}(0.9 * Math.sin(${operand()}))`,
      () => `Math.${pick(["min", "max", "hypot"])}(${operand()}, ${operand()}, ${operand()})`,
      () => `Math.atan2(${operand()} + 0.013, ${operand()})`,
      () => `lerp(${operand()}, ${operand()}, 0.3)`,
      () => `${pick(["decay", "smooth"])}(${operand()}, ${operand()}, 0.2 + Math.abs(${operand()}), 0.1)`,
      () => `damp(${operand()}, 0.9, Math.abs(Math.sin(${operand()})))`,
      () => (helpers.length > 0 ? `${pick(helpers)}(${operand()}, ${operand()})` : "Math.PI"),
    ])();
  }

  function generateCondition(scope, depth) {
    // The threshold gets an extra last digit, so that it never equals one of the program's other constants.
    const comparison = () =>
      `(${generateExpression(scope, depth)} ${pick(["<", ">", "<=", ">="])} ${(random() - 0.2).toFixed(4)}1)`;
    return pick([
      comparison,
      comparison,
      () => `!${comparison()}`,
      () => `(${comparison()} ${pick(["&&", "||", "===", "!=="])} ${comparison()})`,
    ])();
  }

  function generateBlock(outer, depth) {
    const scope = { ...outer, readable: [...outer.readable], writable: [...outer.writable] };
    const generateStatement = () =>
      pick([
        () => {
          const name = `v${variableCount++}`;
          const kind = pick(["let", "const"]);
          const line = `${kind} ${name} = ${generateExpression(scope, 2)};`;
          scope.readable.push(name);
          if (kind === "let") scope.writable.push(name);
          return line;
        },
        () =>
          `${pick(scope.writable)} ${pick(["=", "+=", "-=", "*="])} Math.tanh(${generateExpression(scope, 2)});`,
        () => `${pick(scope.writable)} = ${generateExpression(scope, 1)};`,
        () => `${generateCondition(scope, 0)} && ${pick(scope.writable)}${pick(["++", "--"])};`,
        () =>
          `if (${generateCondition(scope, 0)}) return ${scope.returnsValue ? generateExpression(scope, 1) : ""};`,
        () =>
          depth &&
          `if (${generateCondition(scope, 1)}) {\n${generateBlock(scope, depth - 1)}\n} else {\n${generateBlock(scope, depth - 1)}\n}`,
      ])() || "";
    return Array.from({ length: 2 + Math.floor(3 * random()) }, generateStatement).join("\n");
  }

  const parts = ["const k = param(0.8, 0, 2);", "const twice = 2 * k;"];
  for (const name of ["f", "g"]) {
    const scope = { readable: ["u", "w", "k"], writable: ["u", "w"], returnsValue: true };
    const body = generateBlock(scope, 1);
    parts.push(`function ${name}(u, w) {\n${body}\nreturn ${generateExpression(scope, 1)};\n}`);
    helpers = [name];
  }
  const fields = FIELDS.map((name) => `b.${name}`);
  const scope = {
    readable: [...fields, ...fields, "dt", "time", "twice", "(b.index / count)"],
    writable: fields,
  };
  parts.push(`function update(b, dt, time) {\n${generateBlock(scope, 2)}\n${generateBlock(scope, 1)}\n}`);
  parts.push(`function start(b) { ${fields.map((name) => `${name} = 4 * random() - 2;`).join(" ")} }`);
  return parts.join("\n");
}

/** Runs a scene's source as ordinary JavaScript, and returns its `update` to compare the compiler against. */
export function loadAsJavaScript(source, count) {
  const globals = {
    ...time,
    count,
    param: (defaultValue) => defaultValue,
    view() {},
    pointer: { x: 0, y: 0, down: false },
  };
  const body = `${source}\nreturn update;`;
  return new Function(...Object.keys(globals), body)(...Object.values(globals));
}
