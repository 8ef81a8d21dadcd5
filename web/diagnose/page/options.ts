import * as v from "valibot";
import { parseDisplayList } from "../../displays/index.ts";
import type { DisplayChoice } from "../../displays/spec.ts";
import { describePath, listOf, numberBetween, objectWith, validate } from "../../util/schema.ts";
import { InputError, quote, SettingError } from "../../util/text/index.ts";
import { WINDOW } from "./recording.ts";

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
  /** How long to play, in seconds, from 0.5 to 120. The default is 5, or 2 after the last input if that is later. */
  seconds?: number;
  /**
   * Key presses. `key` is a `KeyboardEvent.code`, `at` is when it goes down, in seconds, and `hold` is how long it
   * stays down (0.1 s by default). The text form is `"KEY@AT"` or `"KEY@AT+HOLD"`, as in `"Space@0.5"`.
   */
  keys?: readonly (string | { key: string; at: number; hold?: number })[];
  /** Mouse clicks, in CSS pixels of a 1280 by 720 window. They are timed as keys are: `"640,360@0.5"`. */
  clicks?: readonly (string | { x: number; y: number; at: number; hold?: number })[];
  /** Objects to skip: CSS selectors, or words from a finding's `what`. */
  ignore?: readonly string[];
  /** Blocks every request to another origin. The default is false. */
  offline?: boolean;
  /** The folder to serve, for a page that loads files from above its own. The default is the page's folder. */
  root?: string;
  /** Called regularly with an estimate of the progress, from 0 to 1, and a few words on the current stage. */
  onProgress?: (done: number, stage: string) => void;
}

export type Lane = DisplayChoice;

/** A key or the mouse's button, going down or up. */
export type Input = { at: number; down: boolean } & ({ key: string } | { x: number; y: number });

export interface Settings extends Pick<AuditOptions, "offline" | "root" | "onProgress"> {
  /** Beside 60 Hz. */
  readonly lanes: readonly Lane[];
  readonly seconds: number;
  readonly inputs: readonly Input[];
  readonly ignore: readonly string[];
}

const MOST_SECONDS = 120;
const OPTIONS = objectWith({
  displays: v.unknown(),
  seconds: numberBetween(0.5, MOST_SECONDS),
  keys: listOf(v.unknown(), 1000, "keys"),
  clicks: listOf(v.unknown(), 1000, "clicks"),
  ignore: listOf(v.pipe(v.string("text"), v.trim(), v.nonEmpty("a selector or a name")), 100, "names"),
  offline: v.boolean("true or false"),
  root: v.string("a folder's path"),
  onProgress: v.function("a function"),
});
const TIMING = { at: numberBetween(0, MOST_SECONDS), hold: v.optional(numberBetween(0, MOST_SECONDS), 0.1) };
/** Valibot uses an object's message both for a value that is not an object and for a missing key. */
const describeExpected = ({ expected }: v.ObjectIssue): string =>
  expected === "Object" ? "text or an object" : "set";
const KEY = v.object({ key: v.string("a key's code"), ...TIMING }, describeExpected);
const CLICK = v.object(
  { x: numberBetween(0, WINDOW.width), y: numberBetween(0, WINDOW.height), ...TIMING },
  describeExpected,
);

const CODES = [
  ...[..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `Key${letter}`),
  ...[..."0123456789"].flatMap((digit) => [`Digit${digit}`, `Numpad${digit}`]),
  ...Array.from({ length: 12 }, (_, i) => `F${i + 1}`),
  ...["Left", "Right", "Up", "Down"].map((way) => `Arrow${way}`),
  ...["Shift", "Control", "Alt", "Meta"].flatMap((name) => [`${name}Left`, `${name}Right`]),
  ...["Add", "Subtract", "Multiply", "Divide", "Decimal", "Enter"].map((name) => `Numpad${name}`),
  ..."Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown CapsLock Minus Equal".split(
    " ",
  ),
  ..."Comma Period Slash Backslash Semicolon Quote Backquote BracketLeft BracketRight".split(" "),
];

/** People also write w, 1, left and shift. */
function codeOf(name: string): string {
  const forms = [name, `key${name}`, `digit${name}`, `arrow${name}`, `${name}left`];
  for (const form of name.toLowerCase() === "key" ? [] : forms) {
    const code = CODES.find((each) => each.toLowerCase() === form.toLowerCase());
    if (code) return code;
  }
  throw new InputError(
    `There is no key named ${quote(name)}. Use a KeyboardEvent.code, such as Space, Enter, ArrowLeft, KeyW or Digit1.`,
  );
}

/** How one kind of input is written, and what its errors call it. */
interface InputFormat<Parsed> {
  readonly option: "keys" | "clicks";
  readonly label: string;
  readonly schema: v.GenericSchema<unknown, Parsed>;
  /** The text before the @. */
  readonly pattern: RegExp;
  readonly syntax: string;
}

const KEY_FORMAT: InputFormat<v.InferOutput<typeof KEY>> = {
  option: "keys",
  label: "The key press",
  schema: KEY,
  pattern: /(?<key>\w+)/,
  syntax: "KEY@SECOND or KEY@SECOND+HELD, as in Space@0.5",
};
const CLICK_FORMAT: InputFormat<v.InferOutput<typeof CLICK>> = {
  option: "clicks",
  label: "The click",
  schema: CLICK,
  pattern: /(?<x>\d*\.?\d+),(?<y>\d*\.?\d+)/,
  syntax: "X,Y@SECOND, as in 640,360@0.5",
};
/** Someone who wrote an input as text never saw its keys. */
const TEXT_FIELD_NAMES: Record<string, string> = { at: "time", hold: "hold time" };

function parseInput<Parsed>(
  given: unknown,
  { option, label, schema, pattern, syntax }: InputFormat<Parsed>,
): Parsed {
  if (typeof given !== "string")
    return validate(schema, given, label, (path) => `${describePath(path)} in ${label.toLowerCase()}`);
  function reject(problem: string): never {
    throw new SettingError([option], label, `${quote(String(given))} ${problem}`);
  }
  const timed = new RegExp(`^${pattern.source}@(?<at>\\d*\\.?\\d+)s?(?:\\+(?<hold>\\d*\\.?\\d+)s?)?$`);
  const groups = timed.exec(given.replace(/\s/g, ""))?.groups ?? reject(`must be written ${syntax}.`);
  const fields = Object.entries(groups).map(([name, text]) => [
    name,
    name === "key" ? text : text && Number(text),
  ]);
  try {
    return validate(schema, Object.fromEntries(fields), label);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    const [name] = error.path;
    return reject(`is out of range: its ${TEXT_FIELD_NAMES[name] ?? name} ${error.problem}`);
  }
}

export function settingsFrom(options: AuditOptions): Settings {
  const {
    displays = [30, 144],
    keys = [],
    clicks = [],
    ignore = [],
    ...rest
  } = validate(OPTIONS, options, "The options object");
  const presses = [
    ...keys.map((each) => parseInput(each, KEY_FORMAT)).map((each) => ({ ...each, key: codeOf(each.key) })),
    ...clicks.map((each) => parseInput(each, CLICK_FORMAT)),
  ];
  const last = Math.max(0, ...presses.map(({ at }) => at));
  const seconds = rest.seconds ?? Math.min(Math.max(5, Math.ceil(last + 2)), MOST_SECONDS);
  if (last >= seconds)
    throw new InputError(`An input at ${last} s would never be sent, because the run ends at ${seconds} s.`);
  const inputs = presses
    .flatMap(({ hold, ...press }) => [
      { ...press, down: true },
      { ...press, at: press.at + hold, down: false },
    ])
    .filter(({ at }) => at < seconds)
    .sort((a, b) => a.at - b.at);
  const lanes = parseDisplayList(displays).filter(({ display }) => display !== "60");
  if (lanes.some(({ display }) => display === "screen"))
    throw new InputError(
      'The display "screen" exists only in the playground. Give a frame rate instead, such as 144.',
    );
  return { ...rest, seconds, inputs, ignore, lanes: lanes.length > 0 ? lanes : [{ display: "144" }] };
}
