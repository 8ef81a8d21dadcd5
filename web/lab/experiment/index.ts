export {
  describeChanges,
  diffExperiments,
  fitLanesToScene,
  withChanges,
  withScene,
  withSource,
} from "./change.ts";
export * from "./experiment.ts";
export { looksLikeExperiment, readJson, readSceneSource } from "./file.ts";
export { describeLane, describeStepping } from "./lane-name.ts";
export { packForLink, readLink, unpackFromLink, writeLink } from "./link.ts";
export { loadExperiment, parseExperiment, resolveWorldOptions } from "./parse.ts";
export { applyRecordedChange, countMaxLanes, listCaptures } from "./recording.ts";
