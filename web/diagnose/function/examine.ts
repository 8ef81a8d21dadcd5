// One comparison of a subject on every display, taken as far as its causes and their fixes.
import { formatDuration, formatPercent, InputError } from "../../util/text/index.ts";
import { formatShortList } from "../core/verdict.ts";
import type { Diagnosis } from "../report/check-report.ts";
import { diagnoseFaults } from "./advice/index.ts";
import { classifySpreads, type HarmlessReason } from "./judge/classify.ts";
import { findRootCauses } from "./judge/root-causes.ts";
import { compareFields, type FieldSpread, findUnrepeatableFields } from "./runs/compare.ts";
import type { Field } from "./runs/fields.ts";
import type { Setup } from "./runs/subject-run.ts";

export interface Outcome {
  readonly setup: Setup;
  /** Every field that was compared, worst first. */
  readonly spreads: readonly FieldSpread[];
  /** The field that the report shows. */
  readonly shown: FieldSpread;
  readonly finding: string;
  /** It is empty if there is no fault. */
  readonly diagnoses: readonly Diagnosis[];
  readonly isUnstable?: boolean;
  readonly notes: readonly string[];
}

/** A smaller spread is the rounding error of f64. */
const ROUNDING_SPREAD = 1e-9;
const MAX_WARNINGS = 3;
/** Naming a field is slow, and a list of thousands of functions has only one pattern. */
const MAX_SKIPPED_FIELDS = 1000;

const HARMLESS_NOTES: Record<HarmlessReason, (names: string, first: FieldSpread) => string> = {
  timing: (names) =>
    `The displays differ in ${names} only by timing: about one frame, which does not build up.`,
  chance: (names, { sampleCount }) =>
    `Randomness affects ${names}, so ${sampleCount} samples were compared on each display. Their distributions agree.`,
  trail: (names) =>
    `Not compared: ${names} (a trail that covers the same time on every display, with a point for each frame).`,
  noise: (names) =>
    `Not compared: ${names} (a new random value every frame, like the state of a random number generator).`,
};

function describeSpread({ field, spread, at, sampleCount, statistic, isBroken }: FieldSpread): string {
  const when = `at ${formatDuration(at)}`;
  if (isBroken) return `${field.name} is not a finite number ${when}.`;
  if (statistic)
    return `${field.name} differs most between displays: over ${sampleCount} random samples, its ${statistic} differs by ${formatPercent(spread)} of its range ${when}.`;
  if (field.isCategory) return `${field.name} differs between displays ${when}.`;
  return `${field.name} differs most between displays: by ${formatPercent(spread)} of its range ${when}.`;
}

function describePass(
  spreads: readonly FieldSpread[],
  hasHarmless: boolean,
): Pick<Outcome, "shown" | "finding"> {
  const [worst] = spreads;
  if (worst.spread >= ROUNDING_SPREAD)
    return {
      shown: worst,
      finding: hasHarmless
        ? "The displays differ, but only in ways that are expected of correct code."
        : describeSpread(worst),
    };
  // Which field rounds worst is of no interest, so the one that moves furthest is shown.
  const shown = spreads.reduce((a, b) => (b.moves && (!a.moves || b.range > a.range) ? b : a));
  return {
    shown,
    finding: `Every display gives the same values${worst.spread > 0 ? ", apart from rounding error" : ""}.`,
  };
}

/** The string that a field is, or is a number in. */
function getText(field: Field): Field | undefined {
  if (field.isInText) return field.parent;
  return field.kind === "text" ? field : undefined;
}

function describeNondeterminism(field: Field, time: number): Diagnosis {
  const message = `The code is nondeterministic: two runs on the same display disagree on ${field.name} at ${formatDuration(time)}, so displays cannot be compared. Make sure that init() resets all state. The checker controls Math.random, Date and performance.now, but not crypto. If the value is only an ID, exclude it with read().`;
  return { kind: "nondeterministic", message };
}

function nameState({ subject, signature }: Setup): string {
  if (subject.read) return "What read() returns";
  return signature.state ? "The state that init() returns" : "The code's top-level variables";
}

/** Only the fields that pass `isConcerned` can be faults. */
export function examine(setup: Setup, isConcerned: (field: Field) => boolean = () => true): Outcome {
  const comparison = compareFields(setup);
  const warnings = [...(setup.seen.warnings ?? [])]
    .slice(0, MAX_WARNINGS)
    .map((text) => `The code printed a warning: ${text}`);
  // From here on the frames are odd on purpose, and what the code says about them does not concern the user.
  setup.seen.warnings = undefined;
  const unrepeatable = findUnrepeatableFields(setup, comparison);
  // A string that differs in every run is an ID. A number that does could be the game's own.
  const ids = new Set([...unrepeatable.keys()].flatMap((field) => getText(field)?.pattern ?? []));
  const spreads = comparison.spreads.filter(
    ({ field }) => ids.size === 0 || !ids.has(getText(field)?.pattern ?? ""),
  );
  if (spreads.every(({ field, moves }) => field.kind !== "number" && !moves))
    throw new InputError(
      `There are no numbers to compare, and nothing else changes. ${nameState(setup)} must include the values that update() changes.`,
    );
  const skipped = [
    ...[...setup.fields.skipped]
      .slice(0, MAX_SKIPPED_FIELDS)
      .map(([field, reason]) => `${field.pattern} (${reason})`),
    ...[...ids].map((pattern) => `${pattern} (a string that differs in every run, such as an ID)`),
  ];
  const notes = [...(skipped.length > 0 ? [`Not compared: ${formatShortList(skipped)}.`] : []), ...warnings];

  const erratic = spreads.find(({ field }) => unrepeatable.has(field));
  if (erratic) {
    const diagnoses = [describeNondeterminism(erratic.field, unrepeatable.get(erratic.field) ?? 0)];
    return {
      setup,
      spreads,
      shown: erratic,
      finding: "Two runs on the same display give different results.",
      diagnoses,
      isUnstable: true,
      notes,
    };
  }

  const {
    faults: faulty,
    harmless,
    experiments,
  } = classifySpreads(setup, {
    spreads: spreads.filter(({ field }) => isConcerned(field)),
    draws: comparison.draws,
  });
  for (const [reason, describe] of Object.entries(HARMLESS_NOTES)) {
    const these = [...harmless].flatMap(([spread, its]) => (its === reason ? spread : []));
    if (these.length > 0 && (faulty.length === 0 || reason === "noise"))
      notes.unshift(describe(formatShortList(these.map(({ field }) => field.pattern)), these[0]));
  }
  if (faulty.length === 0)
    return { setup, spreads, ...describePass(spreads, harmless.size > 0), diagnoses: [], notes };
  const { isUnstable, faults } = findRootCauses(experiments, faulty);
  return {
    setup,
    spreads,
    shown: faulty[0],
    finding: describeSpread(faulty[0]),
    diagnoses: diagnoseFaults(experiments, faults, faulty),
    isUnstable,
    notes,
  };
}
