import { LIMITS } from "../util/limits.ts";
import { InputError, quote } from "../util/text/index.ts";

/** A simulated display, as parsed from text such as `60,jitter=2,hitch=1000@2`. */
export interface DisplaySpec {
  rate: number;
  jitterMs: number;
  timerMs: number;
  /** What one step is modelled to cost. */
  costMs: number;
  hitches: { ms: number; second: number }[];
  switches: { rate: number; second: number }[];
}

/** The display that stands for the real screen. Away from a page it runs at 60 Hz. */
export const SCREEN = "screen";

const GRAMMAR = "RATE[,jitter=MS][,hitch=MS@SECOND][,timer=MS][,switch=RATE@SECOND][,cost=MS]";

export function parseDisplay(text: string): DisplaySpec {
  function fail(cause: string): never {
    throw new InputError(`In the display ${quote(text)}, ${cause}. A display is ${GRAMMAR}.`);
  }
  function number(name: string, digits: string, least: number, most: number): number {
    const value = /^\s*(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(digits) ? Number(digits) : NaN;
    if (!(value >= least && value <= most))
      fail(`${name} must be a number from ${least} to ${most}, not ${quote(digits)}`);
    return value;
  }
  function timed(name: string, value: string): [string, number] {
    const parts = value.split("@");
    if (parts.length !== 2) fail(`${name} needs one @SECOND`);
    return [parts[0], number(`the second of ${name}`, parts[1], 0, LIMITS.seconds)];
  }
  const rate = (digits: string): number => number("the rate", digits, LIMITS.minRate, LIMITS.maxRate);

  const [first, ...faults] = text.split(",");
  const spec: DisplaySpec = {
    rate: text === SCREEN ? 60 : rate(first.replace(/\s*(hz|fps)\s*$/i, "")),
    jitterMs: 0,
    timerMs: 0,
    costMs: 0,
    hitches: [],
    switches: [],
  };
  for (const fault of faults) {
    const [key, ...rest] = fault.split("=");
    const name = key.trim().toLowerCase();
    const value = rest.join("=");
    if (name === "jitter" || name === "timer" || name === "cost") {
      spec[`${name}Ms`] = number(name, value, 0, 1000);
    } else if (name === "hitch") {
      const [ms, second] = timed(name, value);
      spec.hitches.push({ ms: number(name, ms, 0, LIMITS.maxFrameMs), second });
    } else if (name === "switch") {
      const [newRate, second] = timed(name, value);
      spec.switches.push({ rate: rate(newRate), second });
    } else {
      fail(`${quote(key)} is not one of jitter, hitch, timer, switch, cost`);
    }
  }
  for (const events of [spec.hitches, spec.switches]) events.sort((a, b) => a.second - b.second);
  return spec;
}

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

/** The display in words, such as "60 fps, uneven". */
export function describeDisplay(text: string): string {
  if (text === SCREEN) return "This screen";
  const spec = parseDisplay(text);
  return [
    `${[spec.rate, ...spec.switches.map(({ rate }) => rate)].join(" → ")} fps`,
    spec.jitterMs > 0 && "uneven",
    spec.hitches.length > 0 && "hitching",
    spec.timerMs > 0 && `${spec.timerMs} ms timer`,
    spec.costMs > 0 && `${spec.costMs} ms a step`,
  ]
    .filter(Boolean)
    .join(", ");
}
