import { TIME_EPSILON, type Work } from "../../sim/index.ts";
import { countWhile } from "../../util/search.ts";
import { isAfter, type RunMoment } from "../experiment/index.ts";
import { type LaneView, type Log, type Run, roundUpToTick, TICKS_PER_MS } from "../run/index.ts";
import type { LogAction } from "../run/log.ts";
import { type Keyframe, Keyframes } from "./keyframes.ts";
import type { TaskList } from "./task-list.ts";

/** When the user steps past the end of the log, the real screen is assumed to have run at 60 Hz. */
const ASSUMED_SCREEN_FRAME_MS = 1000 / 60;

/** One increment of work is about this many bodies × steps. That is a few milliseconds, and the page draws between increments. */
const BODY_STEPS_PER_INCREMENT = 4e6;
/** A step of a small world has a fixed cost of about this many bodies. */
const MIN_BODIES_PER_STEP = 4000;

const START: RunMoment = { ms: 0, progress: 0 };

/** What the first lane's position can be counted in. `progress` counts both its frames and its steps. */
export type SeekUnit = "steps" | "frames" | "progress";

/** A place to seek to whose wall time is not known yet: a count or a game time of the first lane. */
export interface SeekTarget {
  readonly unit: SeekUnit | "time";
  readonly value: number;
}

function countIn(unit: SeekUnit, { steps, pacer: { frames } }: Keyframe["lanes"][number] | LaneView): number {
  return { steps, frames, progress: steps + frames }[unit];
}

/** Moves a run forward or backward along its log. It reads no clock: its owner says where to go, and runs the tasks that `advance` sets. */
export class Playhead {
  /** The moment that the run is working toward. */
  now: RunMoment = { ms: 0 };
  /** True when the run has reached `now`. */
  caughtUp = false;
  readonly #run: Run;
  readonly #log: Log;
  readonly #tasks: TaskList;
  /** Where the run is about to be put back to, which takes a while in a large world. */
  #destination: Keyframe | "start" | undefined;
  #keyframes = new Keyframes();
  /** The run is at or before this moment. */
  #simulatedUpTo = START;
  #target: SeekTarget | undefined;
  #needsPreviousPositions = false;

  /** @param restartsRun The run is still following another log. */
  constructor(run: Run, log: Log, tasks: TaskList, restartsRun: boolean) {
    this.#run = run;
    this.#log = log;
    this.#tasks = tasks;
    if (restartsRun) this.#goBackTo("start");
    else tasks.add(this.#keyframes.add(run, START));
  }

  /** The input time up to which the lanes have read the input. */
  get inputConsumedUntil(): number {
    return this.#destination === "start" ? 0 : (this.#destination ?? this.#run).inputConsumedUntil;
  }

  /** The earliest wall time that can be rewound to. */
  get earliestMs(): number {
    return this.#log.isComplete ? 0 : (this.#keyframes.first?.moment ?? this.now).ms;
  }

  /** Plays forward to a wall time, and extends the log if that is past its end. */
  playTo(requestedMs: number): void {
    const ms = roundUpToTick(requestedMs);
    if (ms > this.#log.endMs) this.#log.extendTo(ms);
    this.now = { ms: Math.max(ms, this.now.ms) };
    this.caughtUp = false;
  }

  /** Jumps to a moment of the log, from the nearest keyframe if that is quicker. */
  seekToMoment(moment: RunMoment): void {
    const keyframe = this.#keyframes.findLast((each) => !isAfter(each.moment, moment));
    const isBackward = isAfter(this.#simulatedUpTo, moment);
    if (isBackward || (keyframe && isAfter(keyframe.moment, this.#simulatedUpTo))) this.#restore(keyframe);
    this.now = moment;
    this.#target = undefined;
    this.requestPreviousPositions();
  }

  /** `count` may be negative. */
  seekBy(unit: SeekUnit, count: number): void {
    const from = this.#target?.unit === unit ? this.#target.value : this.#getPosition(unit);
    this.seekToTarget({ unit, value: Math.max(0, from + count) });
  }

  seekToTarget(target: SeekTarget): void {
    const { unit, value } = target;
    if (unit !== "time" && value < this.#getPosition(unit)) {
      this.#restore(this.#keyframes.findLast(({ lanes: [first] }) => countIn(unit, first) < value));
      this.now = this.#simulatedUpTo;
    }
    this.#target = target;
    this.requestPreviousPositions();
  }

  /** Simulates the last stretch again, at least `ms` long if the log goes back that far, and ends where it is now. */
  replay(ms: number): void {
    this.#restore(this.#keyframes.findLast(({ moment }) => moment.ms <= this.now.ms - ms));
    this.requestPreviousPositions();
  }

  cancelSeek(): void {
    this.#target = undefined;
  }

  /** Drawing needs the positions before each lane's last step, which a keyframe lacks. This has them recomputed. */
  requestPreviousPositions(): void {
    this.#needsPreviousPositions = true;
    this.caughtUp = false;
  }

  /** Makes the present the end of the log, so that something new can be recorded there. */
  discardFuture(): void {
    this.#target = undefined;
    this.#log.discardAfter(this.now);
    this.#keyframes.discardAfter(this.now);
  }

  /** Makes the present the start of the log and the keyframes. The run must have caught up with the log's end. */
  discardPast(): void {
    const { lanes } = this.#run;
    this.#log.discardPast(
      Math.min(...lanes.map(({ pacer }) => pacer.frameMs)),
      Math.min(...lanes.map(({ worlds }) => worlds.world.clock.inputTime)),
    );
    this.#run.resetEventCount();
    this.#keyframes = new Keyframes();
    this.#tasks.add(this.#keyframes.add(this.#run, this.now));
  }

  record(action: LogAction): void {
    this.#log.events.push({ ...this.now, ...action });
    this.caughtUp = false;
  }

  /** Decides on the next increment of work, once the task list is empty. Returns false if none is left. */
  advance(): boolean {
    const run = this.#run;
    if (this.#target && this.#hasReached(this.#target)) this.#stopHere();
    const keyframeMs = Math.max(this.#keyframes.getNextDueMs(run, this.now.ms), this.#simulatedUpTo.ms);
    const stopsForKeyframe = keyframeMs < this.now.ms;
    this.#simulatedUpTo = stopsForKeyframe ? { ms: keyframeMs } : this.now;
    const work = run.findNextWork(this.#simulatedUpTo, this.#countStepsPerIncrement());
    this.caughtUp = false;
    if (work) this.#tasks.addIncrement(work);
    else if (stopsForKeyframe) this.#tasks.addIncrement(this.#keyframes.add(run, this.#simulatedUpTo));
    else if (this.#target) this.#playToward(this.#target);
    else if (this.#needsPreviousPositions) this.#replayLastStep();
    else this.caughtUp = true;
    return !this.caughtUp;
  }

  #countStepsPerIncrement(): number {
    const { scene, experiment } = this.#run;
    // A seek must be able to stop after any step, and one step of interacting bodies is already slow.
    if (this.#target || scene.physics.coupled) return 1;
    return Math.ceil(BODY_STEPS_PER_INCREMENT / Math.max(experiment.bodies, MIN_BODIES_PER_STEP));
  }

  /** With no keyframe given it restores the first, and with none at all it restarts the run. */
  #restore(keyframe = this.#keyframes.first): void {
    if (keyframe || this.#log.isComplete) this.#goBackTo(keyframe ?? "start");
  }

  #goBackTo(destination: Keyframe | "start"): void {
    if (this.#tasks.abandonIncrement()) this.#run.clearQueues();
    if (!this.#destination) this.#tasks.add(this.#reachDestination());
    this.#destination = destination;
    this.#simulatedUpTo = destination === "start" ? START : destination.moment;
  }

  /** A drag along the timeline may change the destination meanwhile. */
  *#reachDestination(): Work {
    while (this.#destination) {
      const destination = this.#destination;
      yield* destination === "start" ? this.#run.restart(this.#log) : this.#run.restore(destination);
      if (destination === "start" && !this.#keyframes.first) yield* this.#keyframes.add(this.#run, START);
      if (this.#destination === destination) this.#destination = undefined;
    }
  }

  #getPosition(unit: SeekTarget["unit"]): number {
    if (this.#destination === "start") return 0;
    if (unit === "time") return this.#run.lanes[0].time;
    return countIn(unit, (this.#destination ?? this.#run).lanes[0]);
  }

  #hasReached({ unit, value }: SeekTarget): boolean {
    const { pendingSteps, gameTimePerStep } = this.#run.lanes[0].pacer;
    const position = this.#getPosition(unit);
    if (unit === "frames") return pendingSteps === 0 && position >= value;
    // A game time is reached once the next step would go past it.
    const lookAhead = unit === "time" && pendingSteps > 0 ? gameTimePerStep - 2 * TIME_EPSILON : 0;
    return position + lookAhead >= value - TIME_EPSILON;
  }

  /** Ends a seek with the first lane where it is, which may be in the middle of a frame. */
  #stopHere(): void {
    const [{ pacer, progress }] = this.#run.lanes;
    const { ms } = this.#simulatedUpTo;
    this.#target = undefined;
    this.now = pacer.dueMs <= ms ? { ms, progress } : { ms };
  }

  /**
   * Plays up to the first lane's next frame, or to an earlier event, which might move that frame.
   * A seek therefore stops within one tick of the frame that reached its target.
   */
  #playToward({ unit }: SeekTarget): void {
    const { lanes, experiment, resyncPending } = this.#run;
    const { events, endMs } = this.#log;
    const { ms } = this.now;
    const isUnreachable =
      unit !== "frames" && unit !== "progress" && experiment.timeScale === 0 && ms >= endMs;
    if (isUnreachable) {
      this.#target = undefined;
      return;
    }
    const nextEventMs = events[countWhile(events, (event) => event.ms <= ms)]?.ms ?? Infinity;
    const nextMs = resyncPending ? ms + 1 / TICKS_PER_MS : Math.min(lanes[0].pacer.dueMs, nextEventMs);
    this.playTo(nextMs < Infinity ? nextMs : Math.max(ms, endMs) + ASSUMED_SCREEN_FRAME_MS);
  }

  /** Rewinds to a keyframe from before every lane's last step, if any lane lacks its previous positions. */
  #replayLastStep(): void {
    const { lanes } = this.#run;
    this.#needsPreviousPositions = false;
    const lacksPrevious = lanes.some(
      ({ steps, worlds: { world } }) => steps > 0 && world.keepsPrevious && !world.hasPrevious,
    );
    if (!lacksPrevious) return;
    const isBeforeLastStep = (keyframe: Keyframe): boolean =>
      !isAfter(keyframe.moment, this.now) &&
      keyframe.lanes.every(({ steps }, index) => steps < (lanes[index]?.steps ?? Infinity));
    this.#restore(this.#keyframes.findLast(isBeforeLastStep));
  }
}
