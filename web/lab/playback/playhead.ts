import { SAME_TIME } from "../../sim/index.ts";
import { SCREEN } from "../displays/index.ts";
import type { Course } from "../experiment/index.ts";
import { isAfter, type Log, type Moment, type Run } from "../run/index.ts";
import { type Keyframe, Keyframes } from "./keyframes.ts";

/** Wall time comes in tenths of a millisecond, as in a browser, so that a log of it is short and exact. */
export const TICKS_A_MS = 10;
/** The frames that the real screen is taken to have shown while nobody was watching. */
const NOMINAL_FRAME_MS = 1000 / 60;
const START: Moment = { ms: 0, progress: 0 };

/** A place in the run other than a wall time: the first lane's count of steps or frames, or its game time. */
export interface Goal {
  readonly measure: "steps" | "frames" | "time";
  readonly value: number;
}

/** Moves a run along its log, either way. It reads no clock: its owner says where to go and when to give way. */
export class Playhead {
  /** The moment that the run is working toward. */
  now: Moment = { ms: 0 };
  /** True when there is no work left. */
  settled = false;
  readonly #run: Run;
  readonly #log: Log;
  #keyframes = new Keyframes();
  /** The run has not passed this. */
  #reached = START;
  #goal: Goal | undefined;
  #wantsLastStep = false;

  constructor(run: Run, log: Log) {
    this.#run = run;
    this.#log = log;
    this.#keyframes.add(run, START);
  }

  /** Goes on to a wall time. Past the log's end, that is a new frame of the real screen. */
  playTo(wantedMs: number): void {
    const log = this.#log;
    const ms = Math.ceil(wantedMs * TICKS_A_MS - 1e-6) / TICKS_A_MS;
    if (ms > log.endMs) {
      if (log.courseAt({ ms }).displays.some(({ display }) => display === SCREEN)) log.screen.times.push(ms);
      log.endMs = ms;
    }
    this.now = { ms: Math.max(ms, this.now.ms) };
    this.settled = false;
  }

  /** Goes to a moment of the log, by way of a keyframe where that is nearer. */
  seek(moment: Moment): void {
    const keyframe = this.#keyframes.lastWhere((each) => !isAfter(each.moment, moment));
    if (isAfter(this.#reached, moment) || (keyframe && isAfter(keyframe.moment, this.#reached)))
      this.#rewind(keyframe);
    this.now = moment;
    this.#goal = undefined;
    this.redrawLastStep();
  }

  /** Goes forward or back by some of the first lane's steps or frames. */
  move(measure: "steps" | "frames", by: number): void {
    const from = this.#goal?.measure === measure ? this.#goal.value : this.#measure(measure);
    this.goTo({ measure, value: Math.max(0, from + by) });
  }

  goTo(goal: Goal): void {
    if (goal.measure !== "time" && goal.value < this.#measure(goal.measure)) {
      const before = ({ lanes: [first] }: Keyframe): boolean =>
        (goal.measure === "steps" ? first.steps : first.pacer.frames) < goal.value;
      this.#rewind(this.#keyframes.lastWhere(before));
      this.now = this.#reached;
    }
    this.#goal = goal;
    this.redrawLastStep();
  }

  abandonGoal(): void {
    this.#goal = undefined;
  }

  /** Asks that, once settled, the positions before each lane's last step be known. A restored world lacks them. */
  redrawLastStep(): void {
    this.#wantsLastStep = true;
    this.settled = false;
  }

  /** Makes the present the end of the log, so that something new can happen there. */
  cutFuture(): void {
    this.#goal = undefined;
    this.#log.cutAfter(this.now);
    this.#keyframes.cutAfter(this.now);
  }

  record(what: { hitchMs: number } | { course: Course }): void {
    this.#log.events.push({ ...this.now, ...what });
    this.settled = false;
  }

  /** Does one piece of work. False if there was none left. */
  advance(): boolean {
    const run = this.#run;
    if (this.#goal && this.#reachedGoal(this.#goal)) this.#hold();
    const keyframeMs = Math.max(this.#keyframes.dueMs(run), this.#reached.ms);
    const stopsForKeyframe = keyframeMs < this.now.ms;
    this.#reached = stopsForKeyframe ? { ms: keyframeMs } : this.now;
    const batch = run.scene.physics.coupled ? 1 : Math.ceil(4e6 / Math.max(run.experiment.bodies, 4000));
    if (run.advanceTo(this.#reached, this.#goal ? 1 : batch)) return true;

    if (stopsForKeyframe) this.#keyframes.add(run, this.#reached);
    else if (this.#goal) this.#pursue(this.#goal);
    else if (this.#wantsLastStep) this.#retakeLastStep();
    else this.settled = true;
    return !this.settled;
  }

  /** With no keyframe, it goes back to the first, or runs the start again. */
  #rewind(keyframe = this.#keyframes.first): void {
    if (keyframe) this.#run.restore(keyframe);
    else this.#run.restart(this.#log);
    this.#reached = keyframe?.moment ?? START;
  }

  #measure(measure: Goal["measure"]): number {
    const [first] = this.#run.lanes;
    return measure === "frames" ? first.pacer.frames : first[measure];
  }

  #reachedGoal({ measure, value }: Goal): boolean {
    const { owed, span } = this.#run.lanes[0].pacer;
    if (measure === "frames") return owed === 0 && this.#measure(measure) >= value;
    // A goal in game time is the last step that does not pass it.
    const next = measure === "time" && owed > 0 ? span - 2 * SAME_TIME : 0;
    return this.#measure(measure) + next >= value - SAME_TIME;
  }

  /** Stops the first lane where it is. */
  #hold(): void {
    const [{ pacer, progress }] = this.#run.lanes;
    const { ms } = this.#reached;
    this.#goal = undefined;
    this.now = pacer.dueMs <= ms ? { ms, progress } : { ms };
  }

  /** Lets time pass up to the first lane's next frame. */
  #pursue({ measure }: Goal): void {
    const { lanes, experiment, rejoining } = this.#run;
    const { dueMs } = lanes[0].pacer;
    if (measure !== "frames" && experiment.timeScale === 0 && this.now.ms >= this.#log.endMs)
      this.#goal = undefined;
    else if (rejoining) this.playTo(this.now.ms + 1 / TICKS_A_MS);
    else this.playTo(dueMs < Infinity ? dueMs : Math.max(this.now.ms, this.#log.endMs) + NOMINAL_FRAME_MS);
  }

  #retakeLastStep(): void {
    const { lanes } = this.#run;
    this.#wantsLastStep = false;
    if (
      lanes.every(({ steps, worlds: { world } }) => steps === 0 || world.hasPrevious || !world.keepsPrevious)
    )
      return;
    const behind = (keyframe: Keyframe): boolean =>
      !isAfter(keyframe.moment, this.now) &&
      keyframe.lanes.every(({ steps }, index) => steps < (lanes[index]?.steps ?? Infinity));
    this.#rewind(this.#keyframes.lastWhere(behind));
  }
}
