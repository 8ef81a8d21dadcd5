export { Bodies, type Positions, VELOCITIES } from "./bodies.ts";
export * from "./input.ts";
export { type Framing, getBodyIndex, MAX_PACKED_COORDINATE, MAX_STRIDE, type Points } from "./points.ts";
export { readSave, writeSave } from "./save.ts";
export * from "./scene.ts";
export { Simulation, type WorldView } from "./simulation.ts";
export { countSnapshotBytes, type Snapshot } from "./snapshot.ts";
export { TIME_EPSILON } from "./stepper.ts";
