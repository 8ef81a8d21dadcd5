export { type Display, displayFor, SAME_MS, SimulatedDisplay } from "./display.ts";
export { ScreenFrames } from "./screen.ts";
export { type DisplaySpec, describeDisplay, formatDisplay, parseDisplay, SCREEN } from "./spec.ts";
