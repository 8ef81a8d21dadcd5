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

/** Wall time is counted in ticks of 0.1 ms, as a browser's timer is, so that a recording is short and exact. */
export const TICKS_PER_MS = 10;

/** Keeps a time that is already a whole number of ticks from being rounded up by floating-point error. */
const TICK_EPSILON = 1e-6;
/** Input events that are closer together than this many seconds are at the same time. */
const INPUT_TIME_EPSILON = 1e-9;

export function roundUpToTick(ms: number): number {
  return Math.ceil(ms * TICKS_PER_MS - TICK_EPSILON) / TICKS_PER_MS;
}

/** A hitch that freezes every display, or a change of settings. */
export type LogAction = { readonly hitchMs: number } | { readonly settings: LiveSettings };
export type LogEvent = RunMoment & LogAction;

function pickMoment({ ms, progress }: RunMoment): RunMoment {
  return progress === undefined ? { ms } : { ms, progress };
}

/** Replaces each lane's frame times with an index into `captures`, which gains any that it lacked. */
function toRecordedChange(
  { displays, ...rest }: Partial<LiveSettings>,
  captures: number[][],
): RecordedChange {
  if (!displays) return rest;
  const lanes = displays.map(({ frameMs, ...lane }) => {
    if (!frameMs) return lane;
    if (!captures.includes(frameMs)) captures.push(frameMs);
    return { ...lane, capture: captures.indexOf(frameMs) };
  });
  return { ...rest, displays: lanes };
}

/**
 * Everything that affects a run, apart from its scene and seed: the real screen's frame times, hitches, pointer
 * input and changes of settings. A run only reads its log, so any part of the run can be replayed.
 */
export class Log {
  /** The settings before the first event. */
  initialSettings: LiveSettings;
  readonly events: LogEvent[] = [];
  readonly screen = new ScreenFrames();
  readonly input: InputEvent[];
  /** The wall time at which the log ends. */
  endMs = 0;
  /** False once the beginning has been discarded to stay within the size limits. */
  isComplete = true;

  constructor(experiment: Experiment) {
    const { recording } = experiment;
    this.initialSettings = getLiveSettings(experiment);
    this.input = [...experiment.input];
    if (!recording) return;

    const captures = listCaptures(experiment);
    let settings = this.initialSettings;
    for (const event of recording.events) {
      if ("change" in event) {
        settings = applyRecordedChange(settings, event.change, captures);
        this.events.push({ ...pickMoment(event), settings });
      } else this.events.push(event);
    }
    let ticks = 0;
    for (const frameMs of recording.screenMs) {
      ticks += Math.round(frameMs * TICKS_PER_MS);
      this.screen.times.push(ticks / TICKS_PER_MS);
    }
    this.discardAfter({ ms: recording.endMs });
  }

  /** True if any more would make the log too large to be saved in a file. */
  get isFull(): boolean {
    const { events, input, screen, endMs } = this;
    return (
      Math.max(events.length, input.length) >= LIMITS.inputEvents ||
      screen.times.length >= LIMITS.captureFrames ||
      (this.isComplete && endMs >= 1000 * (LIMITS.seconds - 1))
    );
  }

  /** The stored form of the log. The initial settings and the input are stored in the experiment beside it. */
  toRecording(at: RunMoment | null, timeScale: number | null): Recording {
    const captures = listCaptures(this.initialSettings);
    const initialCaptureCount = captures.length;
    let settings = this.initialSettings;
    const events = this.events.map((event) => {
      if ("hitchMs" in event) return event;
      const change = toRecordedChange(diffLiveSettings(settings, event.settings), captures);
      settings = event.settings;
      return { ...pickMoment(event), change };
    });
    const screenMs = this.screen.times.map(
      (ms, i, times) => Math.round((ms - (times[i - 1] ?? 0)) * TICKS_PER_MS) / TICKS_PER_MS,
    );
    return {
      endMs: this.endMs,
      at,
      screenMs,
      events,
      captures: captures.slice(initialCaptureCount),
      timeScale,
    };
  }

  /** Moves the end of the log to a later wall time. If a lane runs on the real screen, that is its next frame. */
  extendTo(ms: number): void {
    const usesScreen = this.getSettingsAt({ ms }).displays.some(({ display }) => display === SCREEN);
    if (usesScreen) this.screen.times.push(ms);
    this.endMs = ms;
  }

  /** Discards every event, and the frames and input up to the given times, which all lanes have consumed. */
  discardPast(screenMs: number, inputTime: number): void {
    this.initialSettings = this.getSettingsAt({ ms: this.endMs });
    this.events.length = 0;
    this.screen.discardUpTo(screenMs);
    // At least half of the room is freed, so that the log is not full again at once.
    const excessInput = this.input.length - LIMITS.inputEvents / 2;
    this.input.splice(0, Math.max(findEventIndex(this.input, inputTime), excessInput));
    this.isComplete = false;
  }

  /** Ends the log at a moment. Pointer input stays, since it is timed by game time and not by wall time. */
  discardAfter(moment: RunMoment): void {
    this.endMs = moment.ms;
    this.screen.discardAfter(moment.ms);
    this.events.length = this.events.findLastIndex((event) => !isAfter(event, moment)) + 1;
  }

  /** Discards the pointer's input from a game time on, and ends any press that was under way then. */
  discardInputFrom(time: number): void {
    const [lastTime = -1] = this.input.at(-1) ?? [];
    const [, , x = 0, y = 0] = this.input[findEventIndex(this.input, time - INPUT_TIME_EPSILON)] ?? [];
    if (lastTime >= time) this.addInput([time, "none", x, y, 0, 0]);
  }

  getSettingsAt(moment: RunMoment): LiveSettings {
    const lastChange = this.events.findLast((event) => "settings" in event && !isAfter(event, moment));
    return lastChange && "settings" in lastChange ? lastChange.settings : this.initialSettings;
  }

  /** Adds a pointer event, in place of any at or after its time. An event that changes nothing is skipped. */
  addInput(event: InputEvent): void {
    const { input } = this;
    const [time] = event;
    input.length = findEventIndex(input, time - INPUT_TIME_EPSILON) + 1;
    const repeatsLast = input.at(-1)?.every((value, i) => i === 0 || value === event[i]);
    if (!repeatsLast) input.push(event);
  }
}
