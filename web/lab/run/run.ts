import { createDisplay, type Display, TIME_EPSILON_MS } from "../../displays/index.ts";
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
import { createLoopRule, resolveTiming } from "./loop-rule.ts";
import { Pacer } from "./pacer.ts";
import { LaneWorlds, type WorldsSnapshot } from "./worlds.ts";

export interface RunOptions extends ComparisonOptions {
  /** A `screen` lane takes its frame times from the log. Otherwise it runs at a steady 60 Hz. */
  readonly usesLoggedScreen?: boolean;
  /** Picks out the lanes that were added only so that a single lane has something to be compared with. */
  readonly isCompanion?: (lane: LaneSpec) => boolean;
  /** The run is drawn, so it also keeps what the picture needs. */
  readonly isDrawn?: boolean;
  /** How many threads to use when the experiment does not ask for several. Threads never change the result. */
  readonly countAutoThreads?: () => number;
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
  readonly #options: RunOptions;
  /** By lane index. There may be more than there are lanes, allocated for a later change that adds one. */
  #worldPool: LaneWorlds[] = [];
  #threads: number;
  #log!: Log;
  #cursor!: LogCursor;

  static async create(experiment: Experiment, log: Log, options: RunOptions): Promise<Run> {
    const run = new Run(experiment, options);
    run.#worldPool = await run.#createWorlds(experiment, countMaxLanes(experiment));
    run.#startLog(log);
    return run;
  }

  private constructor(experiment: Experiment, options: RunOptions) {
    this.scene = getScene(experiment);
    // The log holds the recording and the input.
    const { recording: _recording, ...settings } = experiment;
    this.experiment = { ...settings, input: [] };
    this.#options = options;
    this.#threads = this.#chooseThreadCount(experiment);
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
    return Math.max(
      ...userLanes.map(
        ({ worlds, pacer }) => worlds.world.clock.inputTime + pacer.pendingSteps * pacer.gameTimePerStep,
      ),
    );
  }

  /** Call this after the log has discarded its events. */
  resetEventCount(): void {
    this.#cursor = { ...this.#cursor, eventsApplied: 0 };
  }

  restart(log: Log): void {
    const initial = { ...this.experiment, ...log.initialSettings };
    for (const [index, worlds] of this.#worldPool.slice(0, initial.displays.length).entries()) {
      worlds.configure(getScene(initial), resolveWorldSettings(initial, index, log));
      worlds.restart();
    }
    this.#startLog(log);
  }

  /** Applies the settings that cannot change the result (backend, threads and view), and allocates for `next`'s lanes. */
  async prepareFor(next: Experiment): Promise<void> {
    const { backend, view } = this.experiment;
    const threads = this.#chooseThreadCount(next);
    const togglesErrorColours = (next.view.colour === "error") !== (view.colour === "error");
    const needsNewWorlds = threads !== this.#threads || togglesErrorColours;
    const poolSize = Math.max(next.displays.length, this.#worldPool.length);
    const created = await this.#createWorlds(
      next,
      needsNewWorlds ? poolSize : poolSize - this.#worldPool.length,
    );
    if (needsNewWorlds) {
      for (const lane of this.lanes) {
        created[lane.index].restore(lane.worlds.save());
        lane.worlds = created[lane.index];
      }
      this.dispose();
      this.#worldPool = [];
      this.#threads = threads;
    } else if (next.backend !== backend) {
      for (const worlds of this.#worldPool) await worlds.useBackend(next.backend);
    }
    this.#worldPool.push(...created);
    this.#applySettings(next);
  }

  /** Does one increment of the work up to `target`, of at most `maxSteps` steps. Returns false if none was left. */
  advanceToward(target: RunMoment, maxSteps: number): boolean {
    const { eventsApplied, resyncAfter, frozenUntilMs } = this.#cursor;
    const nextEvent = this.#log.events.at(eventsApplied);
    const dueEvent = nextEvent && !isAfter(nextEvent, target) ? nextEvent : undefined;
    const limit = dueEvent ?? target;
    if (resyncAfter && isAfter(limit, resyncAfter)) this.#resyncLanes(resyncAfter.ms);

    const firstLaneAllowance = (limit.progress ?? Infinity) - this.lanes[0].progress;
    const lane = this.resyncPending ? undefined : this.#findEarliestLane(limit.ms, firstLaneAllowance > 0);
    if (lane) {
      lane.advance(this.comparison, {
        maxSteps: lane.index === 0 ? Math.min(maxSteps, firstLaneAllowance) : maxSteps,
        endTime: Infinity,
        frozenUntilMs,
        drawnAtMs: target.ms + TIME_EPSILON_MS,
      });
    } else if (dueEvent) this.#applyEvent(dueEvent);
    return lane !== undefined || dueEvent !== undefined;
  }

  /** Runs every lane past a checkpoint, in a run that ends at `endTime` seconds of game time. */
  advancePast(checkpoint: number, endTime: number): void {
    const limits = { maxSteps: Infinity, endTime, frozenUntilMs: 0 };
    for (const lane of this.lanes)
      while (lane.nextCheckpoint <= checkpoint) lane.advance(this.comparison, limits);
  }

  /** @param recycled An unwanted snapshot, whose memory is reused. */
  save(recycled?: RunSnapshot): RunSnapshot {
    return {
      cursor: this.#cursor,
      comparison: this.comparison.clone(),
      lanes: this.lanes.map(({ index, pacer, nextCheckpoint, steps, worlds }) => ({
        pacer: pacer.clone(),
        nextCheckpoint,
        steps,
        worlds: worlds.save(recycled?.lanes[index]?.worlds),
      })),
      bytes: this.snapshotBytes,
    };
  }

  get snapshotBytes(): number {
    return sum(this.lanes.map(({ worlds }) => worlds.snapshotBytes)) + this.comparison.bytes;
  }

  restore({ cursor, comparison, lanes }: RunSnapshot): void {
    this.#cursor = cursor;
    this.comparison = comparison.clone();
    this.lanes = lanes.map((saved, index) => {
      const lane = new Lane(index, this.#worldPool[index], saved.pacer.clone());
      lane.worlds.restore(saved.worlds);
      lane.nextCheckpoint = saved.nextCheckpoint;
      return lane;
    });
    this.#applySettings();
  }

  dispose(): void {
    for (const worlds of this.#worldPool) worlds.dispose();
  }

  #isCompanion(lane: LaneSpec): boolean {
    return this.#options.isCompanion?.(lane) ?? false;
  }

  #chooseThreadCount({ threads }: Experiment): number {
    return threads > 1 ? threads : (this.#options.countAutoThreads?.() ?? 1);
  }

  async #createWorlds(experiment: Experiment, count: number): Promise<LaneWorlds[]> {
    const needsReference = !!this.#options.isDrawn && experiment.view.colour === "error";
    const withThreads = { ...experiment, threads: this.#chooseThreadCount(experiment) };
    const created: LaneWorlds[] = [];
    try {
      while (created.length < count)
        created.push(await LaneWorlds.create(getScene(experiment), withThreads, needsReference));
    } catch (error) {
      for (const worlds of created) worlds.dispose();
      throw error;
    }
    return created;
  }

  #startLog(log: Log): void {
    this.#log = log;
    this.#cursor = { settings: log.initialSettings, eventsApplied: 0, frozenUntilMs: 0, comparisonIndex: 0 };
    this.lanes = [];
    this.#startLanes(0);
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

  #applyEvent(event: LogEvent): void {
    this.#cursor = { ...this.#cursor, eventsApplied: this.#cursor.eventsApplied + 1 };
    if ("settings" in event) this.#changeSettings(event.settings, event);
    else {
      const frozenUntilMs = Math.max(this.#cursor.frozenUntilMs, event.ms + event.hitchMs);
      this.#cursor = { ...this.#cursor, frozenUntilMs };
    }
  }

  #changeSettings(settings: LiveSettings, moment: RunMoment): void {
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
      this.#resyncLanes(moment.ms);
      return;
    }

    for (const { index, pacer } of this.lanes) {
      const timing = resolveTiming(settings, index);
      pacer.switchTo(createLoopRule(timing, pacer.rule), timing, restarts);
    }
    this.#applySettings();
    if (!restarts) return;
    if (newLanes.length > 1) {
      // The lanes are not resynced until time advances, so that a paused picture stays as it is.
      this.#cursor = { ...this.#cursor, resyncAfter: moment };
    } else {
      const changesDisplay =
        oldLanes[0].display !== newLanes[0].display || oldLanes[0].frameMs !== newLanes[0].frameMs;
      this.#continueSingleLane(moment.ms, changesDisplay);
    }
    this.#restartComparison();
  }

  /** The lane keeps its ledger and its pending steps. Any companion lane restarts from its state. */
  #continueSingleLane(nowMs: number, changesDisplay: boolean): void {
    const [first] = this.lanes;
    if (changesDisplay) first.pacer.display = this.#createDisplay(0, nowMs);
    for (const { worlds } of this.lanes) worlds.copyStateFrom(first.worlds.world);
    this.lanes = this.lanes.map(({ index }) => (index === 0 ? first : this.#createLane(index, nowMs)));
  }

  /** Lanes that have diverged would never agree again under any settings, so all continue from the first lane's state. */
  #resyncLanes(nowMs: number): void {
    const { world } = this.lanes[0].worlds;
    world.clock.skipInputTo(this.inputConsumedUntil);
    for (const worlds of this.#worldPool.slice(0, this.#cursor.settings.displays.length))
      worlds.copyStateFrom(world);
    this.#cursor = { ...this.#cursor, resyncAfter: undefined };
    this.#startLanes(nowMs);
  }

  #startLanes(nowMs: number): void {
    this.lanes = this.#cursor.settings.displays.map((_, index) => this.#createLane(index, nowMs));
    this.#applySettings();
    this.#restartComparison();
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
    return new Lane(index, this.#worldPool[index], pacer);
  }

  #restartComparison(): void {
    this.comparison = new Comparison(this.experiment, this.scene, this.lanes[0].time, this.#options);
    for (const lane of this.lanes) lane.nextCheckpoint = 0;
  }

  /** Updates `experiment` and every world from the cursor's live settings. `base` supplies all other settings. */
  #applySettings(base = this.experiment): void {
    const experiment = { ...base, ...this.#cursor.settings };
    this.experiment = experiment;
    this.scene = getScene(experiment);
    for (const { index, worlds, pacer } of this.lanes) {
      worlds.configure(this.scene, resolveWorldSettings(experiment, index, this.#log));
      const drawsFromPrevious = pacer.interpolates || experiment.view.colour === "speed";
      worlds.setKeepsPrevious(!!this.#options.isDrawn && drawsFromPrevious);
    }
  }
}
