// What the lessons on the loop share.
import { Clock } from "../time/index.ts";
import { type Run, seriesIn } from "./lesson.ts";

export const RUNNER = { scene: "race", bodies: 1, params: { event: "steady", speed: 7 } } as const;

export const largest = (run: Run, series: number): number => Math.max(...seriesIn(run, /Frames/, series));

export function startedClock(stepRate = 60): Clock {
  const clock = new Clock({ stepRate });
  clock.tick(0);
  return clock;
}
