import { TIME_EPSILON } from "../../sim/index.ts";
import { countWhile } from "../../util/search.ts";
import { isAfter, type LiveSettings, type RunMoment } from "../experiment/index.ts";
import { type Log, type Run, TICKS_PER_MS } from "../run/index.ts";
import { type Keyframe, Keyframes } from "./keyframes.ts";

/** The frames that the real screen is taken to have shown while nobody was watching. */
const NOMINAL_FRAME_MS = 1000 / 60;
const START: RunMoment = { ms: 0, progress: 0 };

/** A place in the run other than a wall time: the first lane's count of steps or frames, or its game time. */
export interface Goal {
  readonly measure: "steps" | "frames" | "time";
  readonly value: number;
}

/** Moves a run along its log, either way. It reads no clock: its owner says where to go and when to give way. */
export class Playhead {
  /** The moment that the run is working toward. */
  now: RunMoment = { ms: 0 };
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
    const ms = Math.ceil(wantedMs * TICKS_PER_MS - 1e-6) / TICKS_PER_MS;
    if (ms > this.#log.endMs) this.#log.extendTo(ms);
    this.now = { ms: Math.max(ms, this.now.ms) };
    this.settled = false;
  }

  /** Goes to a moment of the log, by way of a keyframe where that is nearer. */
  seek(moment: RunMoment): void {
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

  record(what: { hitchMs: number } | { course: LiveSettings }): void {
    this.#log.events.push({ ...this.now, ...what });
    this.settled = false;
  }

  /** The earliest wall time that can be gone back to. */
  get earliestMs(): number {
    return this.#log.isComplete ? 0 : (this.#keyframes.first?.moment ?? this.now).ms;
  }

  /** Starts the log and the keyframes afresh from here. The run must be settled at the log's end. */
  forgetPast(): void {
    const { lanes } = this.#run;
    const least = (values: number[]): number => Math.min(...values);
    this.#log.forgetPast(
      least(lanes.map(({ pacer }) => pacer.frameMs)),
      least(lanes.map(({ worlds }) => worlds.world.clock.inputTime)),
    );
    this.#run.forgetEvents();
    this.#keyframes = new Keyframes();
    this.#keyframes.add(this.#run, this.now);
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
    else if (this.#log.isComplete) this.#run.restart(this.#log);
    else return;
    this.#reached = keyframe?.moment ?? START;
  }

  #measure(measure: Goal["measure"]): number {
    const [first] = this.#run.lanes;
    return measure === "frames" ? first.pacer.frames : first[measure];
  }

  #reachedGoal({ measure, value }: Goal): boolean {
    const { pendingSteps: owed, gameTimePerStep: span } = this.#run.lanes[0].pacer;
    if (measure === "frames") return owed === 0 && this.#measure(measure) >= value;
    // A goal in game time is the last step that does not pass it.
    const next = measure === "time" && owed > 0 ? span - 2 * TIME_EPSILON : 0;
    return this.#measure(measure) + next >= value - TIME_EPSILON;
  }

  /** Stops the first lane where it is. */
  #hold(): void {
    const [{ pacer, progress }] = this.#run.lanes;
    const { ms } = this.#reached;
    this.#goal = undefined;
    this.now = pacer.dueMs <= ms ? { ms, progress } : { ms };
  }

  /** Lets time pass up to the first lane's next frame, or to an event that may move that. So a lane is only ever held within one tick. */
  #pursue({ measure }: Goal): void {
    const { lanes, experiment, resyncPending: rejoining } = this.#run;
    const [{ ms }, { events, endMs }] = [this.now, this.#log];
    const eventMs = events[countWhile(events, (event) => event.ms <= ms)]?.ms ?? Infinity;
    const nextMs = rejoining ? ms + 1 / TICKS_PER_MS : Math.min(lanes[0].pacer.dueMs, eventMs);
    if (measure !== "frames" && experiment.timeScale === 0 && ms >= endMs) this.#goal = undefined;
    else this.playTo(nextMs < Infinity ? nextMs : Math.max(ms, endMs) + NOMINAL_FRAME_MS);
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
