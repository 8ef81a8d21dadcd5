// A readout of the frame rate is meant to differ between displays.
import type { Run } from "../page/page-run.ts";
import type { Kind } from "../page/recording.ts";

const METER_WORDS =
  /fps|\bhz\b|#\s*(ms|mb)\b|\b(frames?|framerate|frametime|dt|delta|draw ?calls?)\b|\bstats\b/i;

/** With no word beside it, a number is known by being the rate, or a frame's length, on every display. */
function followsRate(key: string, runs: readonly Run[], which: number): boolean {
  const readings = runs.map(({ kinds, tracks, frames, end }) => {
    const track = tracks.findLast(({ kind }) => kinds[kind].key === key);
    const from = track && kinds[track.kind].aspects.find(({ name }) => name === "number")?.from;
    return {
      value: from ? track?.rows.at(-1)?.[from + which] : undefined,
      rate: frames.filter((at) => at <= end).length / end,
    };
  });
  // One that read 60 from the start has no track at 60.
  const known = readings.filter(({ value }) => value !== undefined);
  return (
    known.length > 0 &&
    known.length >= runs.length - 1 &&
    [(rate: number) => rate, (rate: number) => 1000 / rate, (rate: number) => 1 / rate].some((law) =>
      known.every(({ value = 0, rate }) => Math.abs(value / law(rate) - 1) < 0.15),
    )
  );
}

/** Says whether a kind is part of a meter: its text, or the small canvas or box round that. */
export function metersIn(runs: readonly Run[]): (kind: Kind) => boolean {
  const texts = new Map(
    runs
      .flatMap(({ kinds }) => kinds.filter(({ shape }) => shape === "text"))
      .map((kind) => [kind.key, kind]),
  );
  const meters = [...texts.values()].filter(
    ({ key, label }) =>
      label.includes("#") &&
      (METER_WORDS.test(label) || [0, 1].some((which) => followsRate(key, runs, which))),
  );
  const small = new Set(
    meters.map(({ surface }) => surface).filter((surface) => runs[0].surfaces[surface]?.small),
  );
  const keys = new Set(meters.map(({ key }) => key));
  // Text that is made a texture is drawn on a canvas of its own, and is a meter only there.
  return ({ key, surface, caption = "" }) =>
    keys.has(key) || small.has(surface) || /fps|\bstats\b/i.test(caption);
}
