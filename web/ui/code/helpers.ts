import { h } from "../dom/index.ts";

/** What the editor has in scope, from timestep-lab/time. */
const HELPERS = [
  [
    "smooth(value, target, halfLife, dt)",
    "Eases to a target. Also smoothAngle, smoothVector and smoothQuaternion",
  ],
  ["decay(value, target, rate, dt)", "The same, by a rate a second"],
  ["decayToMoving(value, previousTarget, target, rate, dt)", "The same, for a target that moves"],
  ["damp(value, factor, dt)", "value *= factor at 60 fps, on any display"],
  ["lerp(a, b, t)", "A share of the way. Also lerpVector"],
  ["moveToward(value, target, speed, dt)", "At a steady speed. Also moveTowardVector"],
  ["moveWithDrag(position, velocity, drag, dt, acceleration)", "Exact flight, as { position, velocity }"],
  [
    "spring(position, velocity, target, stiffness, damping, dt)",
    "An exact spring, likewise. Also springVector",
  ],
  ["chance(rate, dt)", "The odds of an event in this frame"],
  ["new Cooldown(seconds)", "update(dt), and then use() to fire"],
  ["new Emitter(rate)", "count(dt) is how many are born"],
  ["new Clock({ stepRate })", "tick(1000 * time) gives { steps, stepSize, alpha }"],
];

export function helperList(): HTMLElement {
  const rows = HELPERS.flatMap(([usage, meaning]) => [h("dt", {}, usage), h("dd", {}, meaning)]);
  return h(
    "details",
    { class: "helpers", open: true },
    h("summary", {}, "Helpers in scope"),
    h("dl", {}, ...rows),
  );
}
