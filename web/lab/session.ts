import { eventAt, type InputEvent, type Tool } from "../sim/input.ts";
import { weighChange } from "./change.ts";
import { SAME_MS, ScreenLog } from "./display.ts";
import { SCREEN } from "./display-spec.ts";
import type { Experiment } from "./experiment.ts";
import { type Keyframe, Keyframes } from "./keyframes.ts";
import type { Lane } from "./lane.ts";
import { LIMITS } from "./limits.ts";
import { Rig } from "./rig.ts";

const CHECKPOINT_SECONDS = 0.1;
/** The frames that the real screen is taken to have shown while nobody was watching. */
const NOMINAL_FRAME_MS = 1000 / 60;

/** A place in the run other than a wall time: the first lane's count of steps or frames, or its game time. */
export type Goal = { measure: "steps" | "frames" | "time"; value: number };

/**
 * An experiment that runs live: fed wall time as it passes, changed on the fly, played with and
 * rewound. It reads no clock; its owner says what time it is and when to give way.
 */
export class Session {
  rig: Rig;
  /** The wall time that the lanes are working toward, and the furthest it has been. */
  nowMs = 0;
  endMs = 0;
  /** False once a change on the fly means that a replay from the start would end elsewhere. */
  replayable = true;
  /** Where the lanes first parted. It stays known after a rewind to before it. */
  partedMs: number | undefined;
  readonly #screen: ScreenLog;
  #keyframes: Keyframes;
  #goal: Goal | undefined;
  #stalls: [fromMs: number, toMs: number][] = [];
  #mustRejoin = false;

  static async create(experiment: Experiment): Promise<Session> {
    const screen = new ScreenLog();
    return new Session(await Session.#newRig(experiment, screen), screen);
  }

  static #newRig(experiment: Experiment, screen: ScreenLog): Promise<Rig> {
    return Rig.create(experiment, { interval: CHECKPOINT_SECONDS, keeps: "latest", screen });
  }

  private constructor(rig: Rig, screen: ScreenLog) {
    this.rig = rig;
    this.#screen = screen;
    this.#keyframes = new Keyframes(rig);
    this.#beginHistory();
  }

  get experiment(): Experiment {
    return this.rig.experiment;
  }

  get earliestMs(): number {
    return this.#keyframes.earliestMs ?? this.nowMs;
  }

  /** True between a change and the moment that time next moves, when the lanes rejoin. */
  get rejoining(): boolean {
    return this.#mustRejoin;
  }

  /** True when there is no work left. */
  get settled(): boolean {
    return !this.#goal && !this.#nextLane();
  }

  /** True while there is recorded input yet to be played. */
  get replayingInput(): boolean {
    return (this.experiment.input.at(-1)?.[0] ?? -1) > this.#inputTime();
  }

  /** Lets wall time pass, as one frame of the real screen. */
  elapse(ms: number): void {
    this.#rejoinIfDue();
    this.nowMs += ms;
    this.endMs = Math.max(this.endMs, this.nowMs);
    this.#screen.reach(this.nowMs);
  }

  /** Works until told to give way, or until done, in which case it returns true. */
  work(shouldYield: () => boolean = () => false): boolean {
    const { scene, experiment } = this.rig;
    const batch = scene.coupled ? 1 : Math.ceil(4e6 / Math.max(experiment.bodies, 4000));
    do {
      const lane = this.#nextLane();
      if (lane) this.#workOn(lane, batch);
      else if (!this.#pursueGoal()) return true;
      if (this.rig.comparison.findings.partedAt !== null) this.partedMs ??= lane?.progress.frameMs;
    } while (!shouldYield());
    return false;
  }

  /** Freezes every display for a while, from now. */
  hitch(ms: number): void {
    this.#cutFuture();
    this.#stalls.push([this.nowMs, this.nowMs + ms]);
  }

  /** Records the pointer, at a game time that no lane has passed, so that it reaches them all alike. */
  point(tool: Tool | "none", x: number, y: number, vx: number, vy: number): void {
    const { input } = this.experiment;
    const time = this.#inputTime();
    if (tool === "none" && (input[eventAt(input, time)]?.[1] ?? "none") === "none") return;
    this.#cutFuture();
    input.length = eventAt(input, time - 1e-9) + 1;
    const [px, py, pvx, pvy] = [x, y, vx, vy].map(
      (value) => Number(Math.min(Math.max(value, -1e6), 1e6).toFixed(3)) + 0,
    );
    const event: InputEvent = [time, tool, px, py, pvx, pvy];
    // A pointer at rest adds nothing.
    if (!input.at(-1)?.every((value, i) => i === 0 || value === event[i])) input.push(event);
    if (input.length >= LIMITS.inputEvents) {
      input.splice(0, LIMITS.inputEvents / 2);
      this.replayable = false;
      this.#beginHistory();
    }
  }

  /** Goes to a wall time, by way of a keyframe where that is nearer. */
  seek(ms: number): void {
    this.#rejoinIfDue();
    const target = Math.min(Math.max(ms, this.earliestMs), this.endMs);
    const keyframe = this.#keyframes.lastWhere(({ nowMs }) => nowMs <= target);
    const reachedMs = Math.min(...this.rig.lanes.map(({ progress }) => progress.frameMs));
    if (keyframe && (target < this.nowMs || keyframe.nowMs > reachedMs)) this.#restore(keyframe);
    this.nowMs = target;
    this.#goal = undefined;
  }

  /** Goes forward or back by some of the first lane's steps or frames. */
  move(measure: "steps" | "frames", by: number): void {
    this.#rejoinIfDue();
    const from = this.#goal?.measure === measure ? this.#goal.value : this.#measure(measure);
    this.goTo({ measure, value: Math.max(0, from + by) });
  }

  goTo(goal: Goal): void {
    if (goal.value < this.#measure(goal.measure)) {
      // Strictly before, so that the last step is taken again and leaves its previous positions.
      const keyframe = this.#keyframes.lastWhere(
        ({ lanes: [{ progress }] }) => progress[goal.measure] < goal.value,
      );
      if (keyframe) this.#restore(keyframe);
    }
    this.#goal = goal;
  }

  /** Gives up a goal that has not been reached yet. */
  abandonGoal(): void {
    this.#goal = undefined;
  }

  /** Starts again from time 0, with the recorded input or without. */
  restart(keepInput: boolean): void {
    if (!keepInput) this.experiment.input.length = 0;
    this.rig.restartWorlds();
    this.#startOver();
  }

  /** Runs another experiment from its start. If it cannot be allocated, this one goes on. */
  async open(experiment: Experiment): Promise<void> {
    const rig = await Session.#newRig(experiment, this.#screen);
    this.rig.dispose();
    this.rig = rig;
    this.#startOver();
  }

  /** Changes the experiment on the fly, keeping the bodies where they are if the change allows it. */
  async change(next: Experiment): Promise<void> {
    const before = this.experiment;
    const change = weighChange(before, next);
    if (change.restarts) return this.open({ ...next, input: [] });

    if (change.otherLaneCount) {
      const rig = await Session.#newRig(next, this.#screen);
      rig.adopt(this.rig.lanes[0].world);
      this.rig.dispose();
      this.rig = rig;
    } else if (change.needsNewWorlds) {
      await this.rig.rehouse(next);
    } else if (next.backend !== before.backend) {
      await this.rig.setBackend(next);
    }
    if (!change.altersRun) {
      this.rig.experiment = next;
      this.#keepPrevious();
      if (change.otherShadows) this.#beginKeyframes();
      return;
    }

    this.#cutFuture();
    this.rig.configure(next);
    if (change.altersResult && this.rig.lanes[0].time > 0) this.replayable = false;
    if (change.otherLaneCount) this.rig.begin(this.nowMs);
    else if (next.displays.length > 1) this.#mustRejoin = true;
    else this.#carryOnAlone(change.altersDisplays);
    this.#beginHistory();
  }

  dispose(): void {
    this.rig.dispose();
  }

  #carryOnAlone(newDisplay: boolean): void {
    const { rig } = this;
    const [lane] = rig.lanes;
    if (newDisplay) lane.display = rig.newDisplay(0, this.nowMs);
    rig.adopt(lane.world);
    rig.compareAnew();
  }

  /**
   * Lanes that have parted would never agree again, whatever the new settings, so they all go on
   * from the first one's state. That waits until time moves, so a paused picture stays as it is.
   */
  #rejoinIfDue(): void {
    if (!this.#mustRejoin) return;
    this.#mustRejoin = false;
    this.rig.adopt(this.rig.lanes[0].world);
    this.rig.begin(this.nowMs);
    this.#beginHistory();
  }

  #startOver(): void {
    this.nowMs = 0;
    this.#cutFuture();
    this.#stalls = [];
    this.#mustRejoin = false;
    this.replayable = true;
    this.rig.begin(0);
    this.#beginHistory();
  }

  #beginHistory(): void {
    this.#goal = undefined;
    this.partedMs = undefined;
    this.#keepPrevious();
    this.#beginKeyframes();
  }

  #beginKeyframes(): void {
    this.#keyframes = new Keyframes(this.rig);
    this.#keyframes.offer(this.nowMs);
  }

  #keepPrevious(): void {
    for (const lane of this.rig.lanes)
      lane.keepPrevious(lane.interpolates || this.experiment.view.colour === "speed");
  }

  #cutFuture(): void {
    const { nowMs } = this;
    this.endMs = nowMs;
    this.#screen.cut(nowMs);
    this.#stalls = this.#stalls.filter(([fromMs]) => fromMs <= nowMs);
    this.#keyframes.keepWhere((keyframe) => keyframe.nowMs <= nowMs);
    if (this.rig.comparison.findings.partedAt === null) this.partedMs = undefined;
  }

  #restore(keyframe: Keyframe): void {
    for (const lane of this.rig.lanes) lane.restore(keyframe.lanes[lane.index]);
    const lastPassed = Math.max(...keyframe.lanes.map(({ progress }) => progress.checkpoint)) - 1;
    this.rig.comparison.rewind(keyframe.findings, lastPassed);
    this.nowMs = keyframe.nowMs;
  }

  #inputTime(): number {
    return (Math.floor(Math.max(...this.rig.lanes.map((lane) => lane.time)) * 1e4) + 2) / 1e4;
  }

  #measure(measure: Goal["measure"]): number {
    return this.rig.lanes[0].progress[measure];
  }

  #reachedGoal(): boolean {
    const goal = this.#goal;
    if (!goal) return false;
    const { owed, span } = this.rig.lanes[0].progress;
    if (goal.measure === "frames") return owed === 0 && this.#measure("frames") >= goal.value;
    // A goal in game time is the last step that does not pass it.
    const next = goal.measure === "time" && owed > 0 ? span - 2e-7 : 0;
    return this.#measure(goal.measure) + next >= goal.value - 1e-7;
  }

  /** The lane that is furthest behind, if any has work. */
  #nextLane(): Lane | undefined {
    let next: Lane | undefined;
    let earliestMs = this.nowMs + SAME_MS;
    for (const lane of this.rig.lanes) {
      if (lane.index === 0 && this.#reachedGoal()) continue;
      const atMs = lane.progress.owed > 0 ? lane.progress.frameMs : lane.display.dueMs;
      if (atMs < earliestMs) [next, earliestMs] = [lane, atMs];
    }
    return next;
  }

  #workOn(lane: Lane, batch: number): void {
    const { dueMs } = lane.display;
    if (lane.progress.owed > 0) lane.work(this.#goal && lane.index === 0 ? 1 : batch);
    else if (this.#stalls.some(([fromMs, toMs]) => dueMs > fromMs && dueMs < toMs)) lane.display.advance(0);
    else lane.beginFrame();
  }

  /** With every lane caught up: lets more time pass if a goal needs it, and says whether it did. */
  #pursueGoal(): boolean {
    const [first] = this.rig.lanes;
    if (this.experiment.displays.some(({ display }) => display === SCREEN)) {
      const { oldestMs } = this.#screen;
      if (this.earliestMs < oldestMs) this.#keyframes.keepWhere(({ nowMs }) => nowMs >= oldestMs);
    }
    if (first.progress.owed === 0) this.#keyframes.offer(this.nowMs);
    const stuck = this.#goal?.measure !== "frames" && this.experiment.timeScale === 0;
    if (!this.#goal || this.#reachedGoal() || stuck) {
      this.#goal = undefined;
      return false;
    }
    const goal = this.#goal;
    const { dueMs } = first.display;
    this.elapse(dueMs < Infinity ? dueMs - this.nowMs : NOMINAL_FRAME_MS);
    this.#goal = goal;
    return true;
  }
}
