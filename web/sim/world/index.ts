export { Bodies, type Positions, VELOCITIES } from "./bodies.ts";
export * from "./input.ts";
export { readSave, writeSave } from "./save.ts";
export * from "./scene.ts";
export { Simulation, type WorldView } from "./simulation.ts";
export { type Snapshot, snapshotBytes } from "./snapshot.ts";
export { SAME_TIME } from "./stepper.ts";
