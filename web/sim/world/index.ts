export { Bodies, type Positions, VELOCITIES } from "./bodies.ts";
export * from "./input.ts";
export { bodyOf, type Framing, LARGEST_STRIDE, LAST_PLACE, type Points } from "./points.ts";
export { readSave, writeSave } from "./save.ts";
export * from "./scene.ts";
export { Simulation, type WorldView } from "./simulation.ts";
export { type Snapshot, snapshotBytes } from "./snapshot.ts";
export { SAME_TIME } from "./stepper.ts";
