// A fault in plain words.
import { formatDuration, formatList, toPrintable } from "../../util/text/index.ts";
import { onsetOf } from "../motion/series.ts";
import { type Difference, near, worstOf } from "../motion/suspects.ts";
import type { Surface } from "../page/recording.ts";
import type { Blamed } from "../source/blame.ts";
import { nameOf } from "./names.ts";
import type { AuditFinding } from "./report.ts";

const VERBS: Record<string, string> = {
  position: "moves",
  size: "changes size",
  angle: "rotates",
  opacity: "fades",
  colour: "changes colour",
  picture: "animates",
  number: "counts",
  presence: "appears and disappears",
  births: "spawns",
};

const ADVICE: Record<string, string> = {
  "per-frame-smoothing":
    "A lerp or friction applies the same factor every frame. Use smooth or damp from timestep-lab/time.",
  "per-frame-chance":
    "A random chance is tested once a frame. Scale the probability by dt, as chance from timestep-lab/time does.",
  "dt-twice": "dt is applied twice. Remove one of them, and rescale the speed to match.",
  "impulse-times-dt":
    "A one-off impulse is multiplied by dt. An impulse is applied once, so it must not be scaled by dt.",
  "dropped-remainder":
    "A timer drops its remainder, so each interval is rounded up to whole frames. Subtract the interval from the timer instead of resetting it.",
  rounding: "Its movement is rounded every frame. Keep the fraction, and round only when drawing.",
  "input-per-frame":
    "A press is lost in a frame that runs no fixed step. Buffer it until a step has consumed it, as InputQueue from timestep-lab/time does.",
  unknown: "The audit could not identify the cause.",
};

const isRate = (display: string): boolean => Number.isFinite(Number(display));
const placeOf = ({ run: { lane } }: Difference): string =>
  isRate(lane.display) ? `at ${lane.display} Hz` : `on ${lane.display}`;

/** A speed is quoted only where it is the fault, or where there is none. */
const ratioOf = ({ ratio, grounds }: Difference): number | null =>
  ratio !== undefined && (!grounds || grounds === "rate" || grounds === "steady" || !near(ratio, 1, 0.04))
    ? Number(ratio.toFixed(3))
    : null;

function adviceFor({ fault: [first], cause, shown }: Blamed, verb: string): string {
  if (cause === "unknown" && first.grounds === "hitch")
    return "Game time is lost during the hitch. If you clamp dt on purpose, this is expected and there is nothing to fix.";
  if (cause !== "dt-missing") return ADVICE[cause];
  const smooth =
    shown && first.series.times[3] - first.series.times[1] < 0.04 && first.series.aspect.name !== "births";
  return smooth
    ? `It ${verb} by a fixed amount each frame. Multiply that amount by dt, or use a fixed timestep.`
    : "It is driven by a value that counts frames. Accumulate dt instead, or use a fixed timestep.";
}

export function findingOf(blamed: Blamed, surfaces: readonly Surface[]): AuditFinding {
  const { fault, cause, lines } = blamed;
  const [first] = fault;
  const { kind, aspect } = first.series;
  const worst = worstOf(first);
  const things = new Set(
    fault.filter(({ series }) => series.kind.family === kind.family).map(({ series }) => series.track),
  );
  // The line behind births belongs to whatever makes them.
  const mover = aspect.name === "births" ? undefined : lines[0];
  const what = toPrintable(nameOf(kind, surfaces, mover, things.size > 2 || aspect.name === "births"));
  const verb = VERBS[aspect.name] ?? `changes ${toPrintable(aspect.name)}`;
  const ratio = ratioOf(worst);
  const rest = first.differences.filter((each) => each !== worst && ratioOf(each) !== null);
  const times = (each: Difference): string => `${each.ratio?.toFixed(2)}×`;
  const parted = first.differences.filter(({ grounds }) => grounds);
  const finding =
    ratio !== null
      ? `${what} ${verb} ${times(worst)} as ${aspect.name === "births" ? "often" : "fast"} ${placeOf(worst)} as at 60 Hz${rest.length > 0 ? `, and ${formatList(rest.map((each) => `${times(each)} ${placeOf(each)}`))}` : ""}.`
      : onsetOf(worst.series) === Infinity
        ? `${what} ${verb} from ${formatDuration(onsetOf(first.series))} at 60 Hz, but never ${placeOf(worst)}.`
        : `${what} ${verb} differently ${formatList(parted.map((each) => placeOf(each)))} than at 60 Hz, starting at ${formatDuration(first.partsAt)}.`;
  return {
    what,
    display: worst.run.lane.display,
    ratio,
    ratios: Object.fromEntries(first.differences.map((each) => [each.run.lane.display, ratioOf(each)])),
    at: Number(first.partsAt.toFixed(3)),
    cause,
    finding: toPrintable(finding),
    advice: adviceFor(blamed, verb),
    lines: lines.map(({ file, line, code, own }) => ({ file, line, code, library: !own })),
  };
}
