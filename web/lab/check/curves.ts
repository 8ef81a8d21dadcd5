import { describeDisplay } from "../displays/index.ts";
import { type Chart, LANE_COLOURS } from "../report/index.ts";
import type { Setup } from "./check.ts";

const POINTS = 400;

/** One field against time as each display shows it: a frame's value holds until the next frame. */
export function curvesOf({ begin, displays, seconds }: Setup, field: string): Chart {
  const x = Array.from({ length: POINTS + 1 }, (_, i) => (seconds * i) / POINTS);
  const series = displays.map(({ name, open }, index) => {
    const trial = begin();
    const values: (number | null)[] = [];
    let shown = trial.read().get(field) ?? NaN;
    const fillTo = (time: number): void => {
      while (x[values.length] < time - 1e-9) values.push(Math.abs(shown) < 1e30 ? shown : null);
    };
    trial.play(open(), seconds, () => {
      fillTo(trial.time);
      shown = trial.read().get(field) ?? NaN;
    });
    fillTo(Infinity);
    return { label: describeDisplay(name), colour: LANE_COLOURS[index], values };
  });
  return { title: `${field} on each display`, xLabel: "time (s)", x, series };
}
