import { findEventIndex, type InputEvent, isStroke, type Tool } from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { CHECKPOINT_SECONDS } from "../comparison/index.ts";
import {
  diffLiveSettings,
  type Experiment,
  findRestartCause,
  getLiveSettings,
  VERSION,
} from "../experiment/index.ts";
import { Log, Run, type RunOptions, type RunView, TICKS_PER_MS } from "../run/index.ts";
import { Playhead } from "./playhead.ts";

const OPTIONS = { interval: CHECKPOINT_SECONDS, retention: "latest", live: true, drawn: true } as const;

/** Input times are whole ticks, of this many to the second. */
const INPUT_TICKS = 1e4;
/** Past the last that was read, whichever way that was rounded. */
const FIRST_FREE_TICK = 2;

/** The strokes that drew and erased walls before a time, as if made in a pause at the start. */
function wallsIn(input: readonly InputEvent[], until: number): InputEvent[] {
  const builds = (at: number): boolean => ["wall", "erase"].includes(input[at]?.[1]) && input[at][0] < until;
  return input
    .flatMap((event, at): InputEvent[] =>
      builds(at) ? (builds(at + 1) ? [event] : [event, [0, "none", 0, 0, 0, 0]]) : [],
    )
    .map(([, ...rest], at) => [(FIRST_FREE_TICK + at) / INPUT_TICKS, ...rest]);
}

/** Where the playhead is, in wall time. */
export interface Timeline {
  readonly earliestMs: number;
  readonly nowMs: number;
  readonly endMs: number;
  /** Where the lanes first parted. It stays known after a rewind to before it. */
  readonly divergedMs: number | undefined;
}

/** The one owner of a live run. Commands go into its log, the run follows the log, and everyone else reads `run`. */
export class Playback {
  readonly #options: RunOptions;
  #run: Run;
  #log!: Log;
  #playhead!: Playhead;
  /** Wall time too short to count yet. */
  #spareMs = 0;
  /** Where the lanes first parted, in each round of the comparison. */
  #parted = new Map<number, number>();
  /** A time scale chosen while replaying. It only changes how fast the log plays, until its end. */
  #watchScale: number | null = null;

  static async create(
    experiment: Experiment,
    spareThreads?: RunOptions["countAutoThreads"],
  ): Promise<Playback> {
    const log = new Log(experiment);
    const options = { ...OPTIONS, spareThreads };
    return new Playback(await Run.create(experiment, log, options), options, log, experiment);
  }

  private constructor(run: Run, options: RunOptions, log: Log, experiment: Experiment) {
    this.#options = options;
    this.#run = run;
    this.#follow(log, experiment);
  }

  get run(): RunView {
    return this.#run;
  }

  /** The settings at the playhead, which the run may still be working toward. */
  get experiment(): Experiment {
    const course = this.#log.courseAt(this.#playhead.now);
    const { view, ...rest } = this.#run.experiment;
    return {
      ...rest,
      ...course,
      timeScale: this.#watchScale ?? course.timeScale,
      view: { ...view, at: null },
    };
  }

  get timeline(): Timeline {
    const { earliestMs, now } = this.#playhead;
    return {
      earliestMs,
      nowMs: now.ms,
      endMs: this.#log.endMs,
      divergedMs: this.#parted.get(this.#run.comparisonIndex),
    };
  }

  get caughtUp(): boolean {
    return this.#playhead.settled;
  }

  /** True while the log, or scripted input, has more to play. */
  get replaying(): boolean {
    return this.#playhead.now.ms < this.#log.endMs || (this.#log.input.at(-1)?.[0] ?? -1) > this.#inputTime();
  }

  /** The input time up to which the pointer has drawn strokes, which the lanes may not have reached. */
  get strokesUntil(): number {
    return this.#inputTime();
  }

  /** False once the run has outgrown the log, which then has only its latest part. */
  get logIsComplete(): boolean {
    return this.#log.isComplete;
  }

  /**
   * An experiment that replays this run: all of its log, to open at the present moment or else to play
   * from the start. Of a run that is not `whole`, it is only the present settings.
   */
  record(atNow: boolean): Experiment {
    const [log, { now }, settings] = [this.#log, this.#playhead, this.experiment];
    if (!log.isComplete) return settings;
    const start = { ...settings, ...log.start, input: [...log.input] };
    // Until time has passed, or with nothing in the log but time, the settings say it all.
    if (log.endMs === 0)
      return { ...settings, input: start.input, view: { ...settings.view, at: atNow ? 0 : null } };
    if (!atNow && log.events.length + log.screen.times.length === 0 && this.#watchScale === null)
      return start;
    const time = Math.min(Number(this.#run.lanes[0].time.toFixed(9)), LIMITS.seconds);
    const recording = log.toRecording(atNow ? now : null, this.#watchScale);
    return { ...start, version: VERSION, seconds: atNow && time >= 0.001 ? time : start.seconds, recording };
  }

  /** Lets wall time pass, as one frame of the real screen. */
  elapse(ms: number): void {
    const [{ now }, { endMs }] = [this.#playhead, this.#log];
    if (now.ms >= endMs && this.#watchScale !== null) this.#takeOver();
    const watched = this.#watchScale;
    const speed = watched === null ? 1 : watched / (this.#log.courseAt(now).timeScale || watched || 1);
    const ticks = Math.round((speed * ms + this.#spareMs) * TICKS_PER_MS);
    this.#spareMs += speed * ms - ticks / TICKS_PER_MS;
    if (ticks > 0)
      this.#playhead.playTo(Math.min(now.ms + ticks / TICKS_PER_MS, watched === null ? Infinity : endMs));
  }

  /** Works until told to give way, or until done, in which case it returns true. */
  work(shouldYield: () => boolean = () => false): boolean {
    while (this.#playhead.advance()) {
      const { comparison, lanes, comparisonIndex: round } = this.#run;
      if (comparison.result.divergedAt !== null && !this.#parted.has(round))
        this.#parted.set(round, Math.max(...lanes.map(({ pacer }) => pacer.frameMs)));
      if (shouldYield()) return false;
    }
    if (this.#log.full && !this.replaying && this.#playhead.now.ms === this.#log.endMs)
      this.#playhead.forgetPast();
    return true;
  }

  seek(ms: number): void {
    const { earliestMs } = this.#playhead;
    this.#playhead.seek({
      ms: Math.min(Math.ceil(Math.max(ms, earliestMs) * TICKS_PER_MS - 1e-6) / TICKS_PER_MS, this.#log.endMs),
    });
  }

  move(measure: "steps" | "frames", by: number): void {
    this.#playhead.move(measure, by);
  }

  cancelSeek(): void {
    this.#playhead.abandonGoal();
  }

  /** Freezes every display for a while, from now. */
  hitch(hitchMs: number): void {
    this.#takeOver();
    this.#playhead.record({ hitchMs });
  }

  /** Records the pointer, at a time that no lane has passed, so that it reaches them all alike. */
  point(tool: Tool | "none", x: number, y: number, vx: number, vy: number): void {
    const { input } = this.#log;
    const time = this.#inputTime();
    const { physics } = this.#run.scene;
    const before = input[findEventIndex(input, time)]?.[1] ?? "none";
    if (tool === "none" && before === "none" && physics.pointer !== "read") return;
    this.#takeOver();
    // Finer than a pixel would only lengthen links.
    const grain = Math.max(
      10 ** Math.round(Math.log10(physics.size(this.#run.experiment.bodies) / 1000)),
      0.001,
    );
    const rounded = (value: number, to: number): number =>
      Number((Math.round(Math.min(Math.max(value, -1e6), 1e6) / to) * to).toFixed(3)) + 0;
    const [pvx, pvy] = [vx, vy].map((speed) =>
      physics.pointer === "follow" || isStroke(tool) ? 0 : rounded(speed, 10 * grain),
    );
    this.#log.point([time, tool, rounded(x, grain), rounded(y, grain), pvx, pvy]);
  }

  /** Starts again from time 0, with the present settings and a log that holds only the walls drawn so far. */
  restart(): void {
    const experiment = { ...this.experiment, input: wallsIn(this.#log.input, this.#inputTime()) };
    const log = new Log(experiment);
    this.#run.restart(log);
    this.#follow(log, experiment);
  }

  /** Runs another experiment from its start. If it cannot be allocated, this one goes on. */
  async open(experiment: Experiment): Promise<void> {
    const log = new Log(experiment);
    const run = await Run.create(experiment, log, this.#options);
    this.#run.dispose();
    this.#run = run;
    this.#follow(log, experiment);
  }

  /** Changes some settings on the fly, keeping the bodies where they are if the change allows it. True if it had to start again. */
  async change(changes: Partial<Experiment>): Promise<boolean> {
    const next = { ...this.experiment, ...changes };
    const otherBodies = (["scene", "bodies", "seed"] as const).some(
      (key) => this.experiment[key] !== next[key],
    );
    if (otherBodies || findRestartCause(this.experiment, next)) return this.open(next).then(() => true);
    const showsSpeed = next.view.colour === "speed" && this.experiment.view.colour !== "speed";
    await this.#run.equip(next, next.displays.length);
    if (showsSpeed) this.#playhead.redrawLastStep();

    // Time may have passed meanwhile.
    const before = this.experiment;
    const course = getLiveSettings({ ...before, ...changes });
    const changed = Object.keys(diffLiveSettings(before, course));
    if (changed.join() === "timeScale" && this.#playhead.now.ms < this.#log.endMs)
      this.#watchScale = course.timeScale;
    else if (changed.length > 0) this.#takeOver(course);
    return false;
  }

  dispose(): void {
    this.#run.dispose();
  }

  #follow(log: Log, { recording, view }: Experiment): void {
    this.#log = log;
    this.#playhead = new Playhead(this.#run, log);
    this.#parted.clear();
    this.#watchScale = recording?.timeScale ?? null;
    if (recording?.at) this.#playhead.seek(recording.at);
    else if (view.at !== null) this.#playhead.goTo({ measure: "time", value: view.at });
  }

  /** Makes the present the log's end, and goes on from it on a course. */
  #takeOver(course = getLiveSettings(this.experiment)): void {
    const { now } = this.#playhead;
    this.#playhead.cutFuture();
    this.#watchScale = null;
    for (const [round, ms] of this.#parted) if (ms > now.ms) this.#parted.delete(round);
    if (Object.keys(diffLiveSettings(this.#log.courseAt(now), course)).length > 0)
      this.#playhead.record({ course });
  }

  /** The first input time that is free. Each point of a stroke takes one, though no time passes between them. */
  #inputTime(): number {
    const { input } = this.#log;
    let tick = Math.floor(this.#run.inputRead * INPUT_TICKS) + FIRST_FREE_TICK;
    for (
      let at = findEventIndex(input, tick / INPUT_TICKS);
      input[at]?.[0] === tick / INPUT_TICKS;
      at++, tick++
    )
      if (!isStroke(input[at][1]) && !isStroke(input[at - 1]?.[1] ?? "none")) break;
    return tick / INPUT_TICKS;
  }
}
