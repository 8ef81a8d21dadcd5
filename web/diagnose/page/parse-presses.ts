// Reads the inputs that a user gives, as text such as Space@0.5 or as objects.
import * as v from "valibot";
import { listKeys } from "../../util/objects.ts";
import { describePath, numberBetween, validate } from "../../util/schema.ts";
import { formatList, InputError, quote, SettingError } from "../../util/text/index.ts";
import { GAMEPAD_BUTTONS, type GamepadButton, type Press } from "./presses.ts";
import { WINDOW } from "./recording.ts";

export const MAX_SECONDS = 120;
/** A recording may be longer, since only stretches of it are played on every display. */
export const MAX_RECORDING_SECONDS = 600;

export type GivenPresses = Partial<
  Record<"keys" | "clicks" | "moves" | "taps" | "buttons", readonly unknown[]>
>;

const TIMING = {
  at: numberBetween(0, MAX_RECORDING_SECONDS),
  hold: v.optional(numberBetween(0, MAX_RECORDING_SECONDS), 0.1),
};
/** Valibot uses an object's message both for a value that is not an object and for a missing key. */
const describeExpected = ({ expected }: v.ObjectIssue): string =>
  expected === "Object" ? "text or an object" : "set";
const KEY = v.object({ key: v.string("a key's code"), ...TIMING }, describeExpected);
const CLICK = v.object(
  { x: numberBetween(0, WINDOW.width), y: numberBetween(0, WINDOW.height), ...TIMING },
  describeExpected,
);

const ELEMENT = v.object(
  { selector: v.pipe(v.string("a CSS selector"), v.trim()), ...TIMING },
  describeExpected,
);

export const CODES = [
  ...[..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `Key${letter}`),
  ...[..."0123456789"].flatMap((digit) => [`Digit${digit}`, `Numpad${digit}`]),
  ...Array.from({ length: 12 }, (_, i) => `F${i + 1}`),
  ...["Left", "Right", "Up", "Down"].map((direction) => `Arrow${direction}`),
  ...["Shift", "Control", "Alt", "Meta"].flatMap((name) => [`${name}Left`, `${name}Right`]),
  ...["Add", "Subtract", "Multiply", "Divide", "Decimal", "Enter"].map((name) => `Numpad${name}`),
  ..."Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown CapsLock Minus Equal".split(
    " ",
  ),
  ..."Comma Period Slash Backslash Semicolon Quote Backquote BracketLeft BracketRight".split(" "),
];

/** People also write w, 1, left and shift. */
function findKeyCode(name: string): string {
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
  readonly option: keyof GivenPresses;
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
  syntax: "X,Y@SECOND or SELECTOR@SECOND, as in 640,360@0.5 or #play@0.5",
};
const SELECTOR = /(?<selector>.+)/;
const MOVE_FORMAT = { ...CLICK_FORMAT, option: "moves", label: "The mouse move" } as const;
const TAP_FORMAT = { ...CLICK_FORMAT, option: "taps", label: "The tap" } as const;
const BUTTON = v.object({ button: v.string("a button's name"), ...TIMING }, describeExpected);
const BUTTON_FORMAT: InputFormat<v.InferOutput<typeof BUTTON>> = {
  option: "buttons",
  label: "The gamepad press",
  schema: BUTTON,
  pattern: /(?<button>\w+)/,
  syntax: "BUTTON@SECOND or BUTTON@SECOND+HELD, as in A@0.5",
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
  const groups =
    timed.exec(given.replace(pattern === SELECTOR ? /\s(?![^@]*@)/g : /\s/g, ""))?.groups ??
    reject(`must be written ${syntax}.`);
  const fields = Object.entries(groups).map(([name, text]) => [
    name,
    /key|button|selector/.test(name) ? text : text && Number(text),
  ]);
  try {
    return validate(schema, Object.fromEntries(fields), label);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    const [name] = error.path;
    return reject(`is out of range: its ${TEXT_FIELD_NAMES[name] ?? name} ${error.problem}`);
  }
}

/** A point, or an element. A selector cannot start with a digit, so text that does is meant as a point. */
function parsePointer(given: unknown, type: "click" | "move" | "tap", format: typeof CLICK_FORMAT): Press {
  const isElement =
    typeof given === "string" ? /^\s*([#[*:]|\.?[a-z_])/i.test(given) : "selector" in Object(given);
  return isElement
    ? { ...parseInput(given, { ...format, schema: ELEMENT, pattern: SELECTOR }), type }
    : { ...parseInput(given, format), type };
}

function findButton(name: string): GamepadButton {
  const names = listKeys(GAMEPAD_BUTTONS);
  const button = names.find((each) => each.toLowerCase() === name.toLowerCase());
  if (!button)
    throw new InputError(
      `There is no gamepad button named ${quote(name)}. The buttons are ${formatList(names)}.`,
    );
  return button;
}

/** All the inputs, in order of time. */
export function parsePresses(given: GivenPresses): Press[] {
  const parseAll = <Parsed>(format: InputFormat<Parsed>): Parsed[] =>
    (given[format.option] ?? []).map((each) => parseInput(each, format));
  return [
    ...parseAll(KEY_FORMAT).map((each): Press => ({ ...each, type: "key", key: findKeyCode(each.key) })),
    ...(given.moves ?? []).map((each) => parsePointer(each, "move", MOVE_FORMAT)),
    ...(given.clicks ?? []).map((each) => parsePointer(each, "click", CLICK_FORMAT)),
    ...(given.taps ?? []).map((each) => parsePointer(each, "tap", TAP_FORMAT)),
    ...parseAll(BUTTON_FORMAT).map(
      (each): Press => ({ ...each, type: "button", button: findButton(each.button) }),
    ),
  ].sort((a, b) => a.at - b.at);
}
