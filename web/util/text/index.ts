export * from "./decode.ts";
export * from "./format.ts";
export * from "./input-error.ts";
export { parseNumber } from "./number.ts";
export { findRegion } from "./region.ts";
