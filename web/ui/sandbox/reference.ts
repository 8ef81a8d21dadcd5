import { MATH_FUNCTIONS, SOURCE_LIMITS, TIME_LIBRARY } from "../../sim/compiler/index.ts";
import { h, showDialog } from "../dom/index.ts";

const ROWS = [
  ["start(b)", "Runs once for each body. Every field begins at 0"],
  ["force(b, time)", "Sets b.ax and b.ay, and the integrator does the moving"],
  ["update(b, dt, time)", "Your own rule, once a step, after the integrator"],
  ["b.x, y, vx, vy", `And up to ${SOURCE_LIMITS.ownFields} fields of your own, such as b.age`],
  [
    "b.colour, b.radius",
    "How it is drawn. Colour goes round the palette from 0 to 1, and shows with one lane",
  ],
  ["b.index, count", "Its number from 0, and how many there are"],
  ["random()", "From 0 to 1, seeded by body and step"],
  ["pointer", "Its x, y, vx, vy and down"],
  ["const k = param(4, 0, 9)", "A slider: its usual value, least and most"],
  ["view(3)", "What to frame; or view(left, right, bottom, top)"],
  ["Math", [...MATH_FUNCTIONS.keys(), "PI", "E"].join(", ")],
  ["Smoothing", [...TIME_LIBRARY.values()].map(({ usage }) => usage).join(", ")],
];

export function showReference(): void {
  showDialog(
    "What a scene can use",
    h(
      "dl",
      { class: "reference" },
      ...ROWS.flatMap(([name, meaning]) => [h("dt", {}, name), h("dd", {}, meaning)]),
    ),
    h(
      "p",
      { class: "cause" },
      "It is JavaScript with numbers, const, let, if, return and functions, and no loops, strings or objects.",
    ),
  );
}
