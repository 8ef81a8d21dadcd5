import { type Experiment, findSettingLabel } from "../../lab/experiment/index.ts";
import { Playback, type PointerState, type SeekUnit, type Timeline } from "../../lab/playback/index.ts";
import type { RunView } from "../../lab/run/index.ts";
import { countAutoThreads, type Work } from "../../sim/index.ts";
import { Clock, type Frame, type Loop, startLoop } from "../../time/index.ts";
import { getMessage, labelError } from "../../util/text/index.ts";
import { FrameWork } from "./frame-work.ts";
import { assertFitsPage } from "./page-limits.ts";
import { type FrameTotals, IDLE_FRAME, RateMeter, type Rates } from "./rates.ts";
import { runInSlices } from "./slices.ts";

/** After a longer real frame, such as one in a hidden tab, the lanes advance by only this much. */
const MAX_FRAME_SECONDS = 0.25;
/** The length of the hitch that the user can cause: five times the default clamp, so that its effect is plain. */
const HITCH_MS = 500;
/** The user is told when a change discards more of the recording than this. Stepping back a few frames discards less. */
const MIN_REPORTED_DISCARD_MS = 500;

/** A button beside a message. */
export interface MessageAction {
  readonly label: string;
  run(): void;
}

interface PlayerEvents {
  /** `requested` has changed, or a request was rejected. It fires at once, before the run has applied anything. */
  request: { byUser: boolean };
  /** The run's settings have changed. `isNewExperiment` is true if a whole experiment was opened. */
  change: { isNewExperiment: boolean };
  /** The run has started again, with a new log. */
  restart: undefined;
  /** These three fire in each frame of the real screen: before simulating, after it (to draw), and last of all. */
  frameStart: undefined;
  frame: { seconds: number; workMs: number };
  frameEnd: undefined;
  /** It fires a few times a second, for text that shows live figures. */
  readout: Rates;
  message: { text: string; isError: boolean; action?: MessageAction };
  hideMessage: undefined;
}

type Listeners = { [Name in keyof PlayerEvents]: ((event: PlayerEvents[Name]) => void)[] };

function createPlayback(experiment: Experiment, threads: { isAuto: boolean }): Promise<Playback> {
  return Playback.create(experiment, {
    countAutoThreads: () => (threads.isAuto ? countAutoThreads() : 1),
    runWork: runInSlices,
  });
}

/** Plays a run in real time. Every part of the page sends its commands here, and listens to its events. */
export class Player {
  /** The error from the latest request that failed. */
  lastError: unknown;
  /** What the user last stepped by, if the run has not played or jumped since. */
  seekUnit: SeekUnit | undefined;
  #playback: Playback;
  /** The user's own run, which waits here while a lesson has the picture. Its `playback` is set once the lesson has opened. */
  #kept: { readonly setup: Experiment; readonly paused: boolean; playback?: Playback } | undefined;
  /** Its setup, between `giveBack` and the moment that it has the picture again. */
  #returning: Experiment | undefined;
  readonly #frameWork = new FrameWork();
  #rateMeter = new RateMeter();
  /** It depends on the machine, so it is not part of the experiment or of a link. */
  readonly #threads: { isAuto: boolean };
  #paused = false;
  /** The simulation has thrown. It is not run again until the user does something. */
  #hasFailed = false;
  #requested: Experiment;
  /** The run's settings as of the latest `change` event. */
  #announced: Experiment;
  #loop: Loop | undefined;
  /** Requests may have to wait for memory or threads, so they are applied one after another. */
  #requestQueue: Promise<unknown> = Promise.resolve();
  #pendingRequests = 0;
  /** Those of them that open a whole experiment, and so leave the present walls behind. */
  #pendingOpens = 0;
  #previousLog = { endMs: 0, isComplete: true };
  readonly #listeners: Listeners = {
    request: [],
    change: [],
    restart: [],
    frameStart: [],
    frame: [],
    frameEnd: [],
    readout: [],
    message: [],
    hideMessage: [],
  };

  /** With `autoThreads`, an experiment that does not ask for several threads gets the machine's spare cores. */
  static async create(experiment: Experiment, autoThreads = false): Promise<Player> {
    assertFitsPage(experiment);
    const threads = { isAuto: autoThreads };
    const playback = await createPlayback(experiment, threads);
    return new Player(playback, experiment, threads);
  }

  private constructor(playback: Playback, experiment: Experiment, threads: { isAuto: boolean }) {
    this.#threads = threads;
    this.#playback = playback;
    this.#requested = playback.experiment;
    this.#announced = playback.run.experiment;
    this.on("restart", () => {
      this.#previousLog = { endMs: 0, isComplete: true };
      this.#rateMeter = new RateMeter();
    });
    this.playUnlessReducedMotion();
    this.#onOpened(experiment);
  }

  get run(): RunView {
    return this.#playback.run;
  }

  get timeline(): Timeline {
    return this.#playback.timeline;
  }

  /** True while a long step is partly done. The bodies are then in no state to be measured. */
  get isMidStep(): boolean {
    return this.#playback.isMidStep;
  }

  get isReplaying(): boolean {
    return this.#playback.isReplaying;
  }

  get nextInputTime(): number {
    return this.#playback.nextInputTime;
  }

  /** False once the run is too long to be replayed from its start. */
  get logIsComplete(): boolean {
    return this.#playback.logIsComplete;
  }

  get paused(): boolean {
    return this.#paused;
  }

  /** The settings at the playhead. */
  get experiment(): Experiment {
    return this.#playback.experiment;
  }

  /** The settings with every valid request so far, some of which may not have been applied yet. */
  get requested(): Experiment {
    return this.#requested;
  }

  /** The user's own settings and walls. A lesson does not change them. */
  get setup(): Experiment {
    const walls = this.#returning?.input ?? (this.#pendingOpens > 0 ? [] : this.#playback.setup.input);
    return this.#kept?.setup ?? { ...this.#requested, input: walls };
  }

  get threadsAreAuto(): boolean {
    return this.#threads.isAuto && this.#requested.threads === 1;
  }

  /** True while it is simulating its way to a moment that the user picked. */
  get isSeeking(): boolean {
    return this.#paused && !this.#playback.caughtUp && !this.#hasFailed;
  }

  /** Call it before drawing. If it returns true, draw in the next frame instead, which is kept free for that. */
  postponeDrawing(hasNewLayout: boolean): boolean {
    return !this.#hasFailed && this.#frameWork.postponeDrawing(hasNewLayout);
  }

  on<Name extends keyof PlayerEvents>(name: Name, listener: (event: PlayerEvents[Name]) => void): void {
    this.#listeners[name].push(listener);
  }

  showMessage(text: string, isError = false, action?: MessageAction): void {
    this.#emit("message", { text, isError, action });
  }

  hideMessage(): void {
    this.#emit("hideMessage", undefined);
  }

  /** Starts or stops the frame loop. It is stopped while the picture is off screen. */
  setActive(active: boolean): void {
    this.#loop?.stop();
    const clock = new Clock({ stepping: "variable", maxDelta: MAX_FRAME_SECONDS });
    this.#loop = active ? startLoop({ clock, render: (_alpha, frame) => this.#runFrame(frame) }) : undefined;
  }

  /** Changes the running experiment. If the change is not valid, it shows why and resolves to false. */
  update(changes: Partial<Experiment>): Promise<boolean> {
    return this.#request({ ...this.#requested, ...changes }, false, async () => {
      // Checked again, since it may have relied on an earlier request that then failed for lack of memory.
      assertFitsPage({ ...this.experiment, ...changes });
      const restarted = await this.#playback.change(changes);
      if (restarted) this.#emit("restart", undefined);
    });
  }

  /** With no count, it uses the machine's spare cores. */
  useThreads(count?: number): Promise<boolean> {
    this.#threads.isAuto = count === undefined;
    return this.update({ threads: count ?? 1 });
  }

  open(experiment: Experiment): Promise<boolean> {
    return this.#request(experiment, true, async () => {
      await this.#playback.open(experiment);
      this.#onOpened(experiment);
    });
  }

  /** Opens a lesson's experiment. The user's own run is kept as it is, until `giveBack`. */
  borrow(experiment: Experiment): Promise<boolean> {
    this.#kept ??= { setup: this.setup, paused: this.#paused };
    const kept = this.#kept;
    return this.#request(experiment, true, async () => {
      if (kept.playback) await this.#playback.open(experiment);
      else
        [this.#playback, kept.playback] = [await createPlayback(experiment, this.#threads), this.#playback];
      this.#onOpened(experiment);
    });
  }

  giveBack(): void {
    const kept = this.#kept;
    if (!kept) return;
    this.#paused = kept.paused;
    this.#kept = undefined;
    this.#returning = kept.setup;
    void this.#request(kept.setup, true, async () => {
      this.#returning = undefined;
      if (!kept.playback) return;
      this.#playback.dispose();
      this.#playback = kept.playback;
      this.#emit("restart", undefined);
    });
  }

  /** For someone who prefers reduced motion, nothing moves until they press Play. */
  playUnlessReducedMotion(): void {
    this.#paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  pause(): void {
    this.#paused = true;
  }

  play(): void {
    this.#playback.cancelSeek();
    this.seekUnit = undefined;
    this.#paused = false;
    this.#hasFailed = false;
  }

  togglePause(): void {
    if (this.#paused) this.play();
    else this.pause();
  }

  reset(): void {
    this.#playback.restart();
    this.#emit("change", { isNewExperiment: false });
    this.#emit("restart", undefined);
  }

  /** An experiment that replays this run. With `opensAtNow`, this pauses, and the experiment opens at this moment. */
  record(opensAtNow: boolean): Experiment {
    if (opensAtNow) {
      this.pause();
      this.#playback.cancelSeek();
    }
    return this.#playback.toExperiment(opensAtNow);
  }

  /** The current settings, to be played from the start with this run's walls and hitches. See `Playback.toScript`. */
  toScript(withPointer: boolean): Experiment {
    return this.#playback.toScript(withPointer);
  }

  /** Pauses at a wall time. */
  seek(ms: number): void {
    this.#pauseForSeek();
    this.#playback.seek(ms);
  }

  /** Pauses, and moves the first lane by a count, which may be negative. */
  seekBy(unit: SeekUnit, count: number): void {
    this.#pauseForSeek();
    this.seekUnit = unit;
    this.#playback.seekBy(unit, count);
  }

  /** Has every lane record one body's steps. With no body, they stop. */
  follow(body: number | undefined): void {
    this.#playback.follow(body, this.#paused);
  }

  /** Has some work done between two steps, a little in each frame. */
  schedule(work: Work): void {
    this.#playback.schedule(work);
  }

  addHitch(): void {
    this.#playback.addHitch(HITCH_MS);
  }

  recordPointer(pointer: PointerState): void {
    this.#playback.recordPointer(pointer);
    // The end of a stroke may have changed the walls, which are part of the setup.
    if (pointer.tool === "none" && this.run.scene.physics.tools?.includes("wall"))
      this.#setRequested(this.#requested, true);
  }

  dispose(): void {
    this.setActive(false);
    this.#requestQueue = this.#requestQueue.then(() => this.#playback.dispose());
  }

  #onOpened({ view, recording }: Experiment): void {
    const opensPaused = view.at !== null || recording?.at;
    if (opensPaused) this.#pauseForSeek();
    this.#emit("restart", undefined);
  }

  #pauseForSeek(): void {
    this.seekUnit = undefined;
    this.#paused = true;
    this.#hasFailed = false;
  }

  #emit<Name extends keyof PlayerEvents>(name: Name, event: PlayerEvents[Name]): void {
    for (const listener of this.#listeners[name]) listener(event);
  }

  #setRequested(experiment: Experiment, byUser = false): void {
    this.#requested = experiment;
    this.#emit("request", { byUser });
  }

  #reject(error: unknown): false {
    this.lastError = error;
    const labelled = labelError(error, (path) => findSettingLabel(path, this.#requested));
    this.showMessage(`${getMessage(labelled)} Nothing was changed.`, true);
    return false;
  }

  /** Validates a request at once, so that the next one can build on it, and applies it when its turn comes. */
  async #request(next: Experiment, isNewExperiment: boolean, apply: () => Promise<void>): Promise<boolean> {
    try {
      assertFitsPage(next);
    } catch (error) {
      // This makes the controls show the old values again.
      this.#setRequested(this.#requested);
      return this.#reject(error);
    }
    this.hideMessage();
    this.#pendingRequests++;
    if (isNewExperiment) this.#pendingOpens++;
    const applied = this.#requestQueue
      .then(apply)
      .then(
        () => true,
        (error: unknown) => this.#reject(error),
      )
      .then((succeeded) => {
        this.#hasFailed = false;
        if (isNewExperiment) this.#pendingOpens--;
        if (--this.#pendingRequests === 0) this.#setRequested(this.experiment);
        this.#emit("change", { isNewExperiment: isNewExperiment && succeeded });
        return succeeded;
      });
    this.#requestQueue = applied;
    // The log holds the recording and the input.
    const { recording: _recording, ...settings } = next;
    this.#setRequested({ ...settings, input: [], view: { ...settings.view, at: null } }, true);
    return applied;
  }

  #runFrame(frame: Frame): void {
    this.#emit("frameStart", undefined);
    const totals = this.#simulate(frame) ?? { ...IDLE_FRAME, seconds: frame.unscaledDelta };
    this.#announceSettings();
    this.#reportDiscardedLog();
    this.#emit("frame", totals);
    const rates = this.#rateMeter.addFrame(totals, this.#paused);
    if (rates) this.#emit("readout", rates);
    this.#emit("frameEnd", undefined);
  }

  #reportDiscardedLog(): void {
    const previous = this.#previousLog;
    const current = { endMs: this.timeline.endMs, isComplete: this.logIsComplete };
    this.#previousLog = current;
    if (previous.isComplete && !current.isComplete)
      this.showMessage(
        "This run is too long to keep all of it. You can rewind only as far as here, and links and files will hold only its settings. Reset starts a new recording.",
      );
    else if (current.endMs < previous.endMs - MIN_REPORTED_DISCARD_MS)
      this.showMessage("The run continues from here, and replaces what was recorded after this moment.");
  }

  #simulate(frame: Frame): FrameTotals | undefined {
    try {
      if (!this.#hasFailed) return this.#frameWork.run(this.#playback, frame, this.#paused);
    } catch (error) {
      this.#hasFailed = true;
      this.#paused = true;
      this.showMessage(getMessage(error), true);
    }
    return undefined;
  }

  /** A replay passes recorded changes of settings, and the controls have to follow them. */
  #announceSettings(): void {
    if (this.run.experiment === this.#announced) return;
    this.#announced = this.run.experiment;
    if (this.#pendingRequests === 0) this.#setRequested(this.experiment);
    this.#emit("change", { isNewExperiment: false });
  }
}
