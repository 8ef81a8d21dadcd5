export { type Display, displayFor, SAME_MS, SimulatedDisplay } from "./display.ts";
export { ScreenFrames } from "./screen.ts";
export * from "./spec.ts";
