import { MATH_FUNCTIONS, SHADER_FUNCTIONS, SOURCE_LIMITS, TIME_LIBRARY } from "../../sim/compiler/index.ts";
import { h, showDialog } from "../dom/index.ts";

const ENTRIES: [usage: string, description: string][] = [
  ["start(b)", "Runs once for each body, b, to set it up. Every field starts at 0."],
  [
    "force(b, time)",
    "Sets the body's acceleration, b.ax and b.ay. The integrator (the method that steps the physics) then moves the body.",
  ],
  ["update(b, dt, time)", "Runs once per step, after the integrator. dt is the step's length in seconds."],
  ["energy(b)", "Optional. Returns the body's energy, and the charts then show how the total drifts."],
  [
    "neighbours(reach, (b, other, dx, dy) => …)",
    "Runs for each other body nearer than reach. dx and dy lead from b to it. Add to fields of your own, as in b.crowd += 1. They start from 0 each time, and force and update can read them.",
  ],
  [
    "wrap(left, right, bottom, top)",
    "A body that leaves by one edge comes back by the other, and sees its neighbours across it.",
  ],
  [
    "b.x, y, vx, vy",
    `The body's position and velocity. You can add up to ${SOURCE_LIMITS.ownFields} fields of your own, such as b.age.`,
  ],
  [
    "b.colour, b.radius",
    "How the body is drawn. A colour from 0 to 1 picks from the palette, and shows only when there is a single lane.",
  ],
  [
    "paint(b, red, green, blue)",
    "Gives the body a colour of its own, with each part from 0 to 1. setAlpha(b, alpha) dims it, and hide(b, condition) hides it.",
  ],
  ["b.index, count", "The body's index, from 0, and the total number of bodies."],
  [
    "random()",
    "Returns a number from 0 to 1. It is seeded by the body and the step, so runs are repeatable.",
  ],
  [
    "pointer",
    "The mouse or finger: its position (x, y), its velocity (vx, vy) and whether it is pressed (down).",
  ],
  ["const k = param(4, 0, 9)", "Adds a slider to the controls. The arguments are its default, min and max."],
  [
    "view(3)",
    "Shows at least 3 units on each side of the origin. You can also call view(left, right, bottom, top).",
  ],
  ["Math", [...MATH_FUNCTIONS.keys(), "PI", "E"].join(", ")],
  ["As in shaders", [...SHADER_FUNCTIONS.values()].map(({ usage }) => usage).join(", ")],
  ["Smoothing", [...TIME_LIBRARY.values()].map(({ usage }) => usage).join(", ")],
];

/** Opens a dialog that lists what the code of a custom scene can use. */
export function showReference(): void {
  const rows = ENTRIES.flatMap(([usage, description]) => [h("dt", {}, usage), h("dd", {}, description)]);
  showDialog(
    "What a scene can use",
    h("dl", { class: "reference" }, ...rows),
    h(
      "p",
      { class: "secondary" },
      "A scene is written in a subset of JavaScript. It has numbers, const, let, if, functions, for loops with constant bounds, constant arrays, and objects such as { x, y }. It has no strings.",
    ),
  );
}
