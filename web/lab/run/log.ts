import { eventAt, type InputEvent } from "../../sim/index.ts";
import { ScreenFrames } from "../displays/index.ts";
import { type Course, courseOf, type Experiment } from "../experiment/index.ts";

/** A place in a run: every lane has worked up to a wall time, though the first may be held at some `progress` within it. */
export interface Moment {
  readonly ms: number;
  readonly progress?: number;
}

export function isAfter(a: Moment, b: Moment): boolean {
  return a.ms > b.ms || (a.ms === b.ms && (a.progress ?? Infinity) > (b.progress ?? Infinity));
}

/** Every display freezes for a while, or the settings change. */
export type LogEvent = Moment & ({ readonly hitchMs: number } | { readonly course: Course });

/** Everything that shapes a run beyond its scene and seed. A run only ever reads it, so any part can be played again. */
export class Log {
  /** The settings before the first event. */
  start: Course;
  readonly events: LogEvent[] = [];
  readonly screen = new ScreenFrames();
  readonly input: InputEvent[];
  endMs = 0;

  constructor(experiment: Experiment) {
    this.start = courseOf(experiment);
    this.input = [...experiment.input];
  }

  /** The most lanes at any moment. */
  get mostLanes(): number {
    return this.events.reduce(
      (most, event) => Math.max(most, "course" in event ? event.course.displays.length : 0),
      this.start.displays.length,
    );
  }

  courseAt(moment: Moment): Course {
    const last = this.events.findLast((event) => "course" in event && !isAfter(event, moment));
    return last && "course" in last ? last.course : this.start;
  }

  /** Forgets what was to come, but for the input, which is kept by game time. */
  cutAfter(moment: Moment): void {
    this.endMs = moment.ms;
    this.screen.cutAfter(moment.ms);
    this.events.length = this.events.findLastIndex((event) => !isAfter(event, moment)) + 1;
  }

  /** Adds an event in place of any from its time on. A pointer at rest adds nothing. */
  point(event: InputEvent): void {
    const { input } = this;
    input.length = eventAt(input, event[0] - 1e-9) + 1;
    if (!input.at(-1)?.every((value, i) => i === 0 || value === event[i])) input.push(event);
  }
}
