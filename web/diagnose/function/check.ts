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

export interface CheckReport {
  verdict: Verdict;
  /** The widest gap between displays in `field`, as a share of the range that it covers. */
  spread: number;
  /** The worst field, when it is worst (in seconds), and its value then on each display. A boolean or a string has `text` too. */
  field: string;
  at: number;
  values: { display: string; value: number; text?: string }[];
  /** Those in a sentence. */
  finding: string;
  /** Every independent cause, worst first, and the first of them. */
  diagnoses: Diagnosis[];
  diagnosis: Diagnosis;
  /** What was left out, what differs for an innocent reason, and any warning that the subject printed. */
  notes: string[];
  /** All of it, in a few lines. */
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
    `In ${names} the displays differ only in timing, by about a frame, and that does not grow.`,
  chance: (names, { seeds }) =>
    `Chance decides ${names}, so ${seeds} samples on each display were compared, and their distributions agree.`,
  noise: (names) =>
    `Left out: ${names}, which is drawn afresh each frame, like the seed of a random generator.`,
};

function describeGap({ field, spread, at, seeds, measure, broken }: Gap): string {
  if (broken) return `${field.name} has no finite value at ${formatDuration(at)}.`;
  if (measure)
    return `${field.name} differs most: over ${seeds} samples, its ${measure} is ${formatPercent(spread)} of its range apart at ${formatDuration(at)}.`;
  return field.isLabel
    ? `${field.name} differs at ${formatDuration(at)}.`
    : `${field.name} differs most, by ${formatPercent(spread)} of its range at ${formatDuration(at)}.`;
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
      ? "Give it inputs, or have it"
      : "update(state, dt) should";
  const message = still
    ? `No number ever changed, nor anything else, so this shows little. ${hint} change the state or return the next one.`
    : "The update is frame-rate independent on these displays.";
  const finding = still
    ? "Nothing moved."
    : exact
      ? `Every display gives the same values${verdict === "close" ? ", but for rounding" : ""}.`
      : excused.size > 0
        ? "The displays differ, but not by any fault of the update."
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
    const note = `The inputs were given ${ms} ms later than asked. At their own times they happen to reach every display.`;
    if (outcome.diagnoses[0].kind === "input-per-frame")
      return { ...outcome, notes: [note, ...(outcome.notes ?? [])] };
  }
  return undefined;
}

function examine(setup: Setup, mayMoveInputs = true): Outcome {
  const comparison = compare(setup);
  const warnings = [...(setup.seen.warnings ?? [])].slice(0, 3).map((text) => `It warned: ${text}`);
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
      `There are no numbers to compare, and nothing else changes. ${setup.subject.read ? "read()" : "The state that init() returns"} must hold what the update changes.`,
    );
  const leftOut = [
    ...[...setup.fields.leftOut].slice(0, 1000).map(([field, why]) => `${field.pattern} (${why})`),
    ...[...ids].map((pattern) => `${pattern} (a string that is new in every run)`),
  ];
  const notes = [...(leftOut.length > 0 ? [`Left out: ${namesOf(leftOut)}.`] : []), ...warnings];

  const odd = gaps.find(({ field }) => unrepeatable.has(field));
  if (odd) {
    const message = `The subject is nondeterministic: ${odd.field.name} differs from itself on the same display by ${formatDuration(unrepeatable.get(odd.field) ?? 0)}, so displays cannot be compared. Have init() make everything afresh. Math.random, Date.now and performance.now are looked after, but new Date() and crypto are not. If it is only an ID, leave it out with read().`;
    return {
      verdict: "unstable",
      gap: odd,
      finding: "It differs from itself.",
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
      ? values.map(({ display }, i) => `  on ${display}: ${shown[i]}`)
      : [];
  const causes = diagnoses.map(({ message }, i) => (diagnoses.length > 1 ? `${i + 1}. ${message}` : message));
  const headline =
    finding === "Nothing moved."
      ? `Nothing moved, so it is ${verdict} only for that.`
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

/** Runs an update function on several displays and compares them through the whole run. Where they differ, it finds out why. */
export function checkFrameRate<State, Event = unknown>(
  subject: Subject<State, Event>,
  options: CheckOptions<Event> = {},
): CheckReport {
  return withSurroundings(() => reportOn(setUp(subject as Subject, options)));
}
