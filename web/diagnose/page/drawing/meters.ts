// Finds FPS meters, which are meant to differ between displays.
import { matchesRatio } from "../../core/thresholds.ts";
import type { ObjectType } from "../recording.ts";
import type { Trace } from "../trace.ts";

const METER_WORDS = /fps|\bhz\b|#\s*(ms|mb)\b|\b(frames?|framerate|frametime|dt|delta|draw ?calls?)\b/i;
const METER_CAPTION = /fps/i;
/** What a meter shows at a frame rate: that rate, or a frame's length in milliseconds or in seconds. */
const READINGS = [(rate: number) => rate, (rate: number) => 1000 / rate, (rate: number) => 1 / rate];
/** A meter rounds and averages, so it is only this accurate. */
const READING_MARGIN = 0.15;

/** A number with no label is a meter if it ends up showing the frame rate on every display. */
function showsFrameRate(key: string, traces: readonly Trace[], numberIndex: number): boolean {
  const readings = traces.flatMap(({ types, tracks, frames, end }) => {
    const track = tracks.findLast(({ type }) => types[type].key === key);
    const column = track && types[track.type].properties.find(({ name }) => name === "number")?.from;
    const value = column && track.rows.at(-1)?.[column + numberIndex];
    return value === undefined ? [] : { value, rate: frames.length / end };
  });
  // One that showed 60 from the start never changed at 60 Hz, and has no track there.
  const isOnEveryDisplay = readings.length >= Math.max(traces.length - 1, 1);
  return (
    isOnEveryDisplay &&
    READINGS.some((read) =>
      readings.every(({ value, rate }) => matchesRatio(value, read(rate), READING_MARGIN)),
    )
  );
}

/** Returns a test for whether a type is part of a meter: its text, or the small canvas or box around that. */
export function findMeters(traces: readonly Trace[]): (type: ObjectType) => boolean {
  const texts = new Map(
    traces
      .flatMap(({ types }) => types.filter(({ shape }) => shape === "text"))
      .map((type) => [type.key, type]),
  );
  const meters = [...texts.values()].filter(
    ({ key, label }) =>
      label.includes("#") &&
      (METER_WORDS.test(label) || [0, 1].some((index) => showsFrameRate(key, traces, index))),
  );
  const keys = new Set(meters.map(({ key }) => key));
  const surfaces = new Set(
    meters.map(({ surface }) => surface).filter((surface) => traces[0].surfaces[surface]?.isSmall),
  );
  for (const [surface, { isSmall, caption = "" }] of traces[0].surfaces.entries())
    if (isSmall && METER_CAPTION.test(caption)) surfaces.add(surface);
  return ({ key, surface, caption = "" }) =>
    keys.has(key) || surfaces.has(surface) || METER_CAPTION.test(caption);
}
