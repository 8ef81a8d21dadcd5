import { SCREEN } from "../lab/display-spec.ts";
import { type Experiment, parseExperiment } from "../lab/experiment.ts";
import { InputError, messageOf } from "../lab/input-error.ts";
import { LIMITS } from "../lab/limits.ts";
import { Session } from "../lab/session.ts";
import { Clock, type Frame, type Loop, startLoop } from "../time/index.ts";

/** Stepping gives way after this long, so that the page answers however heavy the scene is. */
const WORK_BUDGET_MS = 28;
/** The displays are never asked to catch up with more real time than this. */
const LONGEST_FRAME = 0.25;
const READOUT_SECONDS = 0.25;

interface Events {
  /** `wanted` is new, or a request was refused. This comes at once, before any other input can. */
  wanted: Experiment;
  /** The experiment changed; `opened` if it is another one altogether. */
  change: { opened: boolean };
  /** Once a real frame, after stepping. */
  frame: { seconds: number; workMs: number };
  /** A few times a second, for text. */
  readout: Rates;
  message: { text: string; error: boolean };
  /** The last message no longer holds. */
  unsay: undefined;
}

export interface Rates {
  fps: number;
  stepMs: number;
  stepsPerFrame: number;
  /** The share of real time that the displays are keeping up with. */
  pace: number;
}

function checkFitsPage(experiment: Experiment): void {
  // A capture and the input were checked when they came in, and can be long.
  const displays = experiment.displays.map((lane) => (lane.frameMs ? { ...lane, frameMs: [16] } : lane));
  parseExperiment({ ...experiment, displays, input: [] });
  if (displays.length > LIMITS.lanesInPage) {
    throw new InputError(
      `The page shows up to ${LIMITS.lanesInPage} lanes, and this has ${displays.length}. The stress command runs it.`,
    );
  }
}

/** Plays a session against the real screen, and is what every part of the page listens to. */
export class Player {
  readonly session: Session;
  paused = false;
  #wanted: Experiment;
  #seeking = false;
  #loop: Loop | undefined;
  #changes: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #pace = 1;
  #tally = { seconds: 0, lost: 0, frames: 0, workMs: 0, steps: 0, laneSteps: 0, laneFrames: 0 };
  readonly #listeners: { [Name in keyof Events]: ((event: Events[Name]) => void)[] } = {
    wanted: [],
    change: [],
    frame: [],
    readout: [],
    message: [],
    unsay: [],
  };

  static async create(experiment: Experiment): Promise<Player> {
    checkFitsPage(experiment);
    return new Player(await Session.create(experiment));
  }

  private constructor(session: Session) {
    this.session = session;
    this.#wanted = session.experiment;
    this.playUnlessStill();
    this.#goToOpening();
  }

  get experiment(): Experiment {
    return this.session.experiment;
  }

  /** The experiment with every valid change asked for so far, some of which may still be on their way. */
  get wanted(): Experiment {
    return this.#wanted;
  }

  /** True while it is replaying toward a moment that was asked for. */
  get seeking(): boolean {
    return this.#seeking;
  }

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): void {
    this.#listeners[name].push(listener);
  }

  say(text: string, error = false): void {
    this.#emit("message", { text, error });
  }

  unsay(): void {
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
      const next = { ...this.experiment, ...changes };
      checkFitsPage(next);
      return this.session.change(next);
    });
  }

  open(experiment: Experiment): Promise<boolean> {
    return this.#ask(experiment, true, async () => {
      await this.session.open({ ...experiment, input: [...experiment.input] });
      this.#goToOpening();
    });
  }

  /** Plays, except for someone who asks for reduced motion: for them only Play does that. */
  playUnlessStill(): void {
    this.paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  togglePause(): void {
    this.paused = !this.paused;
    if (this.paused) return;
    this.session.abandonGoal();
    this.#seeking = false;
  }

  reset(): void {
    this.session.restart(false);
    this.#emit("change", { opened: false });
  }

  /** Pauses, and lets `go` send the session somewhere. */
  travel(go: (session: Session) => void): void {
    this.paused = true;
    this.#seeking = true;
    go(this.session);
  }

  dispose(): void {
    this.setActive(false);
    this.#changes = this.#changes.then(() => this.session.dispose());
  }

  #goToOpening(): void {
    const { at } = this.experiment.view;
    if (at !== null) this.travel((session) => session.goTo({ measure: "time", value: at }));
  }

  #emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of this.#listeners[name]) listener(event);
  }

  #want(experiment: Experiment): void {
    this.#wanted = experiment;
    this.#emit("wanted", experiment);
  }

  #refuse(error: unknown): false {
    this.say(`${messageOf(error)} The scene goes on as it was.`, true);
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
    this.unsay();
    this.#waiting++;
    const done = this.#changes
      .then(apply)
      .then(
        () => true,
        (error: unknown) => this.#refuse(error),
      )
      .then((applied) => {
        if (--this.#waiting === 0) this.#want(this.experiment);
        this.#emit("change", { opened: opened && applied });
        return applied;
      });
    this.#changes = done;
    this.#want(wanted);
    return done;
  }

  #frame({ delta, unscaledDelta }: Frame): void {
    const { session } = this;
    const tally = this.#tally;
    // A backlog is finished before any more time is let in, so it cannot grow.
    const fed = !this.paused && !this.#seeking && session.settled ? delta : 0;
    if (fed > 0) session.elapse(fed * 1000);

    const { lanes } = session.rig;
    const stepsSoFar = (): number => lanes.reduce((sum, lane) => sum + lane.world.steps, 0);
    const before = { all: stepsSoFar(), steps: lanes[0].world.steps, frames: lanes[0].progress.frames };
    const start = performance.now();
    if (!this.paused || this.#seeking) this.#work(start + WORK_BUDGET_MS);
    const workMs = performance.now() - start;

    const { displays, maxDelta } = this.experiment;
    const clamp = displays[0].display === SCREEN ? (maxDelta ?? Infinity) : Infinity;
    tally.lost += this.paused ? 0 : unscaledDelta - Math.min(fed, clamp);
    tally.seconds += unscaledDelta;
    tally.frames++;
    tally.workMs += workMs;
    tally.steps += stepsSoFar() - before.all;
    tally.laneSteps += lanes[0].world.steps - before.steps;
    tally.laneFrames += lanes[0].progress.frames - before.frames;
    this.#emit("frame", { seconds: unscaledDelta, workMs });
    if (tally.seconds >= READOUT_SECONDS) this.#readOut();
  }

  #work(deadline: number): void {
    try {
      if (this.session.work(() => performance.now() > deadline)) this.#seeking = false;
    } catch (error) {
      this.paused = true;
      this.#seeking = false;
      this.say(messageOf(error), true);
    }
  }

  #readOut(): void {
    const { seconds, lost, frames, workMs, steps, laneSteps, laneFrames } = this.#tally;
    this.#tally = { seconds: 0, lost: 0, frames: 0, workMs: 0, steps: 0, laneSteps: 0, laneFrames: 0 };
    this.#pace += (1 - lost / seconds - this.#pace) * (this.paused ? 1 : Math.min(seconds, 1));
    this.#emit("readout", {
      fps: frames / seconds,
      stepMs: steps > 0 ? workMs / steps : 0,
      stepsPerFrame: laneSteps / Math.max(laneFrames, 1),
      pace: this.#pace,
    });
  }
}
