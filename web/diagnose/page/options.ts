import * as v from "valibot";
import { type DisplayChoice, parseDisplayList } from "../../displays/index.ts";
import { listOf, numberBetween, objectWith, validate } from "../../util/schema.ts";
import { InputError, quote } from "../../util/text/index.ts";
import { WINDOW } from "./recording.ts";

export interface AuditOptions {
  /** Each is compared with 60 Hz. By default 30 and 144. */
  displays?: readonly (string | number | DisplayChoice)[];
  /** Default 5, or 2 past the last input. */
  seconds?: number;
  /** `key` is a KeyboardEvent.code. Times are in seconds, and `hold` is 0.1 by default. As text: "Space@0.5+0.1". */
  keys?: readonly (string | { key: string; at: number; hold?: number })[];
  /** In a window of 1280 by 720. As text: "640,360@0.5". */
  clicks?: readonly (string | { x: number; y: number; at: number; hold?: number })[];
  /** CSS selectors, or words from what a finding calls a thing. */
  ignore?: readonly string[];
  /** Blocks every request beyond the page's origin. */
  offline?: boolean;
  /** The folder to serve a file from. By default its own. */
  root?: string;
  /** Called now and then with an estimate of the fraction done. */
  onProgress?: (done: number, doing: string) => void;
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
const KEY = v.object({ key: v.string("a key's code"), ...TIMING }, "given");
const CLICK = v.object(
  { x: numberBetween(0, WINDOW.width), y: numberBetween(0, WINDOW.height), ...TIMING },
  "given",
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
    `${quote(name)} is no key. Keys are named by KeyboardEvent.code: Space, Enter, ArrowLeft, KeyW, Digit1…`,
  );
}

function fromText(given: unknown, what: RegExp, form: string): unknown {
  if (typeof given !== "string") return given;
  const pattern = new RegExp(`^${what.source}@(?<at>\\d*\\.?\\d+)s?(?:\\+(?<hold>\\d*\\.?\\d+)s?)?$`);
  const parts = pattern.exec(given.replace(/\s/g, ""))?.groups;
  if (!parts) throw new InputError(`${quote(given)} must be written ${form}.`);
  return Object.fromEntries(
    Object.entries(parts).map(([name, text]) => [name, name === "key" ? text : text && Number(text)]),
  );
}

export function settingsFrom(options: AuditOptions): Settings {
  const {
    displays = [30, 144],
    keys = [],
    clicks = [],
    ignore = [],
    ...rest
  } = validate(OPTIONS, options, "The options");
  const presses = [
    ...keys
      .map((each) => fromText(each, /(?<key>\w+)/, "KEY@SECOND or KEY@SECOND+HELD, as in Space@0.5"))
      .map((each) => validate(KEY, each, "A key"))
      .map((each) => ({ ...each, key: codeOf(each.key) })),
    ...clicks
      .map((each) => fromText(each, /(?<x>\d*\.?\d+),(?<y>\d*\.?\d+)/, "X,Y@SECOND, as in 640,360@0.5"))
      .map((each) => validate(CLICK, each, "A click")),
  ];
  const last = Math.max(0, ...presses.map(({ at }) => at));
  const seconds = rest.seconds ?? Math.min(Math.max(5, Math.ceil(last + 2)), MOST_SECONDS);
  if (last >= seconds) throw new InputError(`An input at ${last} s would come after the run's ${seconds} s.`);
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
      'An audit has no screen of its own. Give a rate, such as 144, in place of "screen".',
    );
  return { ...rest, seconds, inputs, ignore, lanes: lanes.length > 0 ? lanes : [{ display: "144" }] };
}
