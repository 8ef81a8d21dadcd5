import { SCREEN, ScreenFrames } from "../../displays/index.ts";
import { findEventIndex, type InputEvent } from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import {
  applyRecordedChange,
  diffLiveSettings,
  type Experiment,
  getLiveSettings,
  isAfter,
  type LiveSettings,
  listCaptures,
  type RecordedChange,
  type Recording,
  type RunMoment,
} from "../experiment/index.ts";

/** Wall time comes in tenths of a millisecond, as in a browser, so that a log of it is short and exact. */
export const TICKS_PER_MS = 10;

/** Every display freezes for a while, or the settings change. */
export type LogEvent = RunMoment & ({ readonly hitchMs: number } | { readonly course: LiveSettings });

function momentOf({ ms, progress }: RunMoment): RunMoment {
  return progress === undefined ? { ms } : { ms, progress };
}

/** Everything that shapes a run beyond its scene and seed. A run only ever reads it, so any part can be played again. */
export class Log {
  /** The settings before the first event. */
  start: LiveSettings;
  readonly events: LogEvent[] = [];
  readonly screen = new ScreenFrames();
  readonly input: InputEvent[];
  endMs = 0;
  /** False once its start has been forgotten, to keep within the limits. */
  isComplete = true;

  constructor(experiment: Experiment) {
    const { recording } = experiment;
    this.start = getLiveSettings(experiment);
    this.input = [...experiment.input];
    if (!recording) return;
    const captures = listCaptures(experiment);
    let course = this.start;
    let ticks = 0;
    for (const event of recording.events) {
      if ("change" in event) course = applyRecordedChange(course, event.change, captures);
      this.events.push("change" in event ? { ...momentOf(event), course } : event);
    }
    for (const ms of recording.screenMs) {
      ticks += Math.round(ms * TICKS_PER_MS);
      this.screen.times.push(ticks / TICKS_PER_MS);
    }
    this.cutAfter({ ms: recording.endMs });
  }

  /** One more entry, and a file could not hold it. */
  get full(): boolean {
    const { events, input, screen, endMs } = this;
    return (
      Math.max(events.length, input.length) >= LIMITS.inputEvents ||
      screen.times.length >= LIMITS.captureFrames ||
      (this.isComplete && endMs >= 1000 * (LIMITS.seconds - 1))
    );
  }

  /** The log as it is stored, beside an experiment that has its `start` and `input`. */
  toRecording(at: RunMoment | null, timeScale: number | null): Recording {
    const captures = listCaptures(this.start);
    const own = captures.length;
    const stored = ({ displays, ...rest }: Partial<LiveSettings>): RecordedChange => {
      const lanes = displays?.map(({ frameMs, ...lane }) => {
        if (frameMs && !captures.includes(frameMs)) captures.push(frameMs);
        return frameMs ? { ...lane, capture: captures.indexOf(frameMs) } : lane;
      });
      return lanes ? { ...rest, displays: lanes } : rest;
    };
    let before = this.start;
    const events = this.events.map((event) => {
      if ("hitchMs" in event) return event;
      const change = stored(diffLiveSettings(before, event.course));
      before = event.course;
      return { ...momentOf(event), change };
    });
    const screenMs = this.screen.times.map(
      (ms, i, times) => Math.round((ms - (times[i - 1] ?? 0)) * TICKS_PER_MS) / TICKS_PER_MS,
    );
    return { endMs: this.endMs, at, screenMs, events, captures: captures.slice(own), timeScale };
  }

  /** Lets wall time pass beyond the end. That is a frame of the real screen, if a lane is on it. */
  extendTo(ms: number): void {
    if (this.courseAt({ ms }).displays.some(({ display }) => display === SCREEN)) this.screen.times.push(ms);
    this.endMs = ms;
  }

  /** Forgets all that a run at its end has no more use for. */
  forgetPast(screenMs: number, inputTime: number): void {
    this.start = this.courseAt({ ms: this.endMs });
    this.events.length = 0;
    this.screen.discardUpTo(screenMs);
    this.input.splice(
      0,
      Math.max(findEventIndex(this.input, inputTime), this.input.length - LIMITS.inputEvents / 2),
    );
    this.isComplete = false;
  }

  courseAt(moment: RunMoment): LiveSettings {
    const last = this.events.findLast((event) => "course" in event && !isAfter(event, moment));
    return last && "course" in last ? last.course : this.start;
  }

  /** Forgets what was to come, but for the input, which is kept by game time. */
  cutAfter(moment: RunMoment): void {
    this.endMs = moment.ms;
    this.screen.discardAfter(moment.ms);
    this.events.length = this.events.findLastIndex((event) => !isAfter(event, moment)) + 1;
  }

  /** Adds an event in place of any from its time on. A pointer at rest adds nothing. */
  point(event: InputEvent): void {
    const { input } = this;
    input.length = findEventIndex(input, event[0] - 1e-9) + 1;
    if (!input.at(-1)?.every((value, i) => i === 0 || value === event[i])) input.push(event);
  }
}
