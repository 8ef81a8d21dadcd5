export * from "./experiment.ts";
export { readExperiment } from "./file.ts";
export { describeLane } from "./lane-name.ts";
export { readLink, writeLink } from "./link.ts";
export { parseExperiment, worldOptionsOf } from "./parse.ts";
export { between, check, keyed } from "./schema.ts";
