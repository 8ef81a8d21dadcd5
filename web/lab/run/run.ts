import { createDisplay, TIME_EPSILON_MS } from "../../displays/index.ts";
import { getScene, type Scene, type WorldSettings } from "../../sim/index.ts";
import { sum } from "../../util/statistics.ts";
import { Comparison, type ComparisonOptions, type ComparisonView } from "../comparison/index.ts";
import {
  countMaxLanes,
  diffLiveSettings,
  type Experiment,
  isAfter,
  type LaneSpec,
  type LiveSettings,
  type RunMoment,
  resolveStrategy,
} from "../experiment/index.ts";
import { type EarlierInstability, findEarlierInstability } from "./instability.ts";
import { Lane, type LaneView } from "./lane.ts";
import type { Log, LogEvent } from "./log.ts";
import { loopRuleFor, timingOf } from "./loop-rule.ts";
import { Pacer } from "./pacer.ts";
import { LaneWorlds, type WorldsSnapshot } from "./worlds.ts";

export interface RunOptions extends ComparisonOptions {
  /** A lane on the screen takes its frames from the log. */
  readonly live?: boolean;
  /** Lanes that were added only to compare with. They have no effect on the others. */
  readonly isCompanion?: (lane: LaneSpec) => boolean;
  /** It is drawn, so it keeps what only the picture needs. */
  readonly drawn?: boolean;
  /** The threads to use where the experiment asks for no more than one. They change no result. */
  readonly countAutoThreads?: () => number;
}

/** A run, for those who show it or report on it. */
export interface RunView {
  readonly scene: Scene;
  /** The settings in force. */
  readonly experiment: Experiment;
  readonly lanes: readonly LaneView[];
  readonly comparison: ComparisonView;
  /** True between a change and the moment that time next moves, when the lanes rejoin. */
  readonly resyncPending: boolean;
  readonly earlierInstability: EarlierInstability | undefined;
  /** Counts the comparisons so far. Each change that starts one afresh adds to it. */
  readonly comparisonIndex: number;
}

/** Where a run is in its log. */
interface Position {
  readonly course: LiveSettings;
  readonly eventsApplied: number;
  readonly frozenUntilMs: number;
  readonly rejoinsAfter?: RunMoment;
  readonly damage?: EarlierInstability;
  readonly round: number;
}

export interface RunSnapshot {
  readonly position: Position;
  readonly comparison: Comparison;
  readonly lanes: readonly { pacer: Pacer; checkpoint: number; steps: number; worlds: WorldsSnapshot }[];
  readonly bytes: number;
}

function settingsOf(course: LiveSettings, lane: number, { input }: Log): WorldSettings {
  const { smoothing, integrator } = resolveStrategy(course, course.displays[lane]);
  return { smoothing, integrator, params: course.params, input };
}

/** The lanes of an experiment and their comparison, as they follow from a log. Nothing else changes them. */
export class Run implements RunView {
  scene: Scene;
  experiment: Experiment;
  lanes: Lane[] = [];
  comparison!: Comparison;
  readonly #options: RunOptions;
  /** Those beyond the lanes' wait for a change that adds a lane. */
  #worlds: LaneWorlds[] = [];
  #threads: number;
  #log!: Log;
  #position!: Position;

  static async create(experiment: Experiment, log: Log, options: RunOptions): Promise<Run> {
    const run = new Run(experiment, options);
    run.#worlds = await run.#newWorlds(experiment, countMaxLanes(experiment));
    run.#begin(log);
    return run;
  }

  private constructor(experiment: Experiment, options: RunOptions) {
    this.scene = getScene(experiment);
    const { recording: _inTheLog, ...settings } = experiment;
    this.experiment = { ...settings, input: [] };
    this.#options = options;
    this.#threads = this.#threadsFor(experiment);
  }

  get resyncPending(): boolean {
    return this.#position.rejoinsAfter !== undefined;
  }

  get earlierInstability(): EarlierInstability | undefined {
    return this.#position.damage;
  }

  get comparisonIndex(): number {
    return this.#position.round;
  }

  /** No lane has read the input from this time on. */
  get inputRead(): number {
    return Math.max(
      ...this.#own.map(
        ({ worlds, pacer }) => worlds.world.clock.inputTime + pacer.pendingSteps * pacer.gameTimePerStep,
      ),
    );
  }

  /** Follows a log that has just forgotten its events. */
  forgetEvents(): void {
    this.#position = { ...this.#position, eventsApplied: 0 };
  }

  restart(log: Log): void {
    const start = { ...this.experiment, ...log.start };
    for (const [index, worlds] of this.#worlds.slice(0, start.displays.length).entries()) {
      worlds.configure(getScene(start), settingsOf(start, index, log));
      worlds.restart();
    }
    this.#begin(log);
  }

  /** Takes on what changes no result, such as the backend and the look, and makes room for some lanes. */
  async equip(next: Experiment, lanes: number): Promise<void> {
    const { backend, view } = this.experiment;
    const threads = this.#threadsFor(next);
    const rebuilds =
      threads !== this.#threads || (next.view.colour === "error") !== (view.colour === "error");
    const count = Math.max(lanes, this.#worlds.length);
    const made = await this.#newWorlds(next, rebuilds ? count : count - this.#worlds.length);
    if (rebuilds) {
      for (const lane of this.lanes) {
        made[lane.index].restore(lane.worlds.save());
        lane.worlds = made[lane.index];
      }
      this.dispose();
      this.#worlds = [];
      this.#threads = threads;
    } else if (next.backend !== backend) {
      for (const worlds of this.#worlds) await worlds.useBackend(next.backend);
    }
    this.#worlds.push(...made);
    this.#configure(next);
  }

  /** Does one piece of the work up to a moment, of at most some steps. False if there is none left. */
  advanceTo(target: RunMoment, steps: number): boolean {
    const { eventsApplied, rejoinsAfter, frozenUntilMs } = this.#position;
    const event = this.#log.events.at(eventsApplied);
    const limit = event && !isAfter(event, target) ? event : target;
    if (rejoinsAfter && isAfter(limit, rejoinsAfter)) this.#rejoin(rejoinsAfter.ms);

    // The lane that is furthest behind goes first, so the order never depends on where the work stopped.
    const allowed = (limit.progress ?? Infinity) - this.lanes[0].progress;
    let next: Lane | undefined;
    for (const lane of this.resyncPending ? [] : this.lanes) {
      const held = lane.index === 0 && allowed <= 0;
      if (!held && lane.pacer.dueMs < (next?.pacer.dueMs ?? limit.ms + TIME_EPSILON_MS)) next = lane;
    }
    if (next) {
      const most = next.index === 0 ? Math.min(steps, allowed) : steps;
      next.advance(this.comparison, {
        steps: most,
        seconds: Infinity,
        frozenUntilMs,
        drawnAtMs: target.ms + TIME_EPSILON_MS,
      });
    } else if (limit === event) this.#apply(event);
    return next !== undefined || limit === event;
  }

  /** Brings every lane past a checkpoint, in a run that ends at a game time. */
  advancePast(checkpoint: number, seconds: number): void {
    const limits = { steps: Infinity, seconds, frozenUntilMs: 0 };
    for (const lane of this.lanes)
      while (lane.checkpoint <= checkpoint) lane.advance(this.comparison, limits);
  }

  save(reuse?: RunSnapshot): RunSnapshot {
    return {
      position: this.#position,
      comparison: this.comparison.clone(),
      lanes: this.lanes.map(({ index, pacer, checkpoint, steps, worlds }) => ({
        pacer: pacer.clone(),
        checkpoint,
        steps,
        worlds: worlds.save(reuse?.lanes[index]?.worlds),
      })),
      bytes: this.snapshotBytes,
    };
  }

  get snapshotBytes(): number {
    return sum(this.lanes.map(({ worlds }) => worlds.snapshotBytes)) + this.comparison.bytes;
  }

  restore({ position, comparison, lanes }: RunSnapshot): void {
    this.#position = position;
    this.comparison = comparison.clone();
    this.lanes = lanes.map(({ pacer, checkpoint, worlds }, index) => {
      this.#worlds[index].restore(worlds);
      return Object.assign(new Lane(index, this.#worlds[index], pacer.clone()), { checkpoint });
    });
    this.#configure();
  }

  dispose(): void {
    for (const worlds of this.#worlds) worlds.dispose();
  }

  #threadsFor({ threads }: Experiment): number {
    return threads > 1 ? threads : (this.#options.countAutoThreads?.() ?? 1);
  }

  async #newWorlds(experiment: Experiment, count: number): Promise<LaneWorlds[]> {
    const byError = !!this.#options.drawn && experiment.view.colour === "error";
    const equipped = { ...experiment, threads: this.#threadsFor(experiment) };
    const made: LaneWorlds[] = [];
    try {
      while (made.length < count) made.push(await LaneWorlds.create(getScene(experiment), equipped, byError));
    } catch (error) {
      for (const worlds of made) worlds.dispose();
      throw error;
    }
    return made;
  }

  #begin(log: Log): void {
    this.#log = log;
    this.#position = { course: log.start, eventsApplied: 0, frozenUntilMs: 0, round: 0 };
    this.lanes = [];
    this.#startLanes(0);
  }

  #apply(event: LogEvent): void {
    const before = this.#position;
    this.#position = { ...before, eventsApplied: before.eventsApplied + 1 };
    if ("hitchMs" in event) {
      const frozenUntilMs = Math.max(before.frozenUntilMs, event.ms + event.hitchMs);
      this.#position = { ...this.#position, frozenUntilMs };
      return;
    }

    const { course } = event;
    const own = ({ displays }: LiveSettings): readonly LaneSpec[] =>
      displays.filter((lane) => !this.#options.isCompanion?.(lane));
    const [was, is] = [own(before.course), own(course)];
    const compares = Object.keys(diffLiveSettings(before.course, course)).some(
      (key) => key !== "timeScale" && key !== "interpolate",
    );
    const afresh = compares && {
      round: before.round + 1,
      damage: findEarlierInstability(this.lanes[0], this.comparison, this.earlierInstability),
    };
    this.#position = { ...this.#position, ...afresh, course };
    // A lone lane keeps its ledger through any change but one of engine, which starts as the engine does.
    const newEngine = (this.lanes[0].pacer.timing.engine ?? null) !== (timingOf(course, 0).engine ?? null);
    if (was.length !== is.length || (is.length === 1 && newEngine)) {
      this.#rejoin(event.ms);
      return;
    }
    for (const { index, pacer } of this.lanes) {
      const timing = timingOf(course, index);
      pacer.switchTo(loopRuleFor(timing, pacer.rule), timing, compares);
    }
    this.#configure();
    if (!compares) return;
    // Rejoining waits until time moves, so that a paused picture stays as it is.
    if (is.length > 1) this.#position = { ...this.#position, rejoinsAfter: event };
    else this.#carryOnAlone(event.ms, was[0].display !== is[0].display || was[0].frameMs !== is[0].frameMs);
    this.#compareAfresh();
  }

  /** A lone lane keeps its ledger, and any steps that it owes. */
  #carryOnAlone(originMs: number, newDisplay: boolean): void {
    const [first] = this.lanes;
    if (newDisplay) first.pacer.display = this.#newLane(0, originMs).pacer.display;
    for (const { worlds } of this.lanes) worlds.adopt(first.worlds.world);
    this.lanes = this.lanes.map(({ index }) => (index === 0 ? first : this.#newLane(index, originMs)));
  }

  /** Lanes that have parted would never agree again, whatever the settings, so they all go on from the first one's state. */
  #rejoin(originMs: number): void {
    const { world } = this.lanes[0].worlds;
    world.clock.skipInputTo(this.inputRead);
    for (const worlds of this.#worlds.slice(0, this.#position.course.displays.length)) worlds.adopt(world);
    this.#position = { ...this.#position, rejoinsAfter: undefined };
    this.#startLanes(originMs);
  }

  #startLanes(originMs: number): void {
    this.lanes = this.#position.course.displays.map((_, index) => this.#newLane(index, originMs));
    this.#configure();
    this.#compareAfresh();
  }

  #newLane(index: number, originMs: number): Lane {
    const { course } = this.#position;
    const { live, retention: keeps } = this.#options;
    const timing = timingOf(course, index);
    const display = createDisplay(
      course.displays[index],
      this.experiment.seed + index,
      originMs,
      live ? this.#log.screen : undefined,
    );
    const pacer = new Pacer(display, loopRuleFor(timing), timing, originMs, keeps);
    pacer.frames = this.lanes[index]?.pacer.frames ?? 0;
    return new Lane(index, this.#worlds[index], pacer);
  }

  get #own(): Lane[] {
    return this.lanes.filter(({ index }) => !this.#options.isCompanion?.(this.experiment.displays[index]));
  }

  #compareAfresh(): void {
    this.comparison = new Comparison(this.experiment, this.scene, this.lanes[0].time, this.#options);
    for (const lane of this.lanes) lane.checkpoint = 0;
  }

  /** Brings `experiment` and the worlds' settings into line with the position. */
  #configure(rest = this.experiment): void {
    const experiment = { ...rest, ...this.#position.course };
    this.experiment = experiment;
    this.scene = getScene(experiment);
    for (const { index, worlds, pacer } of this.lanes) {
      worlds.configure(this.scene, settingsOf(experiment, index, this.#log));
      worlds.keepPrevious(
        !!this.#options.drawn && (pacer.interpolates || experiment.view.colour === "speed"),
      );
    }
  }
}
