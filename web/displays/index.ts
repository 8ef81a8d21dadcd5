export { createDisplay } from "./create-display.ts";
export { type Display, SimulatedDisplay, TIME_EPSILON_MS } from "./display.ts";
export * from "./display-list.ts";
export { ScreenFrames } from "./screen.ts";
export * from "./spec.ts";
