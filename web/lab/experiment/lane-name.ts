import { describeDisplay } from "../../displays/index.ts";
import { ENGINES } from "../../engines/index.ts";
import { omit } from "../../util/objects.ts";
import { formatList } from "../../util/text/index.ts";
import { CLOCK_KEYS, type Experiment, type LaneSpec, STRATEGY_KEYS, type Strategy } from "./experiment.ts";

type Own = Required<Strategy>;

const OWN_WORDS: { [Key in keyof Own]: (value: Own[Key]) => string } = {
  engine: (name) => (name ? ENGINES[name].title : "our Clock"),
  stepping: String,
  smoothing: String,
  integrator: String,
  stepRate: (rate) => `${rate} steps/s`,
  maxDelta: (limit) => (limit === null ? "no clamp" : `clamp ${limit} s`),
  maxSteps: (limit) => (limit === null ? "no step cap" : `step cap ${limit}`),
  snap: (on) => (on ? "snap" : "no snap"),
  interpolate: (on) => (on ? "interpolated" : "not interpolated"),
};

function ownWords<Key extends keyof Own>(key: Key, value: Own[Key] | undefined): string[] {
  return value === undefined ? [] : [OWN_WORDS[key](value)];
}

/** A lane's name: its display, and what sets its strategy apart. */
export function describeLane(spec: LaneSpec): string {
  const inForce: Partial<Strategy> = spec.engine ? omit(spec, ["engine", ...CLOCK_KEYS]) : spec;
  const own = STRATEGY_KEYS.flatMap((key) => ownWords(key, inForce[key]));
  const display = spec.frameMs ? spec.display : describeDisplay(spec.display);
  const name = spec.engine ? `${ENGINES[spec.engine].title} on ${display}` : display;
  return own.length > 0 ? `${name} (${formatList(own)})` : name;
}

/** How an experiment's lanes step, unless they say otherwise. */
export function describeStepping({
  engine,
  stepping,
  stepRate,
  displays,
}: Pick<Experiment, "engine" | "stepping" | "stepRate" | "displays">): string {
  if (displays.every((lane) => lane.engine)) return "each engine's own loop";
  const shared = displays.every(
    (lane) => lane.engine === undefined && CLOCK_KEYS.every((key) => lane[key] === undefined),
  );
  if (engine) return `${ENGINES[engine].title}'s loop${shared ? "" : " where a lane has none of its own"}`;
  return stepping === "fixed" ? `fixed steps at ${stepRate} Hz` : `${stepping} steps`;
}
