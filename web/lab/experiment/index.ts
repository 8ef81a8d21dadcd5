export * from "./change.ts";
export * from "./experiment.ts";
export { looksLikeExperiment, readJson, readSceneSource } from "./file.ts";
export * from "./labels.ts";
export * from "./lane-name.ts";
export * from "./link.ts";
export * from "./live-settings.ts";
export * from "./parse.ts";
export * from "./recording.ts";
