import { describeDisplay } from "../../displays/index.ts";
import { ENGINES } from "../../engines/index.ts";
import { omit } from "../../util/objects.ts";
import { formatList } from "../../util/text/index.ts";
import { CLOCK_KEYS, type Experiment, type LaneSpec, STRATEGY_KEYS, type Strategy } from "./experiment.ts";

/** What the loop is called when a lane uses `Clock` and not an engine's loop. */
export const BUILT_IN_LOOP = "built-in Clock";

type FullStrategy = Required<Strategy>;

const OVERRIDE_FORMATS: { [Key in keyof FullStrategy]: (value: FullStrategy[Key]) => string } = {
  engine: (name) => (name ? ENGINES[name].title : BUILT_IN_LOOP),
  stepping: String,
  smoothing: String,
  integrator: String,
  stepRate: (rate) => `${rate} steps/s`,
  maxDelta: (limit) => (limit === null ? "no clamp" : `clamp ${limit} s`),
  maxSteps: (limit) => (limit === null ? "no step cap" : `step cap ${limit}`),
  snap: (on) => (on ? "snap" : "no snap"),
  interpolate: (on) => (on ? "interpolated" : "not interpolated"),
};

function describeOverride<Key extends keyof FullStrategy>(
  key: Key,
  value: FullStrategy[Key] | undefined,
): string[] {
  return value === undefined ? [] : [OVERRIDE_FORMATS[key](value)];
}

/** A lane's name: its display and any settings of its own, such as "30 fps (rk4)" or "Unity on 60 fps". */
export function describeLane(spec: LaneSpec): string {
  // An engine ignores the options of `Clock`, and is named in front of the display.
  const effective: Partial<Strategy> = spec.engine ? omit(spec, ["engine", ...CLOCK_KEYS]) : spec;
  const overrides = STRATEGY_KEYS.flatMap((key) => describeOverride(key, effective[key]));
  const display = spec.frameMs ? spec.display : describeDisplay(spec.display);
  const name = spec.engine ? `${ENGINES[spec.engine].title} on ${display}` : display;
  return overrides.length > 0 ? `${name} (${formatList(overrides)})` : name;
}

/** A lane's name, with its number if another lane has the same one. */
export function nameLane(displays: readonly LaneSpec[], index: number): string {
  const names = displays.map(describeLane);
  const isShared = names.some((name, other) => other !== index && name === names[index]);
  return isShared ? `${names[index]} (lane ${index + 1})` : names[index];
}

/** The stepping that an experiment's lanes share, such as "fixed steps at 60 Hz". */
export function describeStepping({
  engine,
  stepping,
  stepRate,
  displays,
}: Pick<Experiment, "engine" | "stepping" | "stepRate" | "displays">): string {
  if (displays.every((lane) => lane.engine)) return "each engine's own loop";
  if (!engine) return stepping === "fixed" ? `fixed steps at ${stepRate} Hz` : `${stepping} steps`;
  const isOverridden = displays.some(
    (lane) => lane.engine !== undefined || CLOCK_KEYS.some((key) => lane[key] !== undefined),
  );
  return `${ENGINES[engine].title}'s loop${isOverridden ? " where a lane has none of its own" : ""}`;
}
