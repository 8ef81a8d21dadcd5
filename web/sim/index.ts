export { type BodyState, type BodyView, viewOwnFields } from "./body-access.ts";
export { createWorld, MAX_DT_SECONDS, simulate, type World } from "./create-world.ts";
export * from "./maths/index.ts";
export * from "./options.ts";
export * from "./runtime/index.ts";
export * from "./scenes/index.ts";
export * from "./world/index.ts";
