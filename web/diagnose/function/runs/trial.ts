import { hashRandom, makeSalt } from "../../../util/random.ts";
import { getMessage, InputError } from "../../../util/text/index.ts";
import { isNextState, pageHint, type Signature, type Subject } from "../subject.ts";
import type { Field, Fields, Reading } from "./fields.ts";
import { type Frames, SAME_TIME } from "./frames.ts";
import { inside, type Surroundings } from "./surroundings.ts";

export interface Setup {
  readonly subject: Subject;
  readonly signature: Signature;
  readonly displays: readonly { readonly name: string; until(seconds: number): Frames }[];
  readonly seconds: number;
  readonly tolerance: number;
  /** What a second is in the unit that the subject is given. */
  readonly second: number;
  readonly inputs: readonly (readonly [number, unknown])[];
  readonly fields: Fields;
  readonly clockFinder: Fields;
  readonly start: Reading;
  /** A state so large that it gets one run on each display, and short experiments. */
  readonly large: boolean;
  /** The most frames in one experiment. */
  readonly budget: number;
  /** Runs each update, and may change the state round it, so as to try a piece of advice. */
  readonly mend?: (trial: Trial, dt: number, update: () => void) => void;
  /** What the runs so far have shown. */
  readonly seen: { hasClocks?: boolean; returnsState?: boolean; warnings?: Set<string>; frame(): void };
}

/** So short a frame that whatever still changes does so per frame. */
const INSTANT = 1e-12;
const MOST_CLOCK_READS = 5_000_000;

/** One life of a subject's state. */
export class Trial {
  /** Seconds so far. */
  time = 0;
  /** How often it has called Math.random. */
  draws = 0;
  readonly #setup: Setup;
  readonly #surroundings: Surroundings;
  #state: unknown;
  #salt: number;
  #inputsGiven = 0;
  #clockReads = 0;

  /** Math.random follows `seed` in `init`, and `laterSeed` from then on. */
  constructor(setup: Setup, seed = 0, laterSeed = seed) {
    this.#setup = setup;
    this.#salt = makeSalt(seed);
    this.#surroundings = {
      random: () => hashRandom(this.draws++, this.#salt, 0),
      nowMs: () => {
        if (++this.#clockReads > MOST_CLOCK_READS)
          throw new Error(
            "It seems to busy-wait on the clock, but the checker does not advance the clock during a frame.",
          );
        return 1000 * this.time;
      },
      warn: (text) => setup.seen.warnings?.add(text),
    };
    this.#state = this.#call("init", () => setup.subject.init());
    this.#salt = makeSalt(laterSeed);
    if (this.#state === undefined && !setup.subject.read)
      throw new InputError(
        "init() returned nothing. It must return the starting state, as in () => ({ x: 0 }).",
      );
    this.#startClocks();
  }

  step(dt: number, end = this.time + dt): this {
    const { subject, second, inputs, mend, seen } = this.#setup;
    // An input on the edge between two frames goes to the later.
    while (inputs[this.#inputsGiven]?.[0] < end - SAME_TIME) {
      const [, event] = inputs[this.#inputsGiven++];
      this.#adopt(this.#call("input", () => subject.input?.(this.#state, event)));
    }
    this.time = end;
    const update = (): void =>
      this.#adopt(this.#call("update", () => subject.update(this.#state, dt * second, this.time * second)));
    if (mend) mend(this, dt, update);
    else update();
    seen.frame();
    return this;
  }

  play(frames: Frames, afterEach?: (index: number) => void): this {
    let dt = NaN;
    for (let i = 0; i < frames.length; i++) {
      const length = Math.max(frames[i] - this.time, 0);
      // Equal frames get the very same dt, as a fixed step gives it, and not one that wobbles with rounding.
      if (!(Math.abs(length - dt) < 1e-13)) dt = length;
      this.step(dt, Math.max(frames[i], this.time));
      afterEach?.(i);
    }
    return this;
  }

  /** Frames in which no time passes. */
  idle(frames: number, afterEach?: () => void): this {
    for (let i = 0; i < frames; i++) {
      this.step(INSTANT);
      afterEach?.();
    }
    return this;
  }

  read(): Reading {
    const shown = this.#shown;
    return inside(this.#surroundings, () => this.#setup.fields.read(shown));
  }

  get(fields: readonly Field[]): number[] {
    const shown = this.#shown;
    return inside(this.#surroundings, () => fields.map((field) => this.#setup.fields.get(shown, field)));
  }

  /** False if the field is not simply a place in the state, as when it is a getter or `read` works it out. */
  set(field: Field, value: number): boolean {
    const { fields } = this.#setup;
    if (!Object.is(fields.get(this.#state, field), this.get([field])[0])) return false;
    if (field.parent || field.kind !== "number") return fields.set(this.#state, field, value);
    this.#state = value;
    return true;
  }

  get #shown(): unknown {
    const { subject } = this.#setup;
    return subject.read ? this.#call("read", () => subject.read?.(this.#state)) : this.#state;
  }

  #adopt(result: unknown): void {
    if (!isNextState(result, this.#state)) return;
    this.#state = result;
    this.#setup.seen.returnsState = true;
  }

  /** A Clock's first tick only sets its origin, which would lose a frame of another length on each display. */
  #startClocks(): void {
    const { seen, clockFinder } = this.#setup;
    if (seen.hasClocks === false) return;
    try {
      inside(this.#surroundings, () => clockFinder.read(this.#state));
    } catch {
      // A state too large to read, behind a read(), is searched only that far.
    }
    const unstarted = clockFinder.clocks.filter((clock) => clock.clone().tick(1e15).unscaledDelta === 0);
    for (const clock of unstarted) clock.tick(0);
    seen.hasClocks = unstarted.length > 0;
  }

  #call(name: string, call: () => unknown): unknown {
    let result: unknown;
    this.#clockReads = 0;
    try {
      result = inside(this.#surroundings, call);
    } catch (cause) {
      const message = getMessage(cause).replace(/\.?$/, ".");
      const stateless = name !== "init" && this.#state === undefined && /undefined/.test(message);
      const when = this.time > 0 ? ` at ${this.time.toFixed(3)} s` : "";
      const blame = stateless ? "init() returned nothing, so there is no state. " : "";
      throw new InputError(`${blame}${name}() threw${when}: ${message}${pageHint(message)}`, { cause });
    }
    if (result instanceof Promise)
      throw new InputError(`${name}() returned a promise. The checker needs it to be synchronous.`);
    return result;
  }
}
