// Writes a small subject as the text of a module, so that advice can be pasted into it.

/** `more` stands above the functions, and `input` is the body of input(s, event). */
export const game = (start, update, { more = "", input = "", dt = "dt", read = "" } = {}) =>
  `${more}
export function init() { return ${start}; }
export function update(s, ${dt}${/\btime\b/.test(update) ? ", time" : ""}) {
  ${update.replaceAll("; ", ";\n  ").replace(/for \(([^)]*)\)/g, (head) => head.replaceAll("\n ", ""))}
}
${input && `export function input(s, event) { ${input} }`}
${read && `export const read = (s) => ${read};`}`;

export const options = (value) => `export const options = ${JSON.stringify(value)};`;
export const MS = { more: options({ milliseconds: true }), dt: "ms" };
export const STEPPER =
  "const stepper = (h = 1 / 60) => { let owed = 0; return (dt) => { owed += dt; const n = Math.floor(owed / h + 1e-9); owed -= n * h; return n; }; };";
export const OWN_RANDOM = "const generator = (n) => () => (n = (n * 16807) % 2147483647) / 2147483647;";
export const FLY =
  "s.y += s.vy * dt - 10 * dt * dt; s.vy -= 20 * dt; if (s.y <= 0 && s.vy < 0) { s.y = 0; s.vy = 0; }";
export const pressed = (times, input, more = "") => ({
  input,
  more: more + options({ inputs: times.map((time, i) => [time, i % 2 ? "up" : "down"]) }),
});
export const TAPS = [0.213, 0.488, 0.731, 1.047, 1.322, 1.609];
