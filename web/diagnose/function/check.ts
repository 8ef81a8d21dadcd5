import type { Verdict } from "../../lab/comparison/index.ts";
import {
  formatDuration,
  formatInteger,
  formatList,
  formatNumber,
  formatPercent,
  InputError,
  toPrintable,
} from "../../util/text/index.ts";
import { adviceOn, type Diagnosis } from "./advice/index.ts";
import { causesOf, idleByUnits, inputPerFrame } from "./causes/index.ts";
import { compare, differencesFromItself, type Gap } from "./runs/compare.ts";
import { Evidence, tentatively } from "./runs/evidence.ts";
import { type CheckOptions, setUp } from "./runs/setup.ts";
import { withSurroundings } from "./runs/surroundings.ts";
import type { Setup } from "./runs/trial.ts";
import type { Subject } from "./subject.ts";
import { type Excuse, judge } from "./verdict/judge.ts";

/**
 * The result of `checkFrameRate`. A field is one value in the state, such as `camera.x`.
 *
 * @example
 * const report = checkFrameRate({ init: () => ({ x: 0 }), update: (state) => ({ x: state.x + 2 }) });
 * report.verdict; // "dependent"
 * report.field; // "x"
 */
export interface CheckReport {
  /**
   * - `identical`: every field is exactly the same on every display.
   * - `close`: fields differ within the tolerance, or only by a frame's timing or by chance.
   * - `dependent`: a field depends on the frame rate.
   * - `unstable`: a field blows up, or two runs on the same display differ.
   */
  verdict: Verdict;
  /** The largest difference in `field` between displays, as a fraction of the range that it covers in the run. */
  spread: number;
  /** The path of the field that differs most, such as `bullets[3].x`. */
  field: string;
  /** The game time at which it differs most, in seconds. */
  at: number;
  /** Its value at that time on each display. For a boolean, a string or a missing value, read `text`. */
  values: { display: string; value: number; text?: string }[];
  /** The result in one sentence. */
  finding: string;
  /** Every independent cause, worst first. If nothing is wrong, there is one, of kind `none`. */
  diagnoses: Diagnosis[];
  /** The first of `diagnoses`. */
  diagnosis: Diagnosis;
  /** Fields that were not compared, differences that are harmless, and any warnings that the code printed. */
  notes: string[];
  /** The whole report as text, as the `check` command prints it. */
  message: string;
}

interface Outcome {
  verdict: Verdict;
  gap: Gap;
  finding: string;
  diagnoses: Diagnosis[];
  notes?: string[];
}

function namesOf(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  return formatList(
    distinct.length > 6 ? [...distinct.slice(0, 5), `${formatInteger(distinct.length - 5)} more`] : distinct,
  );
}

const EXCUSES: Record<Excuse, (names: string, gap: Gap) => string> = {
  timing: (names) =>
    `The displays differ in ${names} only by timing: about one frame, which does not build up.`,
  chance: (names, { seeds }) =>
    `Randomness affects ${names}, so ${seeds} samples were compared on each display. Their distributions agree.`,
  noise: (names) =>
    `Not compared: ${names} (a new random value every frame, like the state of a random number generator).`,
};

function describeGap({ field, spread, at, seeds, measure, broken }: Gap): string {
  if (broken) return `${field.name} is not a finite number at ${formatDuration(at)}.`;
  if (measure)
    return `${field.name} differs most between displays: over ${seeds} random samples, its ${measure} differs by ${formatPercent(spread)} of its range at ${formatDuration(at)}.`;
  return field.isLabel
    ? `${field.name} differs between displays at ${formatDuration(at)}.`
    : `${field.name} differs most between displays: by ${formatPercent(spread)} of its range at ${formatDuration(at)}.`;
}

function passed(
  setup: Setup,
  gaps: readonly Gap[],
  excused: ReadonlyMap<Gap, Excuse>,
): Omit<Outcome, "notes"> {
  const verdict = gaps[0].spread === 0 ? "identical" : "close";
  // Which field rounds worst is of no interest, so the one that moves furthest is shown.
  const exact = gaps[0].spread < 1e-9;
  const gap = exact ? gaps.reduce((a, b) => (b.moves && (!a.moves || b.scale > a.scale) ? b : a)) : gaps[0];
  const units = tentatively(() => idleByUnits(new Evidence(setup, gaps.slice(0, 50))));
  const still = !gaps.some(({ moves }) => moves);
  const hint =
    setup.subject.input && setup.inputs.length === 0
      ? "Pass inputs to trigger the update, and make sure that it changes the state or returns the next one."
      : "update(state, dt) must change the state or return the next one.";
  const message = still
    ? `The state did not change in ${formatDuration(setup.seconds)}, so the update was not really tested. ${hint}`
    : "The update is frame-rate independent on these displays.";
  const finding = still
    ? "Nothing moved."
    : exact
      ? `Every display gives the same values${verdict === "close" ? ", apart from rounding error" : ""}.`
      : excused.size > 0
        ? "The displays differ, but only in ways that are expected of correct code."
        : describeGap(gap);
  return {
    verdict,
    gap,
    finding,
    diagnoses: units ? adviceOn(new Evidence(setup, []), [units], []) : [{ kind: "none", message }],
  };
}

/** A press that can be lost may reach every display by luck. A frame or two later it does not. */
function withLessLuck(setup: Setup, gaps: readonly Gap[]): Outcome | undefined {
  const evidence = new Evidence(setup, gaps.filter(({ moves }) => moves).slice(0, 20));
  if (!evidence.gaps.some((gap) => tentatively(() => inputPerFrame(evidence, gap)))) return undefined;
  for (const ms of [4, 7, 11, 14]) {
    const inputs = setup.inputs.map(([time, event]) => [time + ms / 1000, event] as const);
    const outcome = examine({ ...setup, inputs }, false);
    const note = `The inputs were delayed by ${ms} ms to expose this. At their original times, every display happens to receive them.`;
    if (outcome.diagnoses[0].kind === "input-per-frame")
      return { ...outcome, notes: [note, ...(outcome.notes ?? [])] };
  }
  return undefined;
}

function examine(setup: Setup, mayMoveInputs = true): Outcome {
  const comparison = compare(setup);
  const warnings = [...(setup.seen.warnings ?? [])]
    .slice(0, 3)
    .map((text) => `The code printed a warning: ${text}`);
  // From here on the frames are odd on purpose, and what it says of them is not the user's concern.
  setup.seen.warnings = undefined;
  const unrepeatable = differencesFromItself(setup, comparison);
  // Such as an ID. Were it a number, it might be the game's own.
  const ids = new Set(
    [...unrepeatable.keys()].flatMap(
      (field) => (field.inText ? field.parent : field.kind === "text" ? field : undefined)?.pattern ?? [],
    ),
  );
  const gaps = comparison.gaps.filter(
    ({ field }) => ids.size === 0 || !ids.has((field.inText && field.parent ? field.parent : field).pattern),
  );
  if (gaps.every(({ field, moves }) => field.kind !== "number" && !moves))
    throw new InputError(
      `There are no numbers to compare, and nothing else changes. ${setup.subject.read ? "What read() returns" : "The state that init() returns"} must include the values that update() changes.`,
    );
  const leftOut = [
    ...[...setup.fields.leftOut].slice(0, 1000).map(([field, why]) => `${field.pattern} (${why})`),
    ...[...ids].map((pattern) => `${pattern} (a string that differs in every run, such as an ID)`),
  ];
  const notes = [...(leftOut.length > 0 ? [`Not compared: ${namesOf(leftOut)}.`] : []), ...warnings];

  const odd = gaps.find(({ field }) => unrepeatable.has(field));
  if (odd) {
    const message = `The code is nondeterministic: two runs on the same display disagree on ${odd.field.name} at ${formatDuration(unrepeatable.get(odd.field) ?? 0)}, so displays cannot be compared. Make sure that init() resets all state. The checker controls Math.random, Date.now and performance.now, but not new Date() or crypto. If the value is only an ID, exclude it with read().`;
    return {
      verdict: "unstable",
      gap: odd,
      finding: "Two runs on the same display give different results.",
      diagnoses: [{ kind: "nondeterministic", message }],
      notes,
    };
  }

  const { faults, excused, evidence } = judge(setup, { gaps, draws: comparison.draws });
  for (const [excuse, describe] of Object.entries(EXCUSES)) {
    const these = [...excused].flatMap(([gap, its]) => (its === excuse ? gap : []));
    if (these.length > 0 && (faults.length === 0 || excuse === "noise"))
      notes.unshift(describe(namesOf(these.map(({ field }) => field.pattern)), these[0]));
  }
  if (faults.length === 0)
    return (mayMoveInputs && withLessLuck(setup, gaps)) || { ...passed(setup, gaps, excused), notes };
  const { unstable, findings } = causesOf(evidence, faults);
  const diagnoses = adviceOn(evidence, findings, faults);
  return {
    verdict: unstable ? "unstable" : "dependent",
    gap: faults[0],
    finding: describeGap(faults[0]),
    diagnoses,
    notes,
  };
}

export function reportOn(setup: Setup): CheckReport {
  const { verdict, gap, finding, diagnoses, notes = [] } = examine(setup);
  const { field, spread, at, measure } = gap;
  const shown = gap.values.map((value) =>
    measure ? formatNumber(value ?? NaN) : setup.fields.show(field, value),
  );
  const values = setup.displays.map(({ name }, i) => ({
    display: name,
    value: gap.values[i] ?? NaN,
    ...((field.isLabel || gap.values[i] === undefined) && { text: shown[i] }),
  }));
  const rows =
    finding.startsWith(`${field.name} `) && spread > 0
      ? values.map(({ display }, i) => `  on ${Number(display) ? `${display} fps` : display}: ${shown[i]}`)
      : [];
  const causes = diagnoses.map(({ message }, i) => (diagnoses.length > 1 ? `${i + 1}. ${message}` : message));
  const headline =
    finding === "Nothing moved."
      ? `Nothing moved, so the verdict "${verdict}" proves nothing.`
      : `${verdict}: ${finding}`;
  // Names and strings are the user's, and may hold what would drive a terminal.
  const message = [headline, ...rows, ...causes, ...notes.map((note) => `Note: ${note}`)]
    .join("\n")
    .split("\n")
    .map(toPrintable)
    .join("\n");
  return {
    verdict,
    spread,
    field: field.name,
    at,
    values,
    finding,
    diagnoses,
    diagnosis: diagnoses[0],
    notes,
    message,
  };
}

/**
 * Runs an update function at several frame rates, and compares its state throughout the run. If the runs
 * diverge, it finds the cause and suggests a fix. It is synchronous, and gives the same report on any machine.
 *
 * It throws a `RangeError` if an option is invalid, or if the subject's own code throws.
 *
 * @example
 * const report = checkFrameRate({
 *   init: () => ({ x: 0 }),
 *   update(camera, dt) {
 *     camera.x += (100 - camera.x) * 0.1;
 *   },
 * });
 * report.verdict; // "dependent"
 * report.diagnosis.code; // "camera.x = smooth(camera.x, 100, 0.11, dt);"
 */
export function checkFrameRate<State, Event = unknown>(
  subject: Subject<State, Event>,
  options: CheckOptions<Event> = {},
): CheckReport {
  return withSurroundings(() => reportOn(setUp(subject as Subject, options)));
}
