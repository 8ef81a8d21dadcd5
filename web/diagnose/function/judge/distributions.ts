// Compares a random field as a distribution, since its runs diverge however correct the code is.
import { getDifferences, getRange, mean, median, standardDeviation, sum } from "../../../util/statistics.ts";
import { type FieldSpread, listCheckpoints } from "../runs/compare.ts";
import { type Experiments, tryExperiment } from "../runs/experiments.ts";
import { cutFramesAt, type Frames, getFrameLengths } from "../runs/frames.ts";
import { SubjectRun } from "../runs/subject-run.ts";

/** A difference counts from this many standard errors. It is high because many fields, times and displays are tried. */
const SIGMAS = 5;
/** Runs on each display. With its own generator, each sample costs a longer run than the last. */
const SAMPLES = { min: 24, max: 400, ownGenerator: 32, minUsable: 16, budgets: 6 };
/** This many seeds are tried to see whether a field is random at all. */
const TEST_SEEDS = { mathRandom: 6, ownGenerator: 4 };
const CHECKPOINTS = 6;
/** A large state's items are sampled over this many seconds. */
const LARGE_SECONDS = 0.4;
/** An event can be this many frames late without being wrong. */
const LATE_FRAMES = 1.5;
/** One roll a frame gives a slow display slightly fewer events. So a mean must move by `share` of the range, or by `scatters`. */
const MEAN_SHIFT = { share: 0.2, scatters: 2 };
/** A standard deviation is slow to settle. It must differ by `factor` and by `share` of the range, in enough varied samples. */
const WIDTH_CHANGE = { factor: 1.3, share: 0.22, minSamples: 100, minDistinct: 20 };

type Source = "Math.random" | "own generator";
/** A field's values, by display, then by checkpoint, then by sample. */
type Samples = number[][][];

/** The subject's own generator cannot be seeded from here, so it is moved on by zero-dt frames instead. */
function startSample({ setup }: Experiments, source: Source, sample: number, frames: Frames): SubjectRun {
  return source === "Math.random"
    ? new SubjectRun(setup, sample)
    : new SubjectRun(setup).playZeroDt(sample * frames.length);
}

function findSource(experiments: Experiments, spread: FieldSpread, draws: number): Source | undefined {
  const { reference, setup } = experiments;
  const frames = reference.times.slice(1);
  const listSeeds = (count: number): number[] => Array.from({ length: count }, (_, i) => i + 1);
  if (draws > 0) {
    const traceSeed = (seed: number) =>
      experiments.cache(`seed ${seed}`, () => experiments.trace(frames, new SubjectRun(setup, 0, seed)));
    const isRandom = listSeeds(setup.isLarge ? 1 : TEST_SEEDS.mathRandom).some((seed) =>
      experiments.differ(reference, traceSeed(seed), spread),
    );
    return isRandom ? "Math.random" : undefined;
  }
  if (setup.isLarge) return undefined;
  const traces = listSeeds(TEST_SEEDS.ownGenerator).map((sample) =>
    experiments.cache(`generator ${sample}`, () =>
      experiments.trace(frames, startSample(experiments, "own generator", sample, frames)),
    ),
  );
  return traces.some((trace) => experiments.differ(traces[0], trace, spread)) ? "own generator" : undefined;
}

function readAtCheckpoints<Row>(
  run: SubjectRun,
  frames: Frames,
  times: readonly number[],
  read: () => Row,
): Row[] {
  const rows: Row[] = [];
  run.play(frames, (i) => times.includes(frames[i]) && rows.push(read()));
  return rows;
}

function sampleRuns(
  experiments: Experiments,
  source: Source,
  times: readonly number[],
): (spread: FieldSpread) => Samples {
  const { setup, spreads } = experiments;
  const displays = setup.displays.map((display) =>
    cutFramesAt(display.listFrames(times.at(-1) as number), times),
  );
  const affordable = Math.floor(
    (SAMPLES.budgets * setup.frameBudget) / sum(displays.map(({ length }) => length)),
  );
  const count =
    source === "Math.random"
      ? Math.min(Math.max(affordable, SAMPLES.min), SAMPLES.max)
      : SAMPLES.ownGenerator;
  const fields = spreads.map(({ field }) => field);
  const runs = displays.map((frames) =>
    Array.from({ length: count }, (_, sample) => {
      const run = startSample(experiments, source, sample, frames);
      return readAtCheckpoints(run, frames, times, () => run.get(fields));
    }),
  );
  return ({ field }) => {
    const index = fields.indexOf(field);
    // A string counts as whether it has changed.
    const toNumber = (value: number): number =>
      field.kind === "text" && value >= 0 ? Number(value !== setup.start[field.index]) : value;
    return runs.map((samples) => times.map((_, time) => samples.map((rows) => toNumber(rows[time][index]))));
  };
}

/** A large state is too slow to run many times, but the items of one of its lists are samples too. */
function sampleItems(
  { setup, spreads }: Experiments,
  times: readonly number[],
): (spread: FieldSpread) => Samples {
  const siblings = spreads.map(({ field }) => setup.fields.listSiblings(field));
  const runs = setup.displays.map((display) => {
    const run = new SubjectRun(setup);
    const frames = cutFramesAt(display.listFrames(times.at(-1) as number), times);
    return readAtCheckpoints(run, frames, times, () => siblings.map((fields) => run.get(fields)));
  });
  return ({ field }) => {
    const index = spreads.findIndex((spread) => spread.field === field);
    // Each item is shifted as if it had started where this one did.
    const shifts = siblings[index].map(
      (each) => (setup.start[field.index] ?? 0) - (setup.start[each.index] ?? 0),
    );
    return runs.map((rows) => rows.map((row) => row[index].map((value, i) => value + shifts[i])));
  };
}

/** Zero-dt frames also run down a hidden frame counter. But that changes the samples steadily, and not at random. */
function variesAtRandom(samples: Samples): boolean {
  return samples.every((byTime) => {
    const widest = byTime.reduce((a, b) => (standardDeviation(b) > standardDeviation(a) ? b : a));
    const [plain, ...others] = widest.filter(Number.isFinite);
    if (others.length < SAMPLES.minUsable / 2) return true;
    const changes = getDifferences(others).filter(Boolean);
    const reversals = changes.filter((change, i) => change * changes[i - 1] < 0).length;
    return (
      reversals >= Math.max(2, changes.length / 4) &&
      Math.abs(plain - mean(others)) <= SIGMAS * standardDeviation(others)
    );
  });
}

/** How far apart two displays' samples are at one checkpoint, if that is both certain and large enough to matter. */
function compareSamples(
  a: readonly number[],
  b: readonly number[],
  range: number,
  minShift: number,
): Pick<FieldSpread, "spread" | "statistic"> {
  // They are compared in pairs, which is sharp where both displays drew the same numbers.
  const pairs = a.map((value, i) => value - b[i]).filter(Number.isFinite);
  if (pairs.length < SAMPLES.minUsable) return { spread: 0 };
  const shift = Math.abs(mean(pairs));
  const scatter = standardDeviation(pairs);
  const isCertain = shift > (SIGMAS * scatter) / Math.sqrt(pairs.length);
  const hasShifted =
    isCertain &&
    shift > minShift &&
    (shift > MEAN_SHIFT.share * range || shift > MEAN_SHIFT.scatters * scatter);
  const [narrow, wide] = [a, b]
    .map((values) => standardDeviation(values.filter(Number.isFinite)))
    .sort((x, y) => x - y);
  const hasWidened =
    pairs.length >= WIDTH_CHANGE.minSamples &&
    narrow > 0 &&
    Math.log(wide / narrow) > Math.max(Math.log(WIDTH_CHANGE.factor), SIGMAS / Math.sqrt(pairs.length)) &&
    wide - narrow > WIDTH_CHANGE.share * range &&
    new Set(a).size > WIDTH_CHANGE.minDistinct;
  const spread = Math.min(Math.max(hasShifted ? shift : 0, hasWidened ? wide - narrow : 0) / range, 1);
  return { spread, statistic: hasShifted ? "mean" : "standard deviation" };
}

/** The spread between the displays' distributions of a field. It is 0 if they agree, and undefined if the field is not random. */
export function compareDistributions(
  experiments: Experiments,
  spread: FieldSpread,
  draws: number,
  assumeRandom = false,
): FieldSpread | undefined {
  const { setup, horizon } = experiments;
  const source = assumeRandom ? "Math.random" : tryExperiment(() => findSource(experiments, spread, draws));
  if (!source) return undefined;
  const times = listCheckpoints(
    setup.isLarge ? Math.min(horizon, LARGE_SECONDS) : horizon,
    CHECKPOINTS,
  ).slice(1);
  const sample = () =>
    setup.isLarge ? sampleItems(experiments, times) : sampleRuns(experiments, source, times);
  const samples = experiments.cache(`samples by ${source}`, () => tryExperiment(sample))?.(spread);
  if (
    !samples ||
    samples[0][0].length < SAMPLES.minUsable ||
    (source === "own generator" && !variesAtRandom(samples))
  )
    return undefined;

  const summarise = (statistic: (values: number[]) => number): number[][] =>
    samples.map((byTime) => byTime.map((values) => statistic(values.filter(Number.isFinite))));
  const statistics = { mean: summarise(mean), "standard deviation": summarise(standardDeviation) };
  const start = (spread.field.kind === "text" ? 0 : setup.start[spread.field.index]) ?? NaN;
  const range = Math.max(
    getRange([start, ...statistics.mean.flat()].filter(Number.isFinite)),
    0,
    ...statistics["standard deviation"].flat().filter(Number.isFinite),
  );
  const longestFrame = Math.max(
    ...setup.displays.map((display) => median(getFrameLengths(display.listFrames(1)))),
  );
  const speeds = statistics.mean.flatMap((byTime) =>
    getDifferences([start, ...byTime]).map((change, i) => Math.abs(change) / getFrameLengths(times)[i] || 0),
  );
  const minShift = setup.tolerance * range + LATE_FRAMES * longestFrame * Math.max(...speeds);

  let worst: FieldSpread = { ...spread, spread: 0, sampleCount: samples[0][0].length };
  for (const [checkpoint, at] of times.entries())
    for (const [index, first] of samples.entries())
      for (const second of samples.slice(index + 1)) {
        const found = compareSamples(first[checkpoint], second[checkpoint], range, minShift);
        if (!found.statistic || !(found.spread > worst.spread)) continue;
        worst = {
          ...worst,
          ...found,
          at,
          from: Math.min(worst.from, at),
          values: statistics[found.statistic].map((byTime) => byTime[checkpoint]),
        };
      }
  return worst;
}
