import { SCREEN } from "../../displays/index.ts";
import { countMaxLanes, type Experiment, parseExperiment } from "../../lab/experiment/index.ts";
import { Playback, type Timeline } from "../../lab/playback/index.ts";
import type { RunView } from "../../lab/run/index.ts";
import { countAutoThreads, type Tool } from "../../sim/index.ts";
import { Clock, type Frame, type Loop, startLoop } from "../../time/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { sum } from "../../util/statistics.ts";
import { getMessage, InputError } from "../../util/text/index.ts";
import { RateMeter, type Rates } from "./rates.ts";

/** Stepping gives way after this long, so that the page answers however heavy the scene is. */
const WORK_BUDGET_MS = 28;
/** The displays are never asked to catch up with more real time than this. */
const LONGEST_FRAME = 0.25;
const HITCH_MS = 500;

/** A button beside a message. */
export interface MessageAction {
  readonly label: string;
  run(): void;
}

interface Events {
  /** `wanted` is new, or a request was refused. This comes at once, before any other input can. */
  wanted: { asked: boolean };
  /** The experiment changed; `opened` if it is another one altogether. */
  change: { opened: boolean };
  /** The run begins again, with a log of its own. */
  restart: undefined;
  /** Once a real frame, after stepping. */
  frame: { seconds: number; workMs: number };
  /** A few times a second, for text. */
  readout: Rates;
  message: { text: string; error: boolean; offer?: MessageAction };
  /** The last message no longer holds. */
  unsay: undefined;
}

function checkFitsPage(experiment: Experiment): void {
  // Captures, the input and a recording were checked when they came in, and can be long.
  const displays = experiment.displays.map((lane) => (lane.frameMs ? { ...lane, frameMs: [16] } : lane));
  parseExperiment({ ...experiment, displays, input: [], recording: undefined });
  if (countMaxLanes(experiment) > LIMITS.lanesInPage) {
    throw new InputError(
      `The page shows up to ${LIMITS.lanesInPage} lanes, and this has ${countMaxLanes(experiment)}. The stress command runs it.`,
    );
  }
}

/** Plays a run against the real screen. Every part of the page sends its commands here, and listens here. */
export class Player {
  /** Why the last request that failed did so. */
  lastError: unknown;
  readonly #playback: Playback;
  readonly #meter = new RateMeter();
  /** It is the machine's affair, so no link holds it. */
  readonly #threads: { auto: boolean };
  #paused = false;
  /** Its work has thrown, and is not tried again until something is asked of it. */
  #broken = false;
  #shown: Experiment;
  #wanted: Experiment;
  #loop: Loop | undefined;
  #changes: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #kept = { endMs: 0, whole: true };
  readonly #listeners: { [Name in keyof Events]: ((event: Events[Name]) => void)[] } = {
    wanted: [],
    restart: [],
    change: [],
    frame: [],
    readout: [],
    message: [],
    unsay: [],
  };

  /** With `auto`, an experiment that asks for one thread gets those that the machine has to spare. */
  static async create(experiment: Experiment, auto = false): Promise<Player> {
    checkFitsPage(experiment);
    const threads = { auto };
    const playback = await Playback.create(experiment, () => (threads.auto ? countAutoThreads() : 1));
    return new Player(playback, experiment, threads);
  }

  private constructor(playback: Playback, experiment: Experiment, threads: { auto: boolean }) {
    this.#threads = threads;
    this.#playback = playback;
    this.#wanted = playback.experiment;
    this.#shown = playback.run.experiment;
    this.on("restart", () => {
      this.#kept = { endMs: 0, whole: true };
    });
    this.playUnlessReducedMotion();
    this.#arrive(experiment);
  }

  get run(): RunView {
    return this.#playback.run;
  }

  get timeline(): Timeline {
    return this.#playback.timeline;
  }

  /** True while what was recorded has more to play. */
  get replaying(): boolean {
    return this.#playback.replaying;
  }

  get strokesUntil(): number {
    return this.#playback.strokesUntil;
  }

  /** False once the run is too long to be replayed from its start. */
  get logIsComplete(): boolean {
    return this.#playback.logIsComplete;
  }

  get paused(): boolean {
    return this.#paused;
  }

  get experiment(): Experiment {
    return this.#playback.experiment;
  }

  /** The experiment with every valid change asked for so far, some of which may still be on their way. */
  get requested(): Experiment {
    return this.#wanted;
  }

  get threadsAreAuto(): boolean {
    return this.#threads.auto && this.#wanted.threads === 1;
  }

  /** True while it is replaying toward a moment that was asked for. */
  get seeking(): boolean {
    return this.#paused && !this.#playback.caughtUp && !this.#broken;
  }

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): void {
    this.#listeners[name].push(listener);
  }

  showMessage(text: string, error = false, offer?: MessageAction): void {
    this.#emit("message", { text, error, offer });
  }

  hideMessage(): void {
    this.#emit("unsay", undefined);
  }

  /** Runs only while it can be seen. */
  setActive(active: boolean): void {
    this.#loop?.stop();
    const clock = new Clock({ stepping: "variable", maxDelta: LONGEST_FRAME });
    this.#loop = active ? startLoop({ clock, render: (_alpha, frame) => this.#frame(frame) }) : undefined;
  }

  /** Changes the running experiment. Resolves to false, having said why, if it was refused. */
  update(changes: Partial<Experiment>): Promise<boolean> {
    return this.#ask({ ...this.#wanted, ...changes }, false, () => {
      // It may have counted on an earlier change, for which there then proved to be no memory.
      checkFitsPage({ ...this.experiment, ...changes });
      return this.#playback
        .change(changes)
        .then((restarted) => void (restarted && this.#emit("restart", undefined)));
    });
  }

  /** Without a count, as many as are to spare. */
  useThreads(count?: number): Promise<boolean> {
    this.#threads.auto = count === undefined;
    return this.update({ threads: count ?? 1 });
  }

  open(experiment: Experiment): Promise<boolean> {
    return this.#ask(experiment, true, async () => {
      await this.#playback.open(experiment);
      this.#arrive(experiment);
    });
  }

  /** Plays, except for someone who asks for reduced motion: for them only Play does that. */
  playUnlessReducedMotion(): void {
    this.#paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  pause(): void {
    this.#paused = true;
  }

  play(): void {
    this.#playback.cancelSeek();
    this.#paused = this.#broken = false;
  }

  reset(): void {
    this.#playback.restart();
    this.#emit("change", { opened: false });
    this.#emit("restart", undefined);
  }

  /** An experiment that replays this run. With `atNow` it pauses, and the experiment leads to this very moment. */
  record(atNow: boolean): Experiment {
    if (atNow) {
      this.pause();
      this.#playback.cancelSeek();
    }
    return this.#playback.record(atNow);
  }

  seek(ms: number): void {
    this.#travel(() => this.#playback.seek(ms));
  }

  move(measure: "steps" | "frames", by: number): void {
    this.#travel(() => this.#playback.move(measure, by));
  }

  hitch(): void {
    this.#playback.hitch(HITCH_MS);
  }

  point(tool: Tool | "none", x: number, y: number, vx: number, vy: number): void {
    this.#playback.point(tool, x, y, vx, vy);
  }

  dispose(): void {
    this.setActive(false);
    this.#changes = this.#changes.then(() => this.#playback.dispose());
  }

  #arrive({ view, recording }: Experiment): void {
    if (view.at !== null || recording?.at) this.#travel(() => {});
    this.#emit("restart", undefined);
  }

  #travel(go: () => void): void {
    this.#paused = true;
    this.#broken = false;
    go();
  }

  #emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of this.#listeners[name]) listener(event);
  }

  #want(experiment: Experiment, asked = false): void {
    this.#wanted = experiment;
    this.#emit("wanted", { asked });
  }

  #refuse(error: unknown): false {
    this.lastError = error;
    this.showMessage(`${getMessage(error)} The scene goes on as it was.`, true);
    return false;
  }

  /** Checks what is wanted now, so that the next request can build on it, and applies it in its turn. */
  async #ask(wanted: Experiment, opened: boolean, apply: () => Promise<void>): Promise<boolean> {
    try {
      checkFitsPage(wanted);
    } catch (error) {
      this.#want(this.#wanted);
      return this.#refuse(error);
    }
    this.hideMessage();
    this.#waiting++;
    const done = this.#changes
      .then(apply)
      .then(
        () => true,
        (error: unknown) => this.#refuse(error),
      )
      .then((applied) => {
        this.#broken = false;
        if (--this.#waiting === 0) this.#want(this.experiment);
        this.#emit("change", { opened: opened && applied });
        return applied;
      });
    this.#changes = done;
    const { recording: _inTheLog, ...settings } = wanted;
    this.#want({ ...settings, input: [], view: { ...settings.view, at: null } }, true);
    return done;
  }

  #frame({ delta, unscaledDelta }: Frame): void {
    const playback = this.#playback;
    const counts = ({ lanes } = this.run): number[] => [
      sum(lanes.map(({ steps }) => steps)),
      lanes[0].steps,
      lanes[0].pacer.frames,
    ];
    const before = counts();
    const start = performance.now();
    this.#work(start + WORK_BUDGET_MS);
    // A backlog of steps gets frames to itself, so it cannot grow. A mere change of settings costs no frame.
    const fed = !this.#paused && playback.caughtUp && counts()[0] === before[0] ? delta : 0;
    if (fed > 0) {
      playback.elapse(fed * 1000);
      this.#work(start + WORK_BUDGET_MS);
    }
    const workMs = performance.now() - start;
    const [steps, laneSteps, laneFrames] = counts().map((count, index) => Math.max(count - before[index], 0));
    this.#noteLosses();
    this.#emit("frame", { seconds: unscaledDelta, workMs });

    const { engine, maxDelta } = this.run.lanes[0].pacer.timing;
    const clamp =
      this.run.experiment.displays[0].display === SCREEN && !engine ? (maxDelta ?? Infinity) : Infinity;
    const lost = this.#paused ? 0 : unscaledDelta - Math.min(fed, clamp);
    const rates = this.#meter.add(
      { seconds: unscaledDelta, lost, frames: 1, workMs, steps, laneSteps, laneFrames },
      this.#paused,
    );
    if (rates) this.#emit("readout", rates);
  }

  /** Says so when some of the log has gone. */
  #noteLosses(): void {
    const [before, { endMs }, { logIsComplete: whole }] = [this.#kept, this.timeline, this];
    this.#kept = { endMs, whole };
    if (before.whole && !whole)
      this.showMessage(
        "This run has outgrown its log, so rewind reaches back only to here, and links and files hold only its settings. Reset starts a new log.",
      );
    else if (endMs < before.endMs - 500)
      this.showMessage("The run goes on from here, in place of what was recorded after this moment.");
  }

  #work(deadline: number): void {
    const before = this.#shown;
    try {
      if (!this.#broken) this.#playback.work(() => performance.now() > deadline);
    } catch (error) {
      this.#broken = this.#paused = true;
      this.showMessage(getMessage(error), true);
    }
    // The log holds changes too, and the page follows those as it passes them.
    this.#shown = this.run.experiment;
    if (this.#shown === before) return;
    if (this.#waiting === 0) this.#want(this.experiment);
    this.#emit("change", { opened: false });
  }
}
