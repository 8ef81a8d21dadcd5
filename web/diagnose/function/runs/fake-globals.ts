// While a subject's code runs, Math.random is seeded and the clocks follow its display. At other times they are real.
// biome-ignore-all lint/style/noRestrictedGlobals: this is where they are replaced
import { createVirtualDate, EPOCH_MS } from "../../core/virtual-time.ts";

export interface FakeGlobals {
  nowMs(): number;
  random(): number;
  warn(text: string): void;
}

let current: FakeGlobals | undefined;

/** Calls some of a subject's code. */
export function callWithGlobals<Result>(globals: FakeGlobals, call: () => Result): Result {
  const outer = current;
  current = globals;
  try {
    return call();
  } finally {
    current = outer;
  }
}

/** Returns a function that puts the real one back. */
function replace<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  createFake: (real: Owner[Name]) => Owner[Name],
): () => void {
  const own = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value: createFake(owner[name]), configurable: true, writable: true });
  return () => void (own ? Object.defineProperty(owner, name, own) : Reflect.deleteProperty(owner, name));
}

export function withFakeGlobals<Result>(check: () => Result): Result {
  const realNow = Date.now;
  const VirtualDate = createVirtualDate(Date, () => current?.nowMs() ?? realNow() - EPOCH_MS);
  const restorers = [
    replace(Math, "random", (real) => () => (current ? current.random() : real())),
    replace(performance, "now", (real) => () => (current ? current.nowMs() : real.call(performance))),
    // A library may have kept the real `Date` from before the check.
    replace(Date, "now", () => VirtualDate.now),
    replace(globalThis, "Date", () => VirtualDate),
    // A state is created hundreds of times, and would repeat a warning as often.
    replace(
      console,
      "warn",
      (real) =>
        (...args) =>
          current ? current.warn(args.map(String).join(" ")) : real(...args),
    ),
  ];
  try {
    return check();
  } finally {
    for (const restore of restorers) restore();
  }
}

/** Long enough for a clock in whole milliseconds to move. */
const WAIT_MS = 3;
/** The wait must end even if a test runner has frozen the clock. */
const MAX_SPINS = 1e6;

/** Lets real time pass, so that a subject which reads a clock that is not faked gives itself away. */
export function waitForRealTime(): void {
  const untilMs = Date.now() + WAIT_MS;
  for (let spins = 0; spins < MAX_SPINS && Date.now() < untilMs; ) spins++;
}
