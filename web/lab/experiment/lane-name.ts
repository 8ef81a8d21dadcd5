import { describeDisplay } from "../displays/index.ts";
import { listed } from "../text/index.ts";
import { type LaneSpec, STRATEGY_KEYS, type Strategy } from "./experiment.ts";

const OWN_WORDS: { [Key in keyof Strategy]: (value: Strategy[Key]) => string } = {
  stepping: String,
  smoothing: String,
  integrator: String,
  stepRate: (rate) => `${rate} steps/s`,
  maxDelta: (limit) => (limit === null ? "no clamp" : `clamp ${limit} s`),
  maxSteps: (limit) => (limit === null ? "no step cap" : `step cap ${limit}`),
  snap: (on) => (on ? "snap" : "no snap"),
  interpolate: (on) => (on ? "interpolated" : "not interpolated"),
};

function ownWords<Key extends keyof Strategy>(key: Key, value: Strategy[Key] | undefined): string[] {
  return value === undefined ? [] : [OWN_WORDS[key](value)];
}

/** A lane's name: its display, and what sets its strategy apart. */
export function describeLane(spec: LaneSpec): string {
  const own = STRATEGY_KEYS.flatMap((key) => ownWords(key, spec[key]));
  const display = spec.frameMs ? spec.display : describeDisplay(spec.display);
  return own.length > 0 ? `${display} (${listed(own)})` : display;
}
