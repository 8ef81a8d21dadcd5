import { describeDisplay } from "../../displays/index.ts";
import { type Chart, LANE_COLOURS } from "../../lab/report/index.ts";
import type { Field } from "./runs/fields.ts";
import { SAME_TIME } from "./runs/frames.ts";
import { type Setup, SubjectRun } from "./runs/subject-run.ts";

/** About one for each pixel of the chart's width. */
const POINTS = 400;
/** A larger value has blown up, and would flatten every other curve. */
const MAX_VALUE = 1e30;
const LEGENDS: Record<string, string> = {
  boolean: " (1 is true)",
  text: " (one level for each distinct string)",
};

/** One field against time, as each display shows it: a frame's value holds until the next frame. */
export function chartField(setup: Setup, name: string): Chart {
  const field = setup.fields.all.find((each) => each.kind && each.name === name) as Field;
  const x = Array.from({ length: POINTS + 1 }, (_, i) => (setup.seconds * i) / POINTS);
  const series = setup.displays.map((display, index) => {
    const run = new SubjectRun(setup);
    const values: (number | null)[] = [];
    let [shown] = run.get([field]);
    function fillUntil(time: number): void {
      while (x[values.length] < time - SAME_TIME) values.push(Math.abs(shown) < MAX_VALUE ? shown : null);
    }
    run.play(display.listFrames(setup.seconds), () => {
      fillUntil(run.time);
      [shown] = run.get([field]);
    });
    fillUntil(Infinity);
    return { label: describeDisplay(display.name), colour: LANE_COLOURS[index], values };
  });
  return {
    title: `${name} on each display${LEGENDS[field.kind ?? ""] ?? ""}`,
    xLabel: "time (s)",
    x,
    series,
  };
}
