// Writes small subjects as source text, so that a suggested fix can be pasted into them.

/** Puts each statement on its own line, as the checker expects of real code, but keeps a for loop's header whole. */
function splitStatements(code) {
  return code.replaceAll("; ", ";\n  ").replace(/for \([^)]*\)/g, (header) => header.replaceAll("\n ", ""));
}

/**
 * A module whose state is `s`. `preamble` goes above its functions, `input` is the body of input(s, event),
 * `read` is the expression that read(s) returns, and `dt` is the name of that parameter.
 */
export function game(start, update, { preamble = "", input = "", dt = "dt", read = "" } = {}) {
  return `${preamble}
export function init() { return ${start}; }
export function update(s, ${dt}${/\btime\b/.test(update) ? ", time" : ""}) {
  ${splitStatements(update)}
}
${input && `export function input(s, event) { ${input} }`}
${read && `export const read = (s) => ${read};`}`;
}

const exportOptions = (options) => `export const options = ${JSON.stringify(options)};`;

/** Options for `game` that send "down" and "up" in turn, at `times` in seconds. */
export function withInputs(times, input, preamble = "") {
  const inputs = times.map((time, i) => [time, i % 2 ? "up" : "down"]);
  return { input, preamble: preamble + exportOptions({ inputs }) };
}

export const IN_MILLISECONDS = { preamble: exportOptions({ milliseconds: true }), dt: "ms" };

/** Defines stepper(), an accumulator hidden in a closure. Given dt, it returns how many fixed steps are due. */
export const STEPPER =
  "const stepper = (step = 1 / 60) => { let accumulator = 0; return (dt) => { accumulator += dt; const n = Math.floor(accumulator / step + 1e-9); accumulator -= n * step; return n; }; };";
/** Defines generator(seed), a random number generator that does not use Math.random. */
export const OWN_RANDOM = "const generator = (n) => () => (n = (n * 16807) % 2147483647) / 2147483647;";
/** Flight under gravity, integrated exactly, with a floor at 0. */
export const EXACT_FLIGHT =
  "s.y += s.vy * dt - 10 * dt * dt; s.vy -= 20 * dt; if (s.y <= 0 && s.vy < 0) { s.y = 0; s.vy = 0; }";
/** Times, in seconds, that do not line up with any display's frames. */
export const TAP_TIMES = [0.213, 0.488, 0.731, 1.047, 1.322, 1.609];
