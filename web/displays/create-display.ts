import { CapturedDisplay, type Display, SimulatedDisplay } from "./display.ts";
import type { ScreenFrames } from "./screen.ts";
import { parseDisplay, SCREEN } from "./spec.ts";

/** The display that a lane names. With no `screen`, that runs at a steady rate. */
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
