// Reads the `displays` option that experiments, the checker and the audit share. It loads no scene.
import { LIMITS } from "../util/limits.ts";
import { objectWith, validate } from "../util/schema.ts";
import { sum } from "../util/statistics.ts";
import { formatInteger, InputError, toPrintable } from "../util/text/index.ts";
import { displayNameSchema, frameTimesSchema, listOfDisplays } from "./schemas.ts";
import { type DisplayChoice, parseDisplay } from "./spec.ts";

/** Captures that have passed. Without this, a long recording would add up their frames again at every change. */
const validCaptures = new WeakSet<readonly number[]>();

function assertValidCapture(frameMs: readonly number[]): void {
  if (validCaptures.has(frameMs)) return;
  if (frameMs.length === 0) throw new InputError("A capture needs at least one frame.");
  if (sum(frameMs) / frameMs.length < 1000 / LIMITS.maxRate)
    throw new InputError(`A capture may average at most ${formatInteger(LIMITS.maxRate)} frames a second.`);
  validCaptures.add(frameMs);
}

/** Checks what the schema cannot: that the text is a display, or that the capture can be played. */
export function resolveDisplay({ display, frameMs }: Partial<DisplayChoice>): DisplayChoice {
  if (display === undefined) throw new InputError('Each item of "displays" needs a "display".');
  if (frameMs) assertValidCapture(frameMs);
  else parseDisplay(display);
  return { display: toPrintable(display), ...(frameMs && { frameMs }) };
}

const optionsSchema = objectWith({
  displays: listOfDisplays(objectWith({ display: displayNameSchema, frameMs: frameTimesSchema })),
});

/** Checks a list such as `[30, "60,jitter=2", { display: "log.csv", frameMs }]`. */
export function parseDisplayList(displays: unknown): DisplayChoice[] {
  return (validate(optionsSchema, { displays }, "The list of displays").displays ?? []).map(resolveDisplay);
}
