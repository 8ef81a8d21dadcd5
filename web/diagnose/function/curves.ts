import { describeDisplay } from "../../displays/index.ts";
import { type Chart, LANE_COLOURS } from "../../lab/report/index.ts";
import type { Field } from "./runs/fields.ts";
import type { Setup } from "./runs/trial.ts";
import { Trial } from "./runs/trial.ts";

const POINTS = 400;

/** One field against time as each display shows it: a frame's value holds until the next frame. */
export function curvesOf(setup: Setup, name: string): Chart {
  const field = setup.fields.all.find((each) => each.kind && each.name === name) as Field;
  const x = Array.from({ length: POINTS + 1 }, (_, i) => (setup.seconds * i) / POINTS);
  const series = setup.displays.map(({ name, until }, index) => {
    const trial = new Trial(setup);
    const values: (number | null)[] = [];
    let [shown] = trial.get([field]);
    const fillTo = (time: number): void => {
      while (x[values.length] < time - 1e-9) values.push(Math.abs(shown) < 1e30 ? shown : null);
    };
    trial.play(until(setup.seconds), () => {
      fillTo(trial.time);
      [shown] = trial.get([field]);
    });
    fillTo(Infinity);
    return { label: describeDisplay(name), colour: LANE_COLOURS[index], values };
  });
  const legend =
    { boolean: " (1 is true)", text: " (one level for each distinct string)" }[field.kind as string] ?? "";
  return { title: `${name} on each display${legend}`, xLabel: "time (s)", x, series };
}
