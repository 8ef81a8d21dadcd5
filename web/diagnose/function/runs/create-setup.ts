// Validates the options, and sizes the checker's work to the subject.
import * as v from "valibot";
import { createDisplay, parseDisplayList } from "../../../displays/index.ts";
import { listOf, numberBetween, objectWith, validate } from "../../../util/schema.ts";
import { sum } from "../../../util/statistics.ts";
import { InputError } from "../../../util/text/index.ts";
import { FUNCTION_TOLERANCE } from "../../core/thresholds.ts";
import type { CheckOptions } from "../options.ts";
import { readSignature, type Subject } from "../subject.ts";
import { Fields } from "./fields.ts";
import { listFrames } from "./frames.ts";
import { type Setup, SubjectRun } from "./subject-run.ts";

const MAX_SECONDS = 600;
const OPTIONS = objectWith({
  seconds: numberBetween(0.1, MAX_SECONDS),
  displays: v.unknown(),
  tolerance: numberBetween(0, 100),
  milliseconds: v.boolean("true or false"),
  inputs: listOf(
    v.strictTuple([numberBetween(0, MAX_SECONDS), v.unknown()], "[time, event]"),
    10_000,
    "inputs",
  ),
  onProgress: v.function("a function"),
});
const DEFAULT_DISPLAYS = ["30", "60", "144", "60,jitter=6"];
export const DEFAULT_SECONDS = 2;

// Work is counted, as fields times frames, and never timed. A verdict is then the same on any machine.
/** A state is large if it has more than `fields`, and one run on each display is more than `work`. */
const LARGE = { fields: 100, work: 1_500_000 };
/** An experiment may take this much work, within these numbers of frames. */
const EXPERIMENT = { work: 5_000_000, minFrames: 48, maxFrames: 40_000 };
/** A list may fill up as the game starts, so the state is measured after this many seconds. */
const SIZING_SECONDS = 0.25;
/** A whole check takes about this many runs on each display. It only shapes the progress bar. */
const TYPICAL_RUNS = { small: 20, large: 1.5 };
const FRAMES_PER_PROGRESS = 16;

export function createSetup(
  subject: Subject,
  options: CheckOptions,
  signature = readSignature(subject),
): Setup {
  const valid = validate(OPTIONS, options, "The options object");
  const { seconds = DEFAULT_SECONDS, tolerance = FUNCTION_TOLERANCE, inputs = [], onProgress } = valid;
  if (inputs.length > 0 && typeof subject.input !== "function")
    throw new InputError(
      "The inputs option is set, but the code has no input(state, event) function to receive them.",
    );
  const choices = parseDisplayList(valid.displays ?? DEFAULT_DISPLAYS);
  if (choices.length === 1) choices.push({ display: choices[0].display === "60" ? "144" : "60" });
  const displays = choices.map((choice, seed) => ({
    name: choice.display,
    listFrames: (until: number) => listFrames(createDisplay(choice, seed), until),
  }));

  let framesDone = 0;
  let framesExpected = Infinity;
  const setup: Setup = {
    subject,
    signature,
    displays,
    seconds,
    mayExtend: valid.seconds === undefined,
    tolerance,
    unitsPerSecond: valid.milliseconds ? 1000 : 1,
    inputs: inputs.toSorted(([a], [b]) => a - b),
    fields: new Fields(),
    clockFinder: new Fields(),
    start: [],
    isLarge: false,
    frameBudget: Infinity,
    seen: { warnings: new Set() },
    onFrame() {
      if (++framesDone % FRAMES_PER_PROGRESS === 0) onProgress?.(1 - Math.exp(-framesDone / framesExpected));
    },
  };
  const start = new SubjectRun(setup).read();
  new SubjectRun(setup).play(displays[0].listFrames(Math.min(seconds, SIZING_SECONDS))).read();
  const size = setup.fields.all.length;
  const frameCount = sum(displays.map((display) => display.listFrames(seconds).length));
  const isLarge = size > LARGE.fields && size * frameCount > LARGE.work;
  framesExpected = frameCount * (isLarge ? TYPICAL_RUNS.large : TYPICAL_RUNS.small);
  const frameBudget = Math.min(
    Math.max(Math.floor(EXPERIMENT.work / size), EXPERIMENT.minFrames),
    EXPERIMENT.maxFrames,
  );
  return { ...setup, start, isLarge, frameBudget };
}

/** The slowest display and the fastest, for where running all of them would cost too much. */
export function getExtremeDisplays({ displays }: Setup): Setup["displays"] {
  const bySpeed = displays.toSorted((a, b) => a.listFrames(1).length - b.listFrames(1).length);
  return [bySpeed[0], bySpeed[bySpeed.length - 1]];
}
