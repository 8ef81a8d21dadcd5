export * from "./experiment.ts";
export { looksLikeExperiment, readExperiment } from "./file.ts";
export { describeLane } from "./lane-name.ts";
export { readLink, writeLink } from "./link.ts";
export { parseExperiment, worldOptionsOf } from "./parse.ts";
export { capturesOf, changedCourse, mostLanes } from "./recording.ts";
