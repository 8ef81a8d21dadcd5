export type { BodyState, BodyView } from "./body-access.ts";
export { createWorld, simulate, type World } from "./create-world.ts";
export * from "./maths/index.ts";
export * from "./options.ts";
export * from "./runtime/index.ts";
export * from "./scenes/index.ts";
export * from "./world/index.ts";
