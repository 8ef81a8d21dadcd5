import * as v from "valibot";
import { createDisplay, parseDisplayList } from "../../../displays/index.ts";
import type { DisplayChoice } from "../../../displays/spec.ts";
import { listOf, numberBetween, objectWith, validate } from "../../../util/schema.ts";
import { sum } from "../../../util/statistics.ts";
import { InputError } from "../../../util/text/index.ts";
import { type Subject, signatureOf } from "../subject.ts";
import { Fields } from "./fields.ts";
import { framesOf } from "./frames.ts";
import { type Setup, Trial } from "./trial.ts";

/**
 * The options of `checkFrameRate`. All are optional.
 *
 * @example
 * const options: CheckOptions<string> = { seconds: 5, displays: [30, 240], inputs: [[0.5, "jump"]] };
 */
export interface CheckOptions<Event = unknown> {
  /** The game time to run for, in seconds, from 0.1 to 600. The default is 2. */
  seconds?: number;
  /**
   * Up to eight displays: frame rates in fps, text such as `"60,hitch=500@1"`, or recorded frame times. A single
   * one is compared with 60 fps (or 60 with 144). The default is 30, 60, 144 and `"60,jitter=6"`.
   */
  displays?: (string | number | DisplayChoice)[];
  /** The largest difference that counts as `close`, as a fraction of a value's range. The default is 0.01. */
  tolerance?: number;
  /** Passes dt and time in milliseconds, as Phaser and Matter.js do. The default is seconds. */
  milliseconds?: boolean;
  /** Events for the subject's `input`. Each is delivered before the first frame that ends after its time, in seconds. */
  inputs?: readonly (readonly [time: number, event: Event])[];
  /** Called regularly with an estimate of the progress, from 0 to 1. */
  onProgress?: (done: number) => void;
}

const OPTIONS = objectWith({
  seconds: numberBetween(0.1, 600),
  displays: v.unknown(),
  tolerance: numberBetween(0, 100),
  milliseconds: v.boolean("true or false"),
  inputs: listOf(v.strictTuple([numberBetween(0, 600), v.unknown()], "[time, event]"), 10_000, "inputs"),
  onProgress: v.function("a function"),
});
export const OPTION_NAMES = ["seconds", "displays", "tolerance", "milliseconds", "inputs"];
const DISPLAYS = ["30", "60", "144", "60,jitter=6"];

/** Values in the state times frames. Work is counted and never timed, so that a verdict is the same on any machine. */
const LARGE_RUN = 1_500_000;
const ONE_EXPERIMENT = 5_000_000;

export function setUp(subject: Subject, options: CheckOptions, signature = signatureOf(subject)): Setup {
  const {
    seconds = 2,
    displays: given = DISPLAYS,
    tolerance = 0.01,
    milliseconds,
    inputs = [],
    onProgress,
  } = validate(OPTIONS, options, "The options object");
  if (inputs.length > 0 && typeof subject.input !== "function")
    throw new InputError(
      "The inputs option is set, but the code has no input(state, event) function to receive them.",
    );
  const lanes = parseDisplayList(given);
  if (lanes.length === 1) lanes.push({ display: lanes[0].display === "60" ? "144" : "60" });
  const displays = lanes.map((lane, seed) => ({
    name: lane.display,
    until: (time: number) => framesOf(createDisplay(lane, seed), time),
  }));

  let [done, expected] = [0, Infinity];
  const frame = (): void => void (++done % 16 === 0 && onProgress?.(1 - Math.exp(-done / expected)));
  const setup: Setup = {
    subject,
    signature,
    displays,
    seconds,
    tolerance,
    second: milliseconds ? 1000 : 1,
    inputs: inputs.toSorted(([a], [b]) => a - b),
    fields: new Fields(),
    clockFinder: new Fields(),
    start: [],
    large: false,
    budget: Infinity,
    seen: { warnings: new Set(), frame },
  };
  const start = new Trial(setup).read();
  // A list that is filled as the game goes on counts too.
  new Trial(setup).play(displays[0].until(Math.min(seconds, 0.25))).read();
  const [size, frames] = [setup.fields.all.length, sum(displays.map(({ until }) => until(seconds).length))];
  const large = size > 100 && size * frames > LARGE_RUN;
  expected = frames * (large ? 1.5 : 20);
  return { ...setup, start, large, budget: Math.max(Math.floor(ONE_EXPERIMENT / Math.max(size, 125)), 48) };
}

/** The slowest display and the fastest, for where all would cost too much. */
export function extremesOf({ displays }: Setup): Setup["displays"] {
  const bySpeed = displays.toSorted((a, b) => a.until(1).length - b.until(1).length);
  return [bySpeed[0], bySpeed[bySpeed.length - 1]];
}
