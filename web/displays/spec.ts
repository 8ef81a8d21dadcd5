// The text that describes a simulated display, such as `60,jitter=2,hitch=1000@2`.
import { LIMITS } from "../util/limits.ts";
import { formatList, formatRange, InputError, quote, SettingError } from "../util/text/index.ts";

/** A display as it is stored: either text that `parseDisplay` reads, or a capture with its name. */
export interface DisplayChoice {
  /** A simulated display such as `60,jitter=2`, or `screen`, or the name of the capture in `frameMs`. */
  display: string;
  /** A capture's frame times, in milliseconds. */
  frameMs?: number[];
}

export interface DisplaySpec {
  /** Frames a second. */
  rate: number;
  /** Each frame comes up to this much early or late. */
  jitterMs: number;
  /** The resolution of the game's timer. 0 is exact. */
  timerMs: number;
  /** The time that one step is modelled to take. */
  costMs: number;
  /** The frame that starts at `second` is `ms` longer. */
  hitches: { ms: number; second: number }[];
  /** The refresh rate changes at `second`. */
  switches: { rate: number; second: number }[];
}

/** The name of the display that stands for the real screen. */
export const SCREEN = "screen";
/** The rate that the real screen is assumed to have where there is none, as in the terminal. */
const ASSUMED_SCREEN_RATE = 60;
/** For jitter, timer and cost. One second is already a whole frame at the lowest rate. */
const MAX_OPTION_MS = 1000;

const GRAMMAR = "RATE[,jitter=MS][,hitch=MS@SECOND][,timer=MS][,switch=RATE@SECOND][,cost=MS]";
const NUMBER = /^\s*-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

export function parseDisplay(text: string): DisplaySpec {
  const context = `In the display ${quote(text)},`;
  function throwSyntaxError(cause: string): never {
    throw new InputError(`${context} ${cause}. A display is written ${GRAMMAR}.`);
  }
  function readNumber(name: string, digits: string, min: number, max: number): number {
    const expected = `must be a number ${formatRange(min, max)}`;
    if (!NUMBER.test(digits)) throwSyntaxError(`${name} ${expected}, not ${quote(digits)}`);
    const value = Number(digits);
    if (value < min || value > max)
      throw new SettingError(["display"], `${context} ${name}`, `${expected}, not ${value}.`);
    return value;
  }
  function readRate(digits: string): number {
    return readNumber("the rate", digits, LIMITS.minRate, LIMITS.maxRate);
  }
  function splitAtTime(name: string, value: string): { digits: string; second: number } {
    const pieces = value.split("@");
    if (pieces.length !== 2) throwSyntaxError(`${name} needs one @SECOND`);
    return { digits: pieces[0], second: readNumber(`the time of the ${name}`, pieces[1], 0, LIMITS.seconds) };
  }

  const [rate, ...options] = text.split(",");
  const spec: DisplaySpec = {
    rate: text === SCREEN ? ASSUMED_SCREEN_RATE : readRate(rate.replace(/\s*(hz|fps)\s*$/i, "")),
    jitterMs: 0,
    timerMs: 0,
    costMs: 0,
    hitches: [],
    switches: [],
  };
  for (const option of options) {
    const [key, ...rest] = option.split("=");
    const name = key.trim().toLowerCase();
    const value = rest.join("=");
    if (name === "jitter" || name === "timer" || name === "cost") {
      spec[`${name}Ms`] = readNumber(name, value, 0, MAX_OPTION_MS);
    } else if (name === "hitch") {
      const { digits, second } = splitAtTime(name, value);
      spec.hitches.push({ ms: readNumber(name, digits, 0, LIMITS.maxFrameMs), second });
    } else if (name === "switch") {
      const { digits, second } = splitAtTime(name, value);
      spec.switches.push({ rate: readRate(digits), second });
    } else {
      throwSyntaxError(`${quote(key)} is not one of jitter, hitch, timer, switch, cost`);
    }
  }
  for (const events of [spec.hitches, spec.switches]) events.sort((a, b) => a.second - b.second);
  return spec;
}

/** The inverse of `parseDisplay`. */
export function formatDisplay(spec: DisplaySpec): string {
  return [
    String(spec.rate),
    spec.jitterMs !== 0 && `jitter=${spec.jitterMs}`,
    ...spec.hitches.map(({ ms, second }) => `hitch=${ms}@${second}`),
    spec.timerMs !== 0 && `timer=${spec.timerMs}`,
    ...spec.switches.map(({ rate, second }) => `switch=${rate}@${second}`),
    spec.costMs !== 0 && `cost=${spec.costMs}`,
  ]
    .filter(Boolean)
    .join(",");
}

/** The display in words, such as "60 fps with jitter". */
export function describeDisplay(text: string): string {
  if (text === SCREEN) return "This screen";
  const { rate, switches, jitterMs, hitches, timerMs, costMs } = parseDisplay(text);
  const rates = `${[rate, ...switches.map((change) => change.rate)].join(" → ")} fps`;
  const features = [
    jitterMs > 0 && "jitter",
    hitches.length === 1 && "a hitch",
    hitches.length > 1 && "hitches",
    timerMs > 0 && `a ${timerMs} ms timer`,
    costMs > 0 && `steps that cost ${costMs} ms`,
  ].filter((feature) => feature !== false);
  return features.length > 0 ? `${rates} with ${formatList(features)}` : rates;
}
