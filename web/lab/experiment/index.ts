export { changesBetween, describeChanges, lanesFor, withChanges, withScene, withSource } from "./change.ts";
export * from "./experiment.ts";
export { looksLikeExperiment, readJson, sourceIn } from "./file.ts";
export { describeLane, describeStepping } from "./lane-name.ts";
export { pack, readLink, unpack, writeLink } from "./link.ts";
export { loadExperiment, parseExperiment, worldOptionsOf } from "./parse.ts";
export { capturesOf, changedCourse, mostLanes } from "./recording.ts";
