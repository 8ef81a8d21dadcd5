import * as v from "valibot";
import type { Verdict } from "../comparison/index.ts";
import { type Display, displayFor } from "../displays/index.ts";
import { type LaneSpec, parseExperiment } from "../experiment/index.ts";
import { between, check, keyed } from "../schema.ts";
import { duration, InputError, percent } from "../text/index.ts";
import { type Diagnosis, diagnoseDependence, diagnoseInstability, type Evidence } from "./diagnose.ts";
import { type Reading, type Subject, Trial } from "./subject.ts";

export interface CheckOptions {
  /** Default 2. */
  seconds?: number;
  /** Two to eight. By default a slow, a usual, a fast and an uneven one. */
  displays?: (string | number | Pick<LaneSpec, "display" | "frameMs">)[];
  /** The largest spread that is `close`. Default 0.01. */
  tolerance?: number;
  /** Pass dt and time in milliseconds, as Phaser and Matter.js do. */
  milliseconds?: boolean;
}

export interface CheckReport {
  verdict: Verdict;
  /** The widest gap between displays in any field, as a share of the range that the field covers. */
  spread: number;
  /** The field that diverges most, when (in seconds), and its value then on each display. */
  field: string;
  at: number;
  values: { display: string; value: number }[];
  diagnosis: Diagnosis;
  /** All of it, in a few lines. */
  message: string;
}

export interface Setup {
  begin(): Trial;
  displays: { name: string; open(): Display }[];
  seconds: number;
  tolerance: number;
  milliseconds: boolean;
}

const OPTIONS = keyed({
  seconds: between(0.1, 600),
  displays: v.unknown(),
  tolerance: between(0, 100),
  milliseconds: v.boolean("true or false"),
});
const DISPLAYS = ["30", "60", "144", "60,jitter=6"];
const CHECKPOINTS = 20;
/** In a fast display's second frame and a slow one's first, for bugs that are over in a few frames. */
const FIRST_CHECKPOINT = 0.0073;

export function setUp(subject: Subject, options: CheckOptions): Setup {
  const missing = (["init", "update"] as const).find((name) => typeof subject?.[name] !== "function");
  if (missing)
    throw new InputError(
      `The subject needs a function named ${missing}. A subject is { init, update, read? }.`,
    );
  const {
    seconds = 2,
    displays = DISPLAYS,
    tolerance = 0.01,
    milliseconds = false,
  } = check(OPTIONS, options, "The options");
  const lanes = [...parseExperiment({ bodies: 1, displays }).displays];
  if (lanes.length === 1) lanes.push({ display: lanes[0].display === "60" ? "144" : "60" });
  return {
    begin: () => new Trial(subject, milliseconds ? 1000 : 1),
    displays: lanes.map((lane, seed) => ({ name: lane.display, open: () => displayFor(lane, seed) })),
    seconds,
    tolerance,
    milliseconds,
  };
}

/**
 * Times all through the run, denser at its start, where a converging update shows its bug. Each is
 * a millisecond or two past a tenth of a second, which is a step's edge at every usual step rate. On
 * an edge a right accumulator may be one step either side by rounding alone, and shortly before one
 * a snapping clock may already have taken it.
 */
function checkpointsOver(seconds: number): number[] {
  const times = Array.from({ length: CHECKPOINTS }, (_, i) => (seconds * (i + 1)) / CHECKPOINTS);
  while (times[0] > 0.1) times.unshift(times[0] * 0.6);
  const tenths = new Set(times.map((time) => Math.max(Math.round(10 * time), 1)));
  return [
    FIRST_CHECKPOINT,
    ...[...tenths].map((tenth) => tenth / 10 + 0.001 * (1 + ((Math.SQRT2 * tenth) % 1))),
  ];
}

/** Lets real time pass, so that a subject that reads the wall clock shows it. */
function busyWait(): void {
  // biome-ignore lint/style/noRestrictedGlobals: the wait is the point, and a bounded loop survives a faked clock
  for (let spins = 0, until = Date.now() + 3; spins < 1e6 && Date.now() < until; ) spins++;
}

function differenceFromItself(
  { begin, displays: [display] }: Setup,
  times: readonly number[],
  first: readonly Reading[],
): { field: string; at: number } | undefined {
  for (const [index, at] of times.entries()) {
    const trial = begin();
    if (index % CHECKPOINTS === 0 || index === times.length - 1) busyWait();
    const again = trial.play(display.open(), at).read();
    const field = [...first[index].keys(), ...again.keys()].find(
      (name) => !Object.is(first[index].get(name), again.get(name)),
    );
    if (field !== undefined) return { field, at };
  }
  return undefined;
}

interface FieldSpread {
  name: string;
  /** Its largest value, or 0 if it only holds whole numbers. */
  size: number;
  scale: number;
  spread: number;
  checkpoint: number;
  /** It is not finite somewhere, though it began so. */
  broken: boolean;
  moves: boolean;
}

/** `readings` is by display, then by checkpoint. */
function spreadOf(name: string, start: number | undefined, readings: readonly Reading[][]): FieldSpread {
  const rows = readings[0].map((_, checkpoint) =>
    readings.map((run) => run[checkpoint].get(name)).filter((value) => value !== undefined),
  );
  const finite = [start ?? NaN, ...rows.flat()].filter(Number.isFinite);
  const [least, most] = [Math.min(...finite), Math.max(...finite)];
  // A field that barely moves is measured against its own rounding, or that rounding would look like a bug.
  const rounding =
    finite.every((value) => Math.fround(value) === value) && !finite.every(Number.isInteger) ? 1e-3 : 1e-9;
  const scale = Math.max(most - least, rounding * Math.max(most, -least));
  const size = finite.every(Number.isInteger) ? 0 : Math.max(most, -least);
  const result = {
    name,
    size,
    scale,
    spread: 0,
    checkpoint: rows.length - 1,
    broken: false,
    moves: most > least,
  };
  for (const [checkpoint, values] of rows.entries()) {
    const agreed = values.every((value) => Object.is(value, values[0]));
    const meant = agreed && (!Number.isNaN(values[0]) || Number.isNaN(start));
    if (!meant && !values.every(Number.isFinite)) {
      return { ...result, spread: Math.max(result.spread, 1), checkpoint, broken: true };
    }
    // A field that only some displays have is wholly apart. An array's length speaks for its items.
    const partial = values.length > 0 && values.length < readings.length && !name.includes("[");
    const spread = partial ? 1 : (Math.max(...values) - Math.min(...values)) / scale;
    if (spread > result.spread) Object.assign(result, { spread, checkpoint });
  }
  return result;
}

function longestFrame({ displays, seconds }: Setup): number {
  let longestMs = 0;
  for (const { open } of displays) {
    for (let display = open(), lastMs = 0; lastMs < 1000 * seconds; display.advance(1)) {
      longestMs = Math.max(longestMs, display.stamp(display.dueMs) - lastMs);
      lastMs = display.stamp(display.dueMs);
    }
  }
  return longestMs / 1000;
}

function judge(setup: Setup, fields: readonly FieldSpread[], at: number): [Verdict, Diagnosis] {
  const [worst] = fields;
  if (!worst.broken && worst.spread <= setup.tolerance) {
    const message = fields.some(({ moves }) => moves)
      ? "The update is frame-rate independent on these displays."
      : "No number ever changed, so this shows little. update(state, dt) should change the state or return the next one.";
    return [worst.spread === 0 ? "identical" : "close", { kind: "none", message }];
  }
  const evidence: Evidence = {
    ...setup,
    at,
    fields: fields.filter(({ spread }) => spread > setup.tolerance).slice(0, 50),
  };
  const instability =
    worst.spread > 0.4 ? diagnoseInstability(evidence, worst.name, longestFrame(setup)) : undefined;
  if (instability) return ["unstable", instability];
  if (!worst.broken) return ["dependent", diagnoseDependence(evidence)];
  return [
    "unstable",
    {
      kind: "unknown",
      message: `${worst.name} stops being a finite number, and shorter steps do not help. Look for a division by zero or an undefined value.`,
    },
  ];
}

/**
 * Runs an update function on several displays and compares them through the whole run. A state
 * cannot always be copied, so each checkpoint is reached by a run of its own from `init`.
 */
export function checkFrameRate<State>(subject: Subject<State>, options: CheckOptions = {}): CheckReport {
  const setup = setUp(subject as Subject, options);
  const times = checkpointsOver(setup.seconds);
  const start = setup.begin().read();
  const readings = setup.displays.map(({ open }) =>
    times.map((time) => setup.begin().play(open(), time).read()),
  );
  const names = new Set(readings.flat().flatMap((reading) => [...reading.keys()]));
  const everyField = [...names].map((name) => spreadOf(name, start.get(name), readings));
  // A field this small beside another is that one's rounding, like the speed of a spring at rest.
  const dust = 1e-13 * everyField.reduce((largest, { size }) => Math.max(largest, size), 0);
  const fields = everyField.filter(({ size, broken }) => broken || size === 0 || size > dust);
  fields.sort((a, b) => Number(b.broken) - Number(a.broken) || b.spread - a.spread || b.scale - a.scale);
  if (
    fields.every(
      ({ name, spread }) =>
        /(^|\.)length$/.test(name) &&
        spread === 0 &&
        readings[0].every((reading) => reading.get(name) === start.get(name)),
    )
  ) {
    throw new InputError(
      `There are no numbers to compare. ${subject.read ? "read()" : "The state that init() returns"} must hold at least one.`,
    );
  }

  const unrepeatable = differenceFromItself(setup, times, readings[0]);
  const {
    name: field,
    spread,
    checkpoint,
  } = fields.find(({ name }) => name === unrepeatable?.field) ?? fields[0];
  const at = times[checkpoint];
  const [verdict, diagnosis]: [Verdict, Diagnosis] = unrepeatable
    ? [
        "unstable",
        {
          kind: "nondeterministic",
          message: `The subject is nondeterministic: ${unrepeatable.field} differs from itself on the same display by ${duration(unrepeatable.at)}, so displays cannot be compared. Seed its randomness, use the time argument instead of the wall clock, and have init() make everything afresh.`,
        },
      ]
    : judge(setup, fields, at);

  const values = setup.displays.map(({ name }, index) => ({
    display: name,
    value: readings[index][checkpoint].get(field) ?? NaN,
  }));
  const where =
    spread === 0
      ? "every display gives the same numbers."
      : `${field} differs most, by ${percent(spread)} of its range at ${duration(at)}.`;
  const rows =
    spread === 0 || unrepeatable
      ? []
      : values.map(({ display, value }) => `  on ${display}: ${Number(value.toPrecision(8))}`);
  const message = [
    `${verdict}: ${unrepeatable ? "it does not repeat." : where}`,
    ...rows,
    diagnosis.message,
  ].join("\n");
  return { verdict, spread, field, at, values, diagnosis, message };
}
