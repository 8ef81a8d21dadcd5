// One run of a subject, from `init` onward.
import { hashRandom, makeSalt } from "../../../util/random.ts";
import { getMessage, InputError } from "../../../util/text/index.ts";
import { describePageGlobal, isNextState, type Signature, type Subject } from "../subject.ts";
import { callWithGlobals, type FakeGlobals } from "./fake-globals.ts";
import type { Field, Fields, Reading } from "./fields.ts";
import { type Frames, SAME_TIME } from "./frames.ts";

/** Source code that the checker can edit and load again. */
export interface EditableSource {
  readonly name: string;
  readonly text: string;
  /** `scope` has extra names for the edited code to use. */
  load(text: string, scope?: Record<string, unknown>): Subject;
}

/** A subject with its options, and what is known about it so far. */
export interface Setup {
  readonly subject: Subject;
  readonly signature: Signature;
  /** It is given for pasted code. */
  readonly source?: EditableSource;
  readonly displays: readonly { readonly name: string; listFrames(seconds: number): Frames }[];
  readonly seconds: number;
  /** The user did not choose `seconds`, so the run may be made longer. */
  readonly mayExtend: boolean;
  readonly tolerance: number;
  /** 1 if dt is in seconds, and 1000 if it is in milliseconds. */
  readonly unitsPerSecond: number;
  readonly inputs: readonly (readonly [time: number, event: unknown])[];
  readonly fields: Fields;
  /** It searches the whole state for a `Clock`, even what `read` hides. */
  readonly clockFinder: Fields;
  readonly start: Reading;
  /** The state is so large that it gets one run on each display, and short experiments. */
  readonly isLarge: boolean;
  /** The most frames in one experiment. */
  readonly frameBudget: number;
  /** Imitates a fix. It must call `update`, and may change the state before and after. */
  readonly aroundUpdate?: (run: SubjectRun, dt: number, update: () => void) => void;
  /** What the runs so far have shown. */
  readonly seen: { hasClocks?: boolean; returnsState?: boolean; warnings?: Set<string> };
  onFrame(): void;
}

/** A dt of exactly 0 would make a right `distance / dt` NaN. */
const ALMOST_ZERO_DT = 1e-12;
/** Code that reads the clock this often in one call is waiting for it to move. */
const MAX_CLOCK_READS = 5_000_000;
/** Frames whose lengths differ by less than this, in seconds, are given exactly the same dt. */
const SAME_DT = 1e-13;

export class SubjectRun {
  /** In seconds. */
  time = 0;
  /** How often it has called Math.random. */
  draws = 0;
  readonly #setup: Setup;
  readonly #globals: FakeGlobals;
  #state: unknown;
  #salt: number;
  #inputsGiven = 0;
  #clockReads = 0;

  /** Math.random follows `seed` in `init`, and `laterSeed` from then on. */
  constructor(setup: Setup, seed = 0, laterSeed = seed) {
    this.#setup = setup;
    this.#salt = makeSalt(seed);
    this.#globals = {
      random: () => hashRandom(this.draws++, this.#salt, 0),
      nowMs: () => {
        if (++this.#clockReads > MAX_CLOCK_READS)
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

  get state(): unknown {
    return this.#state;
  }

  step(dt: number, end = this.time + dt): this {
    const { subject, unitsPerSecond, inputs, aroundUpdate, onFrame } = this.#setup;
    // An input on the edge between two frames goes to the later one.
    while (inputs[this.#inputsGiven]?.[0] < end - SAME_TIME) {
      const [, event] = inputs[this.#inputsGiven++];
      this.#adopt(this.#call("input", () => subject.input?.(this.#state, event)));
    }
    this.time = end;
    const update = (): void =>
      this.#adopt(
        this.#call("update", () =>
          subject.update(this.#state, dt * unitsPerSecond, this.time * unitsPerSecond),
        ),
      );
    if (aroundUpdate) aroundUpdate(this, dt, update);
    else update();
    onFrame();
    return this;
  }

  play(frames: Frames, afterEach?: (index: number) => void): this {
    let dt = NaN;
    for (let i = 0; i < frames.length; i++) {
      const length = Math.max(frames[i] - this.time, 0);
      if (!(Math.abs(length - dt) < SAME_DT)) dt = length;
      this.step(dt, Math.max(frames[i], this.time));
      afterEach?.(i);
    }
    return this;
  }

  playZeroDt(frameCount: number, afterEach?: () => void): this {
    for (let i = 0; i < frameCount; i++) {
      this.step(ALMOST_ZERO_DT);
      afterEach?.();
    }
    return this;
  }

  read(): Reading {
    const compared = this.#getCompared();
    return callWithGlobals(this.#globals, () => this.#setup.fields.read(compared));
  }

  get(fields: readonly Field[]): number[] {
    const compared = this.#getCompared();
    return callWithGlobals(this.#globals, () =>
      fields.map((field) => this.#setup.fields.get(compared, field)),
    );
  }

  /** It returns false if the field is not simply a place in the state, as when it is a getter or `read` works it out. */
  set(field: Field, value: number): boolean {
    const { fields } = this.#setup;
    if (!Object.is(fields.get(this.#state, field), this.get([field])[0])) return false;
    if (field.parent || field.kind !== "number") return fields.set(this.#state, field, value);
    this.#state = value;
    return true;
  }

  #getCompared(): unknown {
    const { subject } = this.#setup;
    return subject.read ? this.#call("read", () => subject.read?.(this.#state)) : this.#state;
  }

  #adopt(result: unknown): void {
    if (!isNextState(result, this.#state)) return;
    this.#state = result;
    this.#setup.seen.returnsState = true;
  }

  /** A Clock's first tick only sets its origin, which would lose a frame of a different length on each display. */
  #startClocks(): void {
    const { seen, clockFinder } = this.#setup;
    if (seen.hasClocks === false) return;
    try {
      callWithGlobals(this.#globals, () => clockFinder.read(this.#state));
    } catch {
      // A state that is too large to read, behind a read(), is searched only that far.
    }
    const unstarted = clockFinder.clocks.filter((clock) => clock.clone().tick(1e15).unscaledDelta === 0);
    for (const clock of unstarted) clock.tick(0);
    seen.hasClocks = unstarted.length > 0;
  }

  #call(name: string, call: () => unknown): unknown {
    let result: unknown;
    this.#clockReads = 0;
    try {
      result = callWithGlobals(this.#globals, call);
    } catch (cause) {
      const message = getMessage(cause).replace(/\.?$/, ".");
      const hasNoState = name !== "init" && this.#state === undefined && /undefined/.test(message);
      const when = this.time > 0 ? ` at ${this.time.toFixed(3)} s` : "";
      const reason = hasNoState ? "init() returned nothing, so there is no state. " : "";
      throw new InputError(`${reason}${name}() threw${when}: ${message}${describePageGlobal(message)}`, {
        cause,
      });
    }
    if (result instanceof Promise)
      throw new InputError(`${name}() returned a promise. The checker needs it to be synchronous.`);
    return result;
  }
}
