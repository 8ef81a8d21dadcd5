import { CapturedDisplay, type Display, SimulatedDisplay } from "./display.ts";
import type { ScreenFrames } from "./screen.ts";
import { parseDisplay, SCREEN } from "./spec.ts";

/** Creates the display that a lane names. Without recorded `screen` frames, the real screen runs at a steady 60 Hz. */
export function createDisplay(
  { display, frameMs }: { readonly display: string; readonly frameMs?: readonly number[] },
  seed: number,
  originMs = 0,
  screen?: ScreenFrames,
): Display {
  if (frameMs) return new CapturedDisplay(frameMs, originMs);
  if (display === SCREEN && screen) return screen.createDisplay(originMs);
  return new SimulatedDisplay(parseDisplay(display), seed, originMs);
}
