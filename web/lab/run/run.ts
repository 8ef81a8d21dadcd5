import { createDisplay, type Display, TIME_EPSILON_MS } from "../../displays/index.ts";
import { finish, getScene, type Scene, type Work, type WorldSettings } from "../../sim/index.ts";
import { sum } from "../../util/statistics.ts";
import { Comparison, type ComparisonOptions, type ComparisonView } from "../comparison/index.ts";
import {
  countMaxLanes,
  diffLiveSettings,
  type Experiment,
  getLiveSettings,
  isAfter,
  type LaneSpec,
  type LiveSettings,
  type RunMoment,
  resolveStrategy,
} from "../experiment/index.ts";
import { BodyTrace } from "./body-trace.ts";
import { type EarlierInstability, findEarlierInstability } from "./instability.ts";
import { Lane, type LaneView } from "./lane.ts";
import type { Log, LogEvent } from "./log.ts";
import { createLoopRule, resolveTiming } from "./loop-rule.ts";
import { Pacer } from "./pacer.ts";
import { WorldPool, type WorldPoolOptions } from "./world-pool.ts";
import type { LaneWorlds, WorldsSnapshot } from "./worlds.ts";

export interface RunOptions extends ComparisonOptions, WorldPoolOptions {
  /** A `screen` lane takes its frame times from the log. Otherwise it runs at a steady 60 Hz. */
  readonly usesLoggedScreen?: boolean;
  /** Picks out the lanes that were added only so that a single lane has something to be compared with. */
  readonly isCompanion?: (lane: LaneSpec) => boolean;
}

/** The read-only side of a run, for drawing it and reporting on it. */
export interface RunView {
  readonly scene: Scene;
  /** The current settings. */
  readonly experiment: Experiment;
  readonly lanes: readonly LaneView[];
  readonly comparison: ComparisonView;
  /** True from a change of settings until time next advances, when every lane takes the first lane's state. */
  readonly resyncPending: boolean;
  readonly earlierInstability: EarlierInstability | undefined;
  /** Starts at 0, and goes up whenever a change of settings restarts the comparison. */
  readonly comparisonIndex: number;
  /** The index of the body whose steps every lane records. */
  readonly followedBody: number | undefined;
}

/** How far a run has got through its log. */
interface LogCursor {
  readonly settings: LiveSettings;
  readonly eventsApplied: number;
  /** The wall time at which the latest hitch ends. */
  readonly frozenUntilMs: number;
  readonly resyncAfter?: RunMoment;
  readonly earlierInstability?: EarlierInstability;
  readonly comparisonIndex: number;
}

interface LaneSnapshot {
  readonly pacer: Pacer;
  readonly nextCheckpoint: number;
  readonly steps: number;
  readonly worlds: WorldsSnapshot;
}

export interface RunSnapshot {
  readonly cursor: LogCursor;
  readonly comparison: Comparison;
  readonly lanes: readonly LaneSnapshot[];
  readonly inputConsumedUntil: number;
  readonly bytes: number;
}

function resolveWorldSettings(settings: LiveSettings, laneIndex: number, { input }: Log): WorldSettings {
  const { smoothing, integrator } = resolveStrategy(settings, settings.displays[laneIndex]);
  return { smoothing, integrator, params: settings.params, input };
}

/** The time scale and interpolation change only how a run looks, so the lanes' comparison goes on through them. */
function restartsComparison(before: LiveSettings, after: LiveSettings): boolean {
  return Object.keys(diffLiveSettings(before, after)).some(
    (key) => key !== "timeScale" && key !== "interpolate",
  );
}

/** An experiment's lanes and their comparison. They change only by following a log, so a run is repeatable. */
export class Run implements RunView {
  scene: Scene;
  experiment: Experiment;
  lanes: Lane[] = [];
  comparison!: Comparison;
  followedBody: number | undefined;
  readonly #options: RunOptions;
  /** By lane index. There may be more than there are lanes, allocated for a later change that adds one. */
  #worlds: readonly LaneWorlds[] = [];
  readonly #pool: WorldPool;
  #log!: Log;
  #cursor!: LogCursor;

  static async create(experiment: Experiment, log: Log, options: RunOptions): Promise<Run> {
    const run = new Run(experiment, options);
    run.#worlds = await run.#pool.allocate(experiment, countMaxLanes(experiment));
    await (options.runWork ?? finish)(run.#startLog(log));
    return run;
  }

  private constructor(experiment: Experiment, options: RunOptions) {
    this.scene = getScene(experiment);
    // The log holds the recording and the input.
    const { recording: _recording, ...settings } = experiment;
    this.experiment = { ...settings, input: [] };
    this.#options = options;
    this.#pool = new WorldPool(options);
  }

  get resyncPending(): boolean {
    return this.#cursor.resyncAfter !== undefined;
  }

  get earlierInstability(): EarlierInstability | undefined {
    return this.#cursor.earlierInstability;
  }

  get comparisonIndex(): number {
    return this.#cursor.comparisonIndex;
  }

  /** The input time up to which some lane has read the input, or will read it in its pending steps. */
  get inputConsumedUntil(): number {
    const userLanes = this.lanes.filter(({ index }) => !this.#isCompanion(this.experiment.displays[index]));
    return Math.max(...userLanes.map((lane) => lane.inputConsumedUntil));
  }

  /** Starts new traces of a body or, with none, stops tracing. */
  follow(body: number | undefined): void {
    this.followedBody = body;
    for (const worlds of this.#worlds)
      worlds.traces =
        body === undefined ? undefined : { steps: new BodyTrace(body), exact: new BodyTrace(body) };
  }

  /** Call this after the log has discarded its events. */
  resetEventCount(): void {
    this.#cursor = { ...this.#cursor, eventsApplied: 0 };
  }

  *restart(log: Log): Work {
    const initial = { ...this.experiment, ...log.initialSettings };
    for (const [index, worlds] of this.#worlds.slice(0, initial.displays.length).entries()) {
      worlds.configure(getScene(initial), resolveWorldSettings(initial, index, log));
      yield* worlds.restart();
    }
    yield* this.#startLog(log);
  }

  /**
   * Applies the settings that cannot change the result (backend, threads and view), and allocates for `next`'s lanes.
   * Returns the work of moving the lanes into any new worlds, which must be done between two increments.
   */
  async prepareFor(next: Experiment): Promise<Work> {
    const worlds = await this.#pool.allocate(next, next.displays.length);
    this.experiment = { ...next, ...getLiveSettings(this.experiment) };
    return this.#moveLanesInto(worlds);
  }

  /** Returns the next increment of the work up to `target`, of at most `maxSteps` steps, if any is left. */
  findNextWork(target: RunMoment, maxSteps: number): Work | undefined {
    const { eventsApplied, resyncAfter, frozenUntilMs } = this.#cursor;
    const nextEvent = this.#log.events.at(eventsApplied);
    const dueEvent = nextEvent && !isAfter(nextEvent, target) ? nextEvent : undefined;
    const limit = dueEvent ?? target;
    if (resyncAfter && isAfter(limit, resyncAfter)) return this.#resyncLanes(resyncAfter.ms);

    const firstLaneAllowance = (limit.progress ?? Infinity) - this.lanes[0].progress;
    const lane = this.resyncPending ? undefined : this.#findEarliestLane(limit.ms, firstLaneAllowance > 0);
    if (!lane) return dueEvent && this.#applyEvent(dueEvent);
    return lane.advance(this.comparison, {
      maxSteps: lane.index === 0 ? Math.min(maxSteps, firstLaneAllowance) : maxSteps,
      endTime: Infinity,
      frozenUntilMs,
      drawnAtMs: target.ms + TIME_EPSILON_MS,
    });
  }

  /** Does all the work up to `target`. */
  *advanceTo(target: RunMoment): Work {
    for (let work = this.findNextWork(target, Infinity); work; work = this.findNextWork(target, Infinity))
      yield* work;
  }

  /** Runs every lane past a checkpoint, in a run that ends at `endTime` seconds of game time. */
  *advancePast(checkpoint: number, endTime: number): Work {
    const limits = { maxSteps: Infinity, endTime, frozenUntilMs: 0 };
    for (const lane of this.lanes)
      while (lane.nextCheckpoint <= checkpoint) yield* lane.advance(this.comparison, limits);
  }

  /** @param recycled An unwanted snapshot, whose memory is reused. */
  *save(recycled?: RunSnapshot): Work<RunSnapshot> {
    const lanes: LaneSnapshot[] = [];
    for (const { index, pacer, nextCheckpoint, steps, worlds } of this.lanes) {
      const savedWorlds = yield* worlds.save(recycled?.lanes[index]?.worlds);
      lanes.push({ pacer: pacer.clone(), nextCheckpoint, steps, worlds: savedWorlds });
    }
    const { inputConsumedUntil, snapshotBytes: bytes } = this;
    return { cursor: this.#cursor, comparison: this.comparison.clone(), lanes, inputConsumedUntil, bytes };
  }

  get snapshotBytes(): number {
    return sum(this.lanes.map(({ worlds }) => worlds.snapshotBytes)) + this.comparison.bytes;
  }

  *restore({ cursor, comparison, lanes }: RunSnapshot): Work {
    for (const [index, saved] of lanes.entries()) yield* this.#worlds[index].restore(saved.worlds);
    this.#cursor = cursor;
    this.comparison = comparison.clone();
    this.lanes = lanes.map((saved, index) => {
      const lane = new Lane(index, this.#worlds[index], saved.pacer.clone());
      lane.nextCheckpoint = saved.nextCheckpoint;
      return lane;
    });
    yield* this.#applySettings();
  }

  /** Forgets the passes of an increment that was abandoned. */
  clearQueues(): void {
    for (const worlds of this.#worlds) worlds.clearQueues();
  }

  dispose(): void {
    this.#pool.release();
  }

  #isCompanion(lane: LaneSpec): boolean {
    return this.#options.isCompanion?.(lane) ?? false;
  }

  *#moveLanesInto(next: readonly LaneWorlds[]): Work {
    for (const lane of this.lanes) {
      if (lane.worlds === next[lane.index]) continue;
      yield* next[lane.index].restore(yield* lane.worlds.save());
      lane.worlds = next[lane.index];
    }
    this.#pool.release(this.#worlds.filter((worlds) => !next.includes(worlds)));
    this.#worlds = next;
    if (next.some(({ traces }) => !traces)) this.follow(this.followedBody);
    yield* this.#applySettings();
  }

  *#startLog(log: Log): Work {
    this.#log = log;
    this.#cursor = { settings: log.initialSettings, eventsApplied: 0, frozenUntilMs: 0, comparisonIndex: 0 };
    this.lanes = [];
    yield* this.#startLanes(0);
  }

  /** The lane that is furthest behind always goes next, so the order of work never depends on where it was paused. */
  #findEarliestLane(untilMs: number, includesFirstLane: boolean): Lane | undefined {
    let earliest: Lane | undefined;
    for (const lane of this.lanes) {
      if (lane.index === 0 && !includesFirstLane) continue;
      if (lane.pacer.dueMs < (earliest?.pacer.dueMs ?? untilMs + TIME_EPSILON_MS)) earliest = lane;
    }
    return earliest;
  }

  *#applyEvent(event: LogEvent): Work {
    this.#cursor = { ...this.#cursor, eventsApplied: this.#cursor.eventsApplied + 1 };
    if ("settings" in event) yield* this.#changeSettings(event.settings, event);
    else {
      const frozenUntilMs = Math.max(this.#cursor.frozenUntilMs, event.ms + event.hitchMs);
      this.#cursor = { ...this.#cursor, frozenUntilMs };
    }
  }

  *#changeSettings(settings: LiveSettings, moment: RunMoment): Work {
    const before = this.#cursor;
    const [firstLane] = this.lanes;
    const restarts = restartsComparison(before.settings, settings);
    this.#cursor = { ...before, settings };
    if (restarts) {
      this.#cursor = {
        ...this.#cursor,
        comparisonIndex: before.comparisonIndex + 1,
        earlierInstability: findEarlierInstability(firstLane, this.comparison, before.earlierInstability),
      };
    }

    const oldLanes = before.settings.displays.filter((lane) => !this.#isCompanion(lane));
    const newLanes = settings.displays.filter((lane) => !this.#isCompanion(lane));
    // A single lane keeps its ledger through other changes, but an engine has to start from its own initial state.
    const changesEngine =
      (firstLane.pacer.timing.engine ?? null) !== (resolveTiming(settings, 0).engine ?? null);
    if (oldLanes.length !== newLanes.length || (newLanes.length === 1 && changesEngine)) {
      yield* this.#resyncLanes(moment.ms);
      return;
    }

    for (const { index, pacer } of this.lanes) {
      const timing = resolveTiming(settings, index);
      pacer.switchTo(createLoopRule(timing, pacer.rule), timing, restarts);
    }
    yield* this.#applySettings();
    if (!restarts) return;
    if (newLanes.length > 1) {
      // The lanes are not resynced until time advances, so that a paused picture stays as it is.
      this.#cursor = { ...this.#cursor, resyncAfter: moment };
    } else {
      const changesDisplay =
        oldLanes[0].display !== newLanes[0].display || oldLanes[0].frameMs !== newLanes[0].frameMs;
      yield* this.#continueSingleLane(moment.ms, changesDisplay);
    }
    this.#restartComparison();
  }

  /** The lane keeps its ledger and its pending steps. Any companion lane restarts from its state. */
  *#continueSingleLane(nowMs: number, changesDisplay: boolean): Work {
    const [first] = this.lanes;
    if (changesDisplay) first.pacer.display = this.#createDisplay(0, nowMs);
    for (const { worlds } of this.lanes) yield* worlds.copyStateFrom(first.worlds.world);
    this.lanes = this.lanes.map(({ index }) => (index === 0 ? first : this.#createLane(index, nowMs)));
  }

  /** Lanes that have diverged would never agree again under any settings, so all continue from the first lane's state. */
  *#resyncLanes(nowMs: number): Work {
    const { world } = this.lanes[0].worlds;
    world.clock.skipInputTo(this.inputConsumedUntil);
    for (const worlds of this.#worlds.slice(0, this.#cursor.settings.displays.length))
      yield* worlds.copyStateFrom(world);
    this.#cursor = { ...this.#cursor, resyncAfter: undefined };
    yield* this.#startLanes(nowMs);
  }

  *#startLanes(nowMs: number): Work {
    this.lanes = this.#cursor.settings.displays.map((_, index) => this.#createLane(index, nowMs));
    // The page may look at the run whenever this pauses, so the comparison has its new lanes before that.
    this.#adoptSettings();
    this.#restartComparison();
    yield* this.#configureWorlds();
  }

  #createDisplay(index: number, nowMs: number): Display {
    const screen = this.#options.usesLoggedScreen ? this.#log.screen : undefined;
    return createDisplay(this.#cursor.settings.displays[index], this.experiment.seed + index, nowMs, screen);
  }

  #createLane(index: number, nowMs: number): Lane {
    const timing = resolveTiming(this.#cursor.settings, index);
    const display = this.#createDisplay(index, nowMs);
    const pacer = new Pacer(display, createLoopRule(timing), timing, nowMs);
    pacer.frames = this.lanes[index]?.pacer.frames ?? 0;
    return new Lane(index, this.#worlds[index], pacer);
  }

  #restartComparison(): void {
    this.comparison = new Comparison(this.experiment, this.scene, this.lanes[0].time, this.#options);
    for (const lane of this.lanes) lane.nextCheckpoint = 0;
  }

  /** Updates `experiment` and every world from the cursor's live settings. */
  #applySettings(): Work {
    this.#adoptSettings();
    return this.#configureWorlds();
  }

  #adoptSettings(): void {
    this.experiment = { ...this.experiment, ...this.#cursor.settings };
    this.scene = getScene(this.experiment);
  }

  *#configureWorlds(): Work {
    const { experiment } = this;
    for (const { index, worlds, pacer } of this.lanes) {
      worlds.configure(this.scene, resolveWorldSettings(experiment, index, this.#log));
      const drawsFromPrevious = pacer.interpolates || experiment.view.colour === "speed";
      yield* worlds.setKeepsPrevious(!!this.#options.isDrawn && drawsFromPrevious);
    }
  }
}
