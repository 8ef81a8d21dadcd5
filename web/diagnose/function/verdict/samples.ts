// Compares a random field as a distribution, since its runs part however right it is.
import { median, sum } from "../../../util/statistics.ts";
import { checkpointsOver, type Gap } from "../runs/compare.ts";
import { changesIn, type Evidence, tentatively } from "../runs/evidence.ts";
import { cutAt, type Frames, lengthsOf } from "../runs/frames.ts";
import { Trial } from "../runs/trial.ts";

/** In standard errors. It is high because many fields, times and displays are tried. */
const SURE = 5;

type Source = "Math.random" | "its own generator";
/** A field's values, by display, then by checkpoint, then by sample. */
type Samples = number[][][];

const meanOf = (values: readonly number[]): number => sum(values) / values.length;

function deviationOf(values: readonly number[]): number {
  const mean = meanOf(values);
  return Math.sqrt(meanOf(values.map((value) => (value - mean) ** 2)));
}

/** A generator of the subject's own cannot be seeded from here. It is moved on instead, by frames of no length. */
function begin({ setup }: Evidence, source: Source, sample: number, frames: Frames): Trial {
  return source === "Math.random" ? new Trial(setup, sample) : new Trial(setup).idle(sample * frames.length);
}

function sourceOf(evidence: Evidence, gap: Gap, draws: number): Source | undefined {
  const usual = evidence.at(60);
  const frames = usual.times.slice(1);
  const differs = (name: string, trial: () => Trial): boolean =>
    evidence.part(
      usual,
      evidence.once(name, () => evidence.follow(frames, trial())),
      gap,
    );
  if (draws > 0) {
    const seeds = evidence.setup.large ? [1] : [1, 2, 3, 4, 5, 6];
    return seeds.some((seed) => differs(`seed ${seed}`, () => new Trial(evidence.setup, 0, seed)))
      ? "Math.random"
      : undefined;
  }
  if (evidence.setup.large) return undefined;
  const burnt = [1, 2, 3, 4].map((sample) =>
    evidence.once(`burnt ${sample}`, () =>
      evidence.follow(frames, begin(evidence, "its own generator", sample, frames)),
    ),
  );
  return burnt.some((track) => evidence.part(burnt[0], track, gap)) ? "its own generator" : undefined;
}

function samplesOf(evidence: Evidence, source: Source, times: readonly number[]): (gap: Gap) => Samples {
  const { setup, gaps } = evidence;
  const displays = setup.displays.map(({ until }) => cutAt(until(times.at(-1) as number), times));
  const affordable = Math.floor((6 * setup.budget) / sum(displays.map(({ length }) => length)));
  const count = source === "Math.random" ? Math.min(Math.max(affordable, 24), 400) : 32;
  const fields = gaps.map(({ field }) => field);
  const runs = displays.map((frames) =>
    Array.from({ length: count }, (_, sample) => {
      const [trial, rows] = [begin(evidence, source, sample, frames), [] as number[][]];
      trial.play(frames, (i) => times.includes(frames[i]) && rows.push(trial.get(fields)));
      return rows;
    }),
  );
  return ({ field }) => {
    const [index, first] = [fields.indexOf(field), setup.start[field.index]];
    // A string counts as whether it has changed.
    const read = (value: number): number =>
      field.kind === "text" && value >= 0 ? Number(value !== first) : value;
    return runs.map((samples) => times.map((_, time) => samples.map((rows) => read(rows[time][index]))));
  };
}

/** A large state is too slow to run many times, but the items of one of its lists are samples enough. */
function itemsAsSamples({ setup, gaps }: Evidence, times: readonly number[]): (gap: Gap) => Samples {
  const kin = gaps.map(({ field }) => setup.fields.kinOf(field));
  const runs = setup.displays.map(({ until }) => {
    const [trial, frames, rows] = [
      new Trial(setup),
      cutAt(until(times.at(-1) as number), times),
      [] as number[][][],
    ];
    trial.play(frames, (i) => times.includes(frames[i]) && rows.push(kin.map((fields) => trial.get(fields))));
    return rows;
  });
  return ({ field }) => {
    const index = gaps.findIndex((gap) => gap.field === field);
    // Each as if it had started where this one did.
    const shifts = kin[index].map((each) => (setup.start[field.index] ?? 0) - (setup.start[each.index] ?? 0));
    return runs.map((rows) => rows.map((row) => row[index].map((value, i) => value + shifts[i])));
  };
}

/** Idle frames also wear down whatever counts frames unseen, but steadily, and away from where a plain run ends. */
function wanders(samples: Samples): boolean {
  return samples.every((byTime) => {
    const [plain, ...burnt] = byTime
      .reduce((a, b) => (deviationOf(b) > deviationOf(a) ? b : a))
      .filter(Number.isFinite);
    const steps = changesIn(burnt).filter(Boolean);
    const turns = steps.filter((step, i) => step * steps[i - 1] < 0).length;
    return (
      burnt.length < 8 ||
      (turns >= 2 &&
        turns >= steps.length / 4 &&
        Math.abs(plain - meanOf(burnt)) <= SURE * deviationOf(burnt))
    );
  });
}

/**
 * The gap between the displays' distributions of a field: 0 unless it is both sure and large enough
 * to matter. Undefined if the field is not random.
 */
export function gapOverSeeds(evidence: Evidence, gap: Gap, draws: number, always = false): Gap | undefined {
  const { setup } = evidence;
  const source = always ? "Math.random" : tentatively(() => sourceOf(evidence, gap, draws));
  if (!source) return undefined;
  const times = checkpointsOver(setup.large ? Math.min(evidence.horizon, 0.4) : evidence.horizon, 6).slice(1);
  const samples = evidence.once(`samples by ${source}`, () =>
    tentatively(() => (setup.large ? itemsAsSamples(evidence, times) : samplesOf(evidence, source, times))),
  )?.(gap);
  if (!samples || samples[0][0].length < 16 || (source !== "Math.random" && !wanders(samples)))
    return undefined;

  const there = samples.map((byTime) => byTime.map((values) => values.filter(Number.isFinite)));
  const [means, deviations] = [meanOf, deviationOf].map((measure) =>
    there.map((byTime) => byTime.map(measure)),
  );
  const start = gap.field.kind === "text" ? 0 : setup.start[gap.field.index];
  const known = [start ?? NaN, ...means.flat()].filter(Number.isFinite);
  const widest = Math.max(0, ...deviations.flat().filter(Number.isFinite));
  const scale = Math.max(Math.max(...known) - Math.min(...known), widest);
  const frame = Math.max(...setup.displays.map(({ until }) => median(lengthsOf(until(1)))));
  const speeds = means.flatMap((byTime) =>
    changesIn([start ?? NaN, ...byTime]).map((step, i) => Math.abs(step) / lengthsOf(times)[i] || 0),
  );
  const least = setup.tolerance * scale + 1.5 * frame * Math.max(...speeds);

  let worst: Gap = { ...gap, spread: 0, seeds: samples[0][0].length };
  for (const [time, at] of times.entries()) {
    for (const [a, first] of samples.entries()) {
      for (let b = a + 1; b < samples.length; b++) {
        // In pairs, so that where both displays drew the same numbers the comparison is sharp.
        const pairs = first[time].map((value, i) => value - samples[b][time][i]).filter(Number.isFinite);
        if (pairs.length < 16) continue;
        const [shift, scatter] = [Math.abs(meanOf(pairs)), deviationOf(pairs)];
        const sure = shift > (SURE * scatter) / Math.sqrt(pairs.length);
        // One roll a frame gives a slow display slightly fewer events. A player could not tell, and it passes.
        const shifted = shift > least && sure && (shift > 0.2 * scale || shift > 2 * scatter);
        const [narrow, wide] = [deviations[a][time], deviations[b][time]].sort((x, y) => x - y);
        const spreads =
          pairs.length >= 100 &&
          narrow > 0 &&
          wide > 1.7 * narrow &&
          wide - narrow > 0.3 * scale &&
          new Set(first[time]).size > 20;
        const spread = Math.min(Math.max(shifted ? shift : 0, spreads ? wide - narrow : 0) / scale, 1);
        const shown = shifted ? means : deviations;
        if (spread > worst.spread)
          worst = {
            ...worst,
            spread,
            at,
            from: Math.min(worst.from, at),
            values: shown.map((byTime) => byTime[time]),
            measure: shifted ? "mean" : "standard deviation",
          };
      }
    }
  }
  return worst;
}
