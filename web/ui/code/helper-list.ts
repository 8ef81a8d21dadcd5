import { h } from "../dom/index.ts";

/** The functions and classes from timestep-lab/time that the user's code can call without importing them. */
const HELPERS: [usage: string, description: string][] = [
  [
    "smooth(value, target, halfLife, dt)",
    "Moves a value toward a target, closing half of the gap every halfLife seconds. See also smoothAngle, smoothVector and smoothQuaternion.",
  ],
  ["decay(value, target, rate, dt)", "Like smooth, but takes a rate per second instead of a half-life."],
  [
    "decayToMoving(value, previousTarget, target, rate, dt)",
    "Like decay, but stays exact when the target moves during the frame.",
  ],
  ["damp(value, factor, dt)", "Does at any frame rate what value *= factor does at 60 fps."],
  ["lerp(a, b, t)", "Returns the value a fraction t of the way from a to b. See also lerpVector."],
  [
    "moveToward(value, target, speed, dt)",
    "Moves a value toward a target at a constant speed. See also moveTowardVector.",
  ],
  [
    "moveWithDrag(position, velocity, drag, dt, acceleration)",
    "Moves a body exactly under drag and a constant acceleration. Returns { position, velocity }.",
  ],
  [
    "spring(position, velocity, target, stiffness, damping, dt)",
    "Advances a damped spring exactly. Returns { position, velocity }. See also springVector.",
  ],
  [
    "chance(rate, dt)",
    "Returns the probability that a random event happens in this frame, given its average rate per second.",
  ],
  [
    "new Cooldown(seconds)",
    "Limits how often an action can happen. Call update(dt) every frame, and use() to act.",
  ],
  [
    "new Emitter(rate)",
    "Spawns at a steady rate per second. count(dt) returns how many to spawn in this frame.",
  ],
  [
    "new Clock({ stepRate })",
    "Turns frames into fixed steps. tick(timeInMs) returns { steps, stepSize, alpha }.",
  ],
];

export function createHelperList(): HTMLElement {
  const rows = HELPERS.flatMap(([usage, description]) => [h("dt", {}, usage), h("dd", {}, description)]);
  return h(
    "details",
    { class: "helpers", open: true },
    h(
      "summary",
      { title: "These come from timestep-lab/time, and need no import here." },
      "Helpers that you can call",
    ),
    h("dl", {}, ...rows),
  );
}
