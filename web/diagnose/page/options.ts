import * as v from "valibot";
import { parseDisplayList } from "../../displays/index.ts";
import type { DisplayChoice } from "../../displays/spec.ts";
import { listOf, numberBetween, objectWith, validate } from "../../util/schema.ts";
import { InputError } from "../../util/text/index.ts";
import { PAGE_TOLERANCE, REFERENCE_RATE } from "../core/thresholds.ts";
import type { Baseline } from "../report/baseline.ts";
import { MAX_SECONDS, parsePresses } from "./parse-presses.ts";
import type { Press } from "./presses.ts";

type PointerInput =
  string | (({ x: number; y: number } | { selector: string }) & { at: number; hold?: number });

/**
 * The options of `audit`. All are optional.
 *
 * @example
 * const options: AuditOptions = { keys: ["Space@0.5", { key: "ArrowRight", at: 1, hold: 2 }], offline: true };
 */
export interface AuditOptions {
  /**
   * The displays to compare with 60 Hz: frame rates, text such as `"60,hitch=400@1"`, or recorded frame times.
   * The default is 30 and 144.
   */
  displays?: readonly (string | number | DisplayChoice)[];
  /**
   * How long to play, in seconds, from 0.5 to 120. By default it plays until it finds nothing new, for at most 24 s.
   * If inputs are given, the default is 5, or 2 after the last input if that is later.
   */
  seconds?: number;
  /**
   * Key presses. `key` is a `KeyboardEvent.code`, `at` is when it goes down, in seconds, and `hold` is how long it
   * stays down (0.1 s by default). The text form is `"KEY@AT"` or `"KEY@AT+HOLD"`, as in `"Space@0.5"`.
   */
  keys?: readonly (string | { key: string; at: number; hold?: number })[];
  /**
   * Mouse clicks, on an element or at CSS pixels of a 1280 by 720 window. They are timed as keys are: `"#play@0.5"` or
   * `"640,360@0.5"`.
   */
  clicks?: readonly PointerInput[];
  /** Moves of the mouse with no click, written as clicks are. */
  moves?: readonly PointerInput[];
  /** Touches, written as clicks are. */
  taps?: readonly PointerInput[];
  /** Presses on a gamepad, such as `"A@0.5"`. The buttons are A, B, X, Y, Start, Up, Down, Left and Right. */
  buttons?: readonly (string | { button: string; at: number; hold?: number })[];
  /** A file to record to. A browser window opens, you play, and the audit then replays what you did. */
  record?: string;
  /** A file that `record` wrote, or an earlier JSON report, whose inputs are replayed. */
  inputs?: string;
  /** The path of an earlier JSON report. The audit has then `passed` unless there is a finding that it lacks. */
  baseline?: string;
  /** A file to write the findings to, in SARIF, which GitHub and editors show beside the code. */
  sarif?: string;
  /** A Chromium `Browser` from Playwright, to use in place of starting one. It is left open. */
  browser?: { newContext(): Promise<unknown>; newBrowserCDPSession(): Promise<unknown> };
  /** With no inputs, the audit plays the game by itself. Set this to false to only watch. */
  play?: boolean;
  /** The largest error that passes, as a fraction of a speed or a distance. The default is 0.05. */
  tolerance?: number;
  /** Objects to skip: CSS selectors, or words from a finding's `what`. */
  ignore?: readonly string[];
  /** Blocks every request to another origin. The default is false. */
  offline?: boolean;
  /** The folder to serve, for a page that loads files from above its own. The default is the page's folder. */
  root?: string;
  /** Called regularly with an estimate of the progress, from 0 to 1, and a few words on the current stage. */
  onProgress?: (done: number, stage: string) => void;
}

export interface Settings extends Pick<AuditOptions, "offline" | "root" | "browser" | "onProgress"> {
  /** The displays to compare with 60 Hz. */
  readonly displays: readonly DisplayChoice[];
  /** It is undefined if the audit plays by itself, and decides when to stop. */
  readonly seconds: number | undefined;
  readonly presses: readonly Press[];
  readonly playsItself: boolean;
  /** The inputs are a person's, so a game that drifts from them would not reach what they did. */
  readonly isRecording?: boolean;
  readonly tolerance: number;
  readonly ignore: readonly string[];
  readonly baseline?: Baseline;
  readonly triesReplacements: boolean;
  /** A game that only counts frames gets a fault for each line, and not one for its loop. */
  readonly listsEveryLine?: boolean;
}

const DEFAULT_SECONDS = 5;
/** A run goes on this long after the last input, so that its effect shows. */
const SECONDS_AFTER_INPUT = 2;
/** Timestamps and pixels are too coarse to measure a smaller error, and a larger one would hide half speed. */
const TOLERANCE_RANGE = { min: 0.01, max: 0.45 };
const MAX_INPUTS = 1000;

const FILE_PATH = v.pipe(v.string("a file's path"), v.nonEmpty("a file's path"));
const OPTIONS = objectWith({
  displays: v.unknown(),
  seconds: numberBetween(0.5, MAX_SECONDS),
  keys: listOf(v.unknown(), MAX_INPUTS, "keys"),
  clicks: listOf(v.unknown(), MAX_INPUTS, "clicks"),
  moves: listOf(v.unknown(), MAX_INPUTS, "moves"),
  taps: listOf(v.unknown(), MAX_INPUTS, "taps"),
  buttons: listOf(v.unknown(), MAX_INPUTS, "buttons"),
  play: v.boolean("true or false"),
  tolerance: numberBetween(TOLERANCE_RANGE.min, TOLERANCE_RANGE.max),
  ignore: listOf(v.pipe(v.string("text"), v.trim(), v.nonEmpty("a selector or a name")), 100, "names"),
  offline: v.boolean("true or false"),
  root: v.string("a folder's path"),
  record: FILE_PATH,
  inputs: FILE_PATH,
  baseline: FILE_PATH,
  sarif: FILE_PATH,
  browser: v.custom<AuditOptions["browser"]>(
    (given) => Object(given).browserType?.().name() === "chromium",
    "a Chromium browser from Playwright",
  ),
  onProgress: v.function("a function"),
});

function parseDisplays(given: unknown = [30, 144]): DisplayChoice[] {
  const displays = parseDisplayList(given).filter(({ display }) => display !== String(REFERENCE_RATE));
  if (displays.some(({ display }) => display === "screen"))
    throw new InputError(
      'The display "screen" exists only in the playground. Give a frame rate instead, such as 144.',
    );
  return displays.length > 0 ? displays : [{ display: "144" }];
}

/** It reads none of the files that the options name. */
export function parseSettings(options: AuditOptions): Settings {
  const valid = validate(OPTIONS, options, "The options object");
  const { play = true, tolerance = PAGE_TOLERANCE, ignore = [], offline, root, browser, onProgress } = valid;
  const presses = parsePresses(valid);
  if ([valid.record, valid.inputs, presses[0]].filter(Boolean).length > 1)
    throw new InputError(
      "Give the inputs in only one way: record them, replay them from a file, or list keys and clicks.",
    );
  const playsItself = play && presses.length === 0;
  const lastPress = presses.at(-1)?.at ?? 0;
  const defaultSeconds = Math.min(
    Math.max(DEFAULT_SECONDS, Math.ceil(lastPress + SECONDS_AFTER_INPUT)),
    MAX_SECONDS,
  );
  const seconds = valid.seconds ?? (playsItself ? undefined : defaultSeconds);
  if (seconds !== undefined && lastPress >= seconds)
    throw new InputError(
      `An input at ${lastPress} s would never be sent, because the run ends at ${seconds} s.`,
    );
  return {
    displays: parseDisplays(valid.displays),
    seconds,
    presses,
    playsItself,
    tolerance,
    ignore,
    offline,
    root,
    browser,
    triesReplacements: true,
    onProgress,
  };
}
