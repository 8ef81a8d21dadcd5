// The file that --record writes and --inputs reads. A JSON report can stand in for one.
import * as v from "valibot";
import { groupBy } from "../../util/objects.ts";
import { listOf, numberBetween, validate } from "../../util/schema.ts";
import { InputError } from "../../util/text/index.ts";
import type { Settings } from "./options.ts";
import { CODES, MAX_RECORDING_SECONDS, parsePresses } from "./parse-presses.ts";
import { formatPressValue, type InputEvent, nameControl, type Press } from "./presses.ts";

const VERSION = 1;
/** The longest recording has 12,000 mouse moves. This leaves as much again for keys. */
const MAX_SAVED_INPUTS = 25_000;

const SECONDS = numberBetween(0, MAX_RECORDING_SECONDS);
const INPUT_LIST = v.optional(listOf(v.unknown(), MAX_SAVED_INPUTS, "inputs"));
const RECORDING = v.strictObject(
  {
    version: v.literal(VERSION, `${VERSION}. A later one needs a newer timestep-lab`),
    seconds: SECONDS,
    keys: INPUT_LIST,
    clicks: INPUT_LIST,
    moves: INPUT_LIST,
    taps: INPUT_LIST,
    buttons: INPUT_LIST,
  },
  ({ expected }) => (expected === "never" ? "left out" : "set"),
);
const COVERAGE = v.object(
  { seconds: SECONDS, inputs: listOf(v.string("a flag"), MAX_SAVED_INPUTS, "inputs") },
  "set",
);

/** The reverse of `formatPress`. */
function parseFlags(flags: readonly string[]): Press[] {
  const inputs = flags.map((flag) => {
    const [, type, value = flag] = /^--(\w+) (.*)/s.exec(flag) ?? [];
    return { option: `${type}s`, value: value.replace(/^'|'$/g, "").replaceAll("'\\''", "'") };
  });
  const byOption = [...groupBy(inputs, ({ option }) => option)];
  return parsePresses(
    Object.fromEntries(byOption.map(([option, some]) => [option, some.map(({ value }) => value)])),
  );
}

export function parseSavedInputs(
  json: unknown,
): Pick<Settings, "presses" | "isRecording"> & { seconds: number } {
  const { coverage, version } = Object(json);
  if (coverage === undefined && version === undefined)
    throw new InputError("It is neither a recording from --record nor a report from --json.");
  if (coverage !== undefined) {
    const { seconds, inputs } = validate(COVERAGE, coverage, "The report's coverage");
    return { seconds, presses: parseFlags(inputs) };
  }
  const recording = validate(RECORDING, json, "The recording");
  return { seconds: recording.seconds, presses: parsePresses(recording), isRecording: true };
}

/** Pairs each press with its release. One that is still down lasts until the end. */
function toPresses(events: readonly InputEvent[], seconds: number): Press[] {
  const presses: Press[] = [];
  const releaseTimes = new Map<string, number>();
  for (const { control, at, isDown } of events.toReversed()) {
    const name = control.type === "key" ? nameControl(control) : control.type;
    const hold = Number(((releaseTimes.get(name) ?? seconds) - at).toFixed(4));
    releaseTimes.set(name, at);
    if (isDown && at < seconds && (control.type !== "key" || CODES.includes(control.key)))
      presses.push({ ...control, at, hold });
  }
  return presses.reverse();
}

export function formatRecording(events: readonly InputEvent[], seconds: number): string {
  const lists = [...groupBy(toPresses(events, seconds), ({ type }) => `${type}s`)].map(
    ([option, presses]) => [option, presses.map(formatPressValue)],
  );
  const recording = { version: VERSION, seconds: Number(seconds.toFixed(3)), ...Object.fromEntries(lists) };
  return `${JSON.stringify(recording, null, 2)}\n`;
}
