import { findEventIndex, type ShouldPause, type Work } from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { CHECKPOINT_SECONDS } from "../comparison/index.ts";
import { diffLiveSettings, type Experiment, findRestartCause, getLiveSettings } from "../experiment/index.ts";
import { MIN_SECONDS } from "../experiment/schema.ts";
import { Log, Run, type RunOptions, type RunView, roundUpToTick, TICKS_PER_MS } from "../run/index.ts";
import { Playhead, type SeekUnit } from "./playhead.ts";
import { extractWallStrokes, findFreeInputTime, type PointerState, toInputEvent } from "./pointer-input.ts";
import { recordHitches } from "./script.ts";
import { TaskList } from "./task-list.ts";

/** Long enough to show a path's shape, and short enough to simulate again at once. */
const TRACED_PAST_MS = 1000;

/** What the page's timeline shows, in milliseconds of wall time. */
export interface Timeline {
  readonly earliestMs: number;
  readonly nowMs: number;
  readonly endMs: number;
  /** When the lanes first diverged. It is remembered after a rewind to before then. */
  readonly divergedMs: number | undefined;
}

/** Plays, rewinds and changes a live run. It writes each command to the log, and the run follows the log. */
export class Playback {
  readonly #options: RunOptions;
  #run: Run;
  #log!: Log;
  #playhead!: Playhead;
  #tasks = new TaskList();
  /** Wall time that was left over when the last frame was rounded to whole ticks. */
  #remainderMs = 0;
  /** When the lanes first diverged, by the index of the comparison. */
  #divergedMs = new Map<number, number>();
  /** A time scale that was chosen during a replay. Until the log's end, it only sets how fast the log is played. */
  #replayTimeScale: number | null = null;

  static async create(
    experiment: Experiment,
    host: Pick<RunOptions, "countAutoThreads" | "runWork" | "usesLoggedScreen"> = {},
  ): Promise<Playback> {
    const log = new Log(experiment);
    const options: RunOptions = {
      interval: CHECKPOINT_SECONDS,
      usesLoggedScreen: true,
      isDrawn: true,
      ...host,
    };
    return new Playback(await Run.create(experiment, log, options), options, log, experiment);
  }

  private constructor(run: Run, options: RunOptions, log: Log, experiment: Experiment) {
    this.#options = options;
    this.#run = run;
    this.#startLog(log, experiment);
  }

  get run(): RunView {
    return this.#run;
  }

  /** The settings at the playhead, which the run may not have caught up with yet. */
  get experiment(): Experiment {
    const settings = this.#log.getSettingsAt(this.#playhead.now);
    const { view, ...rest } = this.#run.experiment;
    return {
      ...rest,
      ...settings,
      timeScale: this.#replayTimeScale ?? settings.timeScale,
      view: { ...view, at: null },
    };
  }

  /** The settings at the playhead, and the walls that have been drawn by then. */
  get setup(): Experiment {
    return { ...this.experiment, input: extractWallStrokes(this.#log.input, this.nextInputTime) };
  }

  /**
   * The setup with this run's hitches, to be played from the start. With `withPointer` it has all of the pointer's input,
   * unless the settings have changed, since that would then no longer fit.
   */
  toScript(withPointer: boolean): Experiment {
    const { setup } = this;
    const log = this.#log;
    const recording = log.isComplete ? recordHitches(log, setup) : undefined;
    const keepsInput = withPointer && log.isComplete && log.events.every((event) => "hitchMs" in event);
    return { ...setup, ...(keepsInput && { input: [...log.input] }), ...(recording && { recording }) };
  }

  get timeline(): Timeline {
    return {
      earliestMs: this.#playhead.earliestMs,
      nowMs: this.#playhead.now.ms,
      endMs: this.#log.endMs,
      divergedMs: this.#divergedMs.get(this.#run.comparisonIndex),
    };
  }

  get caughtUp(): boolean {
    return this.#playhead.caughtUp;
  }

  /** True while the worlds are in the middle of some work, so that their state is not one that the run passes through. */
  get isMidStep(): boolean {
    return this.#tasks.isPaused;
  }

  /** True while there is recorded time or scripted input still to play. */
  get isReplaying(): boolean {
    const lastInputTime = this.#log.input.at(-1)?.[0] ?? -1;
    return this.#playhead.now.ms < this.#log.endMs || lastInputTime > this.nextInputTime;
  }

  /** The time that the next pointer event will get. Wall strokes before it are drawn even if no lane has reached them. */
  get nextInputTime(): number {
    return findFreeInputTime(this.#log.input, this.#playhead.inputConsumedUntil);
  }

  /** False once the run has outgrown the log, which then holds only the latest part. */
  get logIsComplete(): boolean {
    return this.#log.isComplete;
  }

  /**
   * An experiment that replays this run. If the log is not complete, it has only the current settings.
   *
   * @param opensAtNow It opens paused at the present moment. Otherwise it plays from the start.
   */
  toExperiment(opensAtNow: boolean): Experiment {
    const log = this.#log;
    const current = this.experiment;
    if (!log.isComplete) return current;
    const input = [...log.input];
    if (log.endMs === 0) return { ...current, input, view: { ...current.view, at: opensAtNow ? 0 : null } };

    const initial = { ...current, ...log.initialSettings, input };
    const logHasContent =
      log.events.length > 0 || log.screen.times.length > 0 || this.#replayTimeScale !== null;
    if (!opensAtNow && !logHasContent) return initial;
    const gameTime = Math.min(Number(this.#run.lanes[0].time.toFixed(9)), LIMITS.seconds);
    return {
      ...initial,
      seconds: opensAtNow && gameTime >= MIN_SECONDS ? gameTime : initial.seconds,
      recording: log.toRecording(opensAtNow ? this.#playhead.now : null, this.#replayTimeScale),
    };
  }

  /** Advances the playhead by one frame of the real screen. `work` then does the simulating. */
  addFrame(frameMs: number): void {
    const { now } = this.#playhead;
    const { endMs } = this.#log;
    if (now.ms >= endMs && this.#replayTimeScale !== null) this.#goLive();
    const replayScale = this.#replayTimeScale;
    // A stretch that was recorded at a time scale of 0 is played at its own speed.
    const speed =
      replayScale === null ? 1 : replayScale / (this.#log.getSettingsAt(now).timeScale || replayScale || 1);
    const ticks = Math.round((speed * frameMs + this.#remainderMs) * TICKS_PER_MS);
    this.#remainderMs += speed * frameMs - ticks / TICKS_PER_MS;
    const limitMs = replayScale === null ? Infinity : endMs;
    if (ticks > 0) this.#playhead.playTo(Math.min(now.ms + ticks / TICKS_PER_MS, limitMs));
  }

  /** Has some work done between two steps, such as reading every body. */
  schedule(work: Work): void {
    this.#tasks.add(work);
  }

  /**
   * Simulates toward the playhead. Returns true if it got there.
   *
   * @param shouldYield Stops it between two increments, when the picture can be drawn.
   * @param shouldPause Stops it inside one.
   */
  work(shouldYield: () => boolean = () => false, shouldPause: ShouldPause = () => false): boolean {
    const tasks = this.#tasks;
    // Work that has lasted several frames is drawn before any more begins.
    const wasPaused = tasks.isPaused;
    while (!tasks.isEmpty || this.#playhead.advance()) {
      if (!tasks.isEmpty) tasks.resume(shouldPause);
      if (tasks.isEmpty) this.#noteDivergence();
      if (wasPaused || tasks.isPaused || shouldYield()) return false;
    }
    if (this.#log.isFull && !this.isReplaying && this.#playhead.now.ms === this.#log.endMs)
      this.#playhead.discardPast();
    return true;
  }

  /** Jumps to a wall time, or as near to it as the log goes. */
  seek(ms: number): void {
    const rounded = roundUpToTick(Math.max(ms, this.#playhead.earliestMs));
    this.#playhead.seekToMoment({ ms: Math.min(rounded, this.#log.endMs) });
  }

  /** `count` may be negative. */
  seekBy(unit: SeekUnit, count: number): void {
    this.#playhead.seekBy(unit, count);
  }

  /** Traces a body, or with none stops. With `withPast`, its latest moves are simulated again, so that it has a path at once. */
  follow(body: number | undefined, withPast: boolean): void {
    this.#run.follow(body);
    if (body !== undefined && withPast) this.#playhead.replay(TRACED_PAST_MS);
  }

  cancelSeek(): void {
    this.#playhead.cancelSeek();
  }

  /** Freezes every display for a while, starting now. */
  addHitch(hitchMs: number): void {
    this.#goLive();
    this.#playhead.record({ hitchMs });
  }

  recordPointer(pointer: PointerState): void {
    const { input } = this.#log;
    const { scene, experiment } = this.#run;
    const time = this.nextInputTime;
    const previousTool = input[findEventIndex(input, time)]?.[1] ?? "none";
    const isOnlyHovering = pointer.tool === "none" && previousTool === "none";
    if (isOnlyHovering && scene.physics.pointer !== "read") return;
    this.#goLive();
    this.#log.addInput(toInputEvent(time, pointer, scene.physics, experiment.bodies));
  }

  /** Starts again from time 0, with the current settings and the walls that have been drawn. */
  restart(): void {
    const experiment = this.setup;
    const log = new Log(experiment);
    this.#startLog(log, experiment, true);
  }

  /** Runs another experiment from its start. If there is no memory for it, this throws and the current one continues. */
  async open(experiment: Experiment): Promise<void> {
    const log = new Log(experiment);
    const run = await Run.create(experiment, log, this.#options);
    this.#run.dispose();
    this.#run = run;
    this.#tasks = new TaskList();
    this.#startLog(log, experiment);
  }

  /** Changes settings, and keeps the bodies' state if the change allows that. Returns true if it had to restart. */
  async change(changes: Partial<Experiment>): Promise<boolean> {
    const current = this.experiment;
    const next = { ...current, ...changes };
    const needsNewBodies = (["scene", "bodies", "seed"] as const).some((key) => current[key] !== next[key]);
    if (needsNewBodies || findRestartCause(current, next)) {
      await this.open(current.scene === next.scene ? { ...next, input: this.setup.input } : next);
      return true;
    }
    this.#tasks.add(await this.#run.prepareFor(next));
    if (next.view.colour === "speed" && current.view.colour !== "speed")
      this.#playhead.requestPreviousPositions();

    // The playhead may have moved during the await, so the settings are read again.
    const before = this.experiment;
    const settings = getLiveSettings({ ...before, ...changes });
    const changedKeys = Object.keys(diffLiveSettings(before, settings));
    const isInThePast = this.#playhead.now.ms < this.#log.endMs;
    if (changedKeys.join() === "timeScale" && isInThePast) this.#replayTimeScale = settings.timeScale;
    else if (changedKeys.length > 0) this.#goLive(settings);
    return false;
  }

  dispose(): void {
    this.#run.dispose();
  }

  #startLog(log: Log, { recording, view }: Experiment, restartsRun = false): void {
    this.#log = log;
    this.#playhead = new Playhead(this.#run, log, this.#tasks, restartsRun);
    this.#divergedMs.clear();
    this.#replayTimeScale = recording?.timeScale ?? null;
    if (recording?.at) this.#playhead.seekToMoment(recording.at);
    else if (view.at !== null) this.#playhead.seekToTarget({ unit: "time", value: view.at });
  }

  #noteDivergence(): void {
    const { comparison, lanes, comparisonIndex } = this.#run;
    if (comparison.result.divergedAt !== null && !this.#divergedMs.has(comparisonIndex))
      this.#divergedMs.set(comparisonIndex, Math.max(...lanes.map(({ pacer }) => pacer.frameMs)));
  }

  /** Stops replaying: discards the rest of the log, and continues from the present under `settings`. */
  #goLive(settings = getLiveSettings(this.experiment)): void {
    const { now } = this.#playhead;
    // Input that lies ahead of a run that was never rewound is a script, which goes on under the new settings.
    if (now.ms < this.#log.endMs) this.#log.discardInputFrom(this.nextInputTime);
    this.#playhead.discardFuture();
    this.#replayTimeScale = null;
    for (const [index, ms] of this.#divergedMs) if (ms > now.ms) this.#divergedMs.delete(index);
    const changes = diffLiveSettings(this.#log.getSettingsAt(now), settings);
    if (Object.keys(changes).length > 0) this.#playhead.record({ settings });
  }
}
