import { eventAt, sceneOf, type Tool } from "../../sim/index.ts";
import { courseChanges, courseOf, type Experiment } from "../experiment/index.ts";
import { LIMITS } from "../limits.ts";
import { Log, Run, type RunView } from "../run/index.ts";
import { type Goal, Playhead, TICKS_A_MS } from "./playhead.ts";

const OPTIONS = { interval: 0.1, keeps: "latest", drawn: true } as const;

/** Where the playhead is, in wall time. */
export interface Timeline {
  readonly nowMs: number;
  readonly endMs: number;
  /** Where the lanes first parted. It stays known after a rewind to before it. */
  readonly partedMs: number | undefined;
}

/** The bodies would no longer be the same ones. */
function restarts(before: Experiment, after: Experiment): boolean {
  const params = Object.entries(sceneOf(after).physics.params);
  return (
    (["scene", "bodies", "seed"] as const).some((key) => before[key] !== after[key]) ||
    params.some(([name, param]) => param.restarts && before.params[name] !== after.params[name])
  );
}

/** The one owner of a live run. Commands go into its log, the run follows the log, and everyone else reads `run`. */
export class Playback {
  #run: Run;
  #log!: Log;
  #playhead!: Playhead;
  /** Wall time too short to count yet. */
  #spareMs = 0;
  #partedMs: number | undefined;

  static async create(experiment: Experiment): Promise<Playback> {
    const log = new Log(experiment);
    return new Playback(await Run.create(experiment, log, OPTIONS), log);
  }

  private constructor(run: Run, log: Log) {
    this.#run = run;
    this.#follow(log);
  }

  get run(): RunView {
    return this.#run;
  }

  /** The settings at the playhead, which the run may still be working toward. */
  get experiment(): Experiment {
    return { ...this.#run.experiment, ...this.#log.courseAt(this.#playhead.now) };
  }

  get input(): Experiment["input"] {
    return [...this.#log.input];
  }

  get timeline(): Timeline {
    return { nowMs: this.#playhead.now.ms, endMs: this.#log.endMs, partedMs: this.#partedMs };
  }

  get settled(): boolean {
    return this.#playhead.settled;
  }

  /** False once a change on the fly means that the present settings alone would not lead here. */
  get replayable(): boolean {
    return !this.#log.events.some((event) => "course" in event && event.ms > 0);
  }

  /** True while there is recorded input yet to be played. */
  get replayingInput(): boolean {
    return (this.#log.input.at(-1)?.[0] ?? -1) > this.#inputTime();
  }

  /** Lets wall time pass, as one frame of the real screen. */
  elapse(ms: number): void {
    const ticks = Math.round((ms + this.#spareMs) * TICKS_A_MS);
    this.#spareMs += ms - ticks / TICKS_A_MS;
    if (ticks > 0) this.#playhead.playTo(this.#playhead.now.ms + ticks / TICKS_A_MS);
  }

  /** Works until told to give way, or until done, in which case it returns true. */
  work(shouldYield: () => boolean = () => false): boolean {
    while (this.#playhead.advance()) {
      const { comparison, lanes } = this.#run;
      if (comparison.findings.partedAt !== null)
        this.#partedMs ??= Math.max(...lanes.map(({ pacer }) => pacer.frameMs));
      if (shouldYield()) return false;
    }
    return true;
  }

  seek(ms: number): void {
    this.#playhead.seek({
      ms: Math.min(Math.ceil(Math.max(ms, 0) * TICKS_A_MS) / TICKS_A_MS, this.#log.endMs),
    });
  }

  move(measure: "steps" | "frames", by: number): void {
    this.#playhead.move(measure, by);
  }

  goTo(goal: Goal): void {
    this.#playhead.goTo(goal);
  }

  abandonGoal(): void {
    this.#playhead.abandonGoal();
  }

  /** Freezes every display for a while, from now. */
  hitch(hitchMs: number): void {
    this.#takeOver();
    this.#playhead.record({ hitchMs });
  }

  /** Records the pointer, at a time that no lane has passed, so that it reaches them all alike. */
  point(tool: Tool | "none", x: number, y: number, vx: number, vy: number): void {
    const { input } = this.#log;
    const time = this.#inputTime();
    if (tool === "none" && (input[eventAt(input, time)]?.[1] ?? "none") === "none") return;
    this.#takeOver();
    const [px, py, pvx, pvy] = [x, y, vx, vy].map(
      (value) => Number(Math.min(Math.max(value, -1e6), 1e6).toFixed(3)) + 0,
    );
    if (input.length < LIMITS.inputEvents) this.#log.point([time, tool, px, py, pvx, pvy]);
  }

  /** Starts again from time 0 with the present settings, with the recorded input or without. */
  restart(keepInput: boolean): void {
    const log = new Log({ ...this.experiment, input: keepInput ? this.#log.input : [] });
    this.#run.restart(log);
    this.#follow(log);
  }

  /** Runs another experiment from its start. If it cannot be allocated, this one goes on. */
  async open(experiment: Experiment): Promise<void> {
    const log = new Log(experiment);
    const run = await Run.create(experiment, log, OPTIONS);
    this.#run.dispose();
    this.#run = run;
    this.#follow(log);
  }

  /** Changes some settings on the fly, keeping the bodies where they are if the change allows it. */
  async change(changes: Partial<Experiment>): Promise<void> {
    const next = { ...this.experiment, ...changes };
    if (restarts(this.experiment, next)) return this.open({ ...next, input: [] });
    await this.#run.equip(next, next.displays.length);
    this.#playhead.redrawLastStep();

    // Time may have passed meanwhile.
    const before = this.experiment;
    const course = courseOf({ ...before, ...changes });
    if (Object.keys(courseChanges(before, course)).length === 0) return;
    this.#takeOver();
    this.#playhead.record({ course });
    this.#partedMs = undefined;
  }

  dispose(): void {
    this.#run.dispose();
  }

  #follow(log: Log): void {
    this.#log = log;
    this.#playhead = new Playhead(this.#run, log);
    this.#partedMs = undefined;
  }

  #takeOver(): void {
    this.#playhead.cutFuture();
    if (this.#run.comparison.findings.partedAt === null) this.#partedMs = undefined;
  }

  #inputTime(): number {
    return (Math.floor(this.#run.inputRead * 1e4) + 2) / 1e4;
  }
}
