// The first comparison: every field, on every display, at equal times.
import { waitForRealTime } from "./fake-globals.ts";
import type { Field, Reading } from "./fields.ts";
import { cutFramesAt, type Frames } from "./frames.ts";
import { type Setup, SubjectRun } from "./subject-run.ts";

/** How far apart the displays put one field. */
export interface FieldSpread {
  readonly field: Field;
  /** The range that the field covers in the run. `spread` is a fraction of it. */
  readonly range: number;
  readonly spread: number;
  /** When the spread is widest, and the field's value then on each display. */
  readonly at: number;
  readonly values: readonly (number | undefined)[];
  /** When it first exceeds the tolerance. */
  readonly from: number;
  /** It started as a finite number, and became NaN or infinite. */
  readonly isBroken: boolean;
  readonly moves: boolean;
  /** Its largest absolute value, or 0 if it only holds whole numbers. */
  readonly magnitude: number;
  /** For a random field: how many runs were made on each display, and which statistic of them `values` are. */
  readonly sampleCount?: number;
  readonly statistic?: "mean" | "standard deviation";
}

export interface FieldComparison {
  /** Worst first. */
  readonly spreads: FieldSpread[];
  /** How often Math.random was called on each display. */
  readonly draws: number[];
  readonly times: readonly number[];
  readonly firstDisplay: readonly Reading[];
}

/** It falls in a fast display's second frame and a slow one's first, for bugs that are over in a few frames. */
const FIRST_CHECKPOINT = 0.0073;
const CHECKPOINT_COUNT = { small: 20, large: 4 };
/** Before the first evenly spaced checkpoint, each earlier one is at this fraction of the time of the next. */
const EARLY_SPACING = { small: 0.6, large: 0.3 };
/** A field that barely moves is given a range of at least this fraction of its magnitude, or rounding would look like a bug. */
const MIN_RANGE = { f32: 1e-3, f64: 1e-9 };
/** A field this small beside another is that one's rounding error, like the speed of a spring at rest. */
const NEGLIGIBLE = 1e-13;
/** The first `count` inputs each get a checkpoint, `offset` seconds past a multiple of `spacing`, clear of a step's edge. */
const AFTER_INPUT = { count: 4, spacing: 0.05, offset: 0.0013 };
/** Real time is made to pass in every so many of the repeated runs. */
const RUNS_PER_WAIT = 10;

/**
 * Times all through the run, closer together at its start, where a converging update shows its bug. Each is a millisecond
 * or two past a tenth of a second, which is a step's edge at every usual step rate. On an edge, rounding alone can put a
 * correct accumulator one step out, and shortly before one a clock that snaps dt may already have taken the step.
 */
export function listCheckpoints(seconds: number, count: number): number[] {
  const times = Array.from({ length: count }, (_, i) => (seconds * (i + 1)) / count);
  const spacing = count < CHECKPOINT_COUNT.small ? EARLY_SPACING.large : EARLY_SPACING.small;
  while (times[0] > 0.1) times.unshift(times[0] * spacing);
  const tenths = new Set(times.map((time) => Math.max(Math.round(10 * time), 1)));
  return [
    FIRST_CHECKPOINT,
    ...[...tenths].map((tenth) => tenth / 10 + 0.001 * (1 + ((Math.SQRT2 * tenth) % 1))),
  ];
}

/**
 * A state cannot always be copied, so each checkpoint has a run of its own, with the last frame cut short. A large state
 * has one run, which is cut at all of them.
 */
function readCheckpoints(
  setup: Setup,
  frames: Frames,
  times: readonly number[],
  afterInit?: () => void,
): { readings: Reading[]; draws: number } {
  const readings: Reading[] = [];
  let draws = 0;
  for (const checkpoints of setup.isLarge ? [times] : times.map((time) => [time])) {
    const run = new SubjectRun(setup);
    const ends = cutFramesAt(frames, checkpoints);
    afterInit?.();
    run.play(ends, (i) => checkpoints.includes(ends[i]) && readings.push(run.read()));
    draws = run.draws;
  }
  return { readings, draws };
}

/** `readings` is indexed by display, and then by checkpoint. */
function measureRange(
  field: Field,
  first: number | undefined,
  readings: readonly Reading[][],
): Pick<FieldSpread, "range" | "moves" | "magnitude"> | undefined {
  let min = Infinity;
  let max = -Infinity;
  let isWhole = true;
  let isF32 = true;
  let isFound = false;
  function include(value: number | undefined): void {
    if (value === undefined || !Number.isFinite(value)) return;
    min = Math.min(min, value);
    max = Math.max(max, value);
    isWhole &&= Number.isInteger(value);
    isF32 &&= Math.fround(value) === value;
  }
  include(first);
  for (const display of readings)
    for (const reading of display) {
      include(reading[field.index]);
      isFound ||= reading[field.index] !== undefined;
    }
  if (!isFound) return undefined;
  const largest = Math.max(max, -min, 0);
  const range = field.isCategory
    ? 1
    : Math.max(max - min, (isF32 && !isWhole ? MIN_RANGE.f32 : MIN_RANGE.f64) * largest);
  return { range, moves: max > min || first === undefined, magnitude: isWhole ? 0 : largest };
}

function measureSpread(
  field: Field,
  { start, tolerance }: Setup,
  readings: readonly Reading[][],
  times: readonly number[],
): FieldSpread | undefined {
  const first = start[field.index];
  const extent = measureRange(field, first, readings);
  if (!extent) return undefined;
  let spread = 0;
  let widest = times.length - 1;
  let from = Infinity;
  let isBroken = false;
  for (let checkpoint = 0; checkpoint < times.length && !isBroken; checkpoint++) {
    let low = Infinity;
    let high = -Infinity;
    let count = 0;
    let nanCount = 0;
    for (const display of readings) {
      const value = display[checkpoint][field.index];
      if (value === undefined) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
      count++;
      if (Number.isNaN(value)) nanCount++;
    }
    // Code may use Infinity or NaN on purpose, and then every display has it.
    const isIntended = low === high || (Number.isNaN(first) && nanCount === count);
    isBroken = count > 0 && !Number.isFinite(low + high) && !isIntended;
    // A field that only some displays have differs wholly. A list's length speaks for its items.
    const isMissing = count > 0 && count < readings.length && !field.name.includes("[");
    let here = high > low ? Math.min((high - low) / extent.range, 1) : 0;
    if (isBroken || isMissing) here = 1;
    if (here > tolerance) from = Math.min(from, times[checkpoint]);
    if (here > spread || isBroken) {
      spread = here;
      widest = checkpoint;
    }
  }
  const values = readings.map((display) => display[widest][field.index]);
  return {
    field,
    range: extent.range,
    moves: extent.moves,
    magnitude: extent.magnitude,
    spread,
    at: times[widest],
    values,
    from,
    isBroken,
  };
}

export function compareSeverity(a: FieldSpread, b: FieldSpread): number {
  return Number(b.isBroken) - Number(a.isBroken) || b.spread - a.spread || b.range - a.range;
}

/** What an input starts may be over by the next regular checkpoint. */
function listTimesAfterInputs({ inputs, seconds, isLarge }: Setup): number[] {
  const { count, spacing, offset } = AFTER_INPUT;
  const times = inputs
    .slice(0, isLarge ? 0 : count)
    .map(([time]) => Math.ceil(time / spacing + 0.5) * spacing + offset);
  return times.filter((time) => time < seconds);
}

/** With `alignInputs`, every display ends a frame at each input, so that all see it at the same moment. */
export function compareFields(setup: Setup, alignInputs = false): FieldComparison {
  const regular = listCheckpoints(
    setup.seconds,
    setup.isLarge ? CHECKPOINT_COUNT.large : CHECKPOINT_COUNT.small,
  );
  const times = [...new Set([...regular, ...listTimesAfterInputs(setup)])].sort((a, b) => a - b);
  const end = times.at(-1) as number;
  const cuts = [...(alignInputs ? setup.inputs : []).map(([time]) => time).filter((time) => time < end), end];
  const runs = setup.displays.map((display) =>
    readCheckpoints(setup, cutFramesAt(display.listFrames(end), cuts), times),
  );
  const readings = runs.map((run) => run.readings);
  const all = setup.fields.all.flatMap(
    (field) => (field.kind && measureSpread(field, setup, readings, times)) || [],
  );
  const largest = all.reduce((max, { magnitude, field }) => Math.max(max, field.isInText ? 0 : magnitude), 0);
  const spreads = all.filter(
    ({ magnitude, isBroken }) => isBroken || magnitude === 0 || magnitude > NEGLIGIBLE * largest,
  );
  return {
    spreads: spreads.sort(compareSeverity),
    draws: runs.map(({ draws }) => draws),
    times,
    firstDisplay: readings[0],
  };
}

/** The fields that differ in a second run on the same display, each with the time at which it first does. */
export function findUnrepeatableFields(
  setup: Setup,
  { times, firstDisplay }: FieldComparison,
): Map<Field, number> {
  let runs = 0;
  const wait = (): void => void (runs++ % RUNS_PER_WAIT === 0 && waitForRealTime());
  const { readings } = readCheckpoints(
    setup,
    setup.displays[0].listFrames(times.at(-1) as number),
    times,
    wait,
  );
  const differing = new Map<Field, number>();
  for (const [i, reading] of readings.entries())
    for (const field of setup.fields.all)
      if (!Object.is(reading[field.index], firstDisplay[i][field.index]) && !differing.has(field))
        differing.set(field, times[i]);
  return differing;
}
