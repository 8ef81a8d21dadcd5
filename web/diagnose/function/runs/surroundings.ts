// While a subject's code runs, Math.random is seeded and the clocks follow its display. At other times all is as it was.
// biome-ignore-all lint/style/noRestrictedGlobals: this is where they are replaced

export interface Surroundings {
  nowMs(): number;
  random(): number;
  warn(text: string): void;
}

let current: Surroundings | undefined;

/** Calls some of a subject's code. */
export function inside<Result>(surroundings: Surroundings, call: () => Result): Result {
  const outer = current;
  current = surroundings;
  try {
    return call();
  } finally {
    current = outer;
  }
}

function replace<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  standIn: (real: Owner[Name]) => Owner[Name],
): () => void {
  const own = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value: standIn(owner[name]), configurable: true, writable: true });
  return () => void (own ? Object.defineProperty(owner, name, own) : Reflect.deleteProperty(owner, name));
}

export function withSurroundings<Result>(check: () => Result): Result {
  const epochMs = 1000 * Math.floor(Date.now() / 1000);
  const undo = [
    replace(Math, "random", (real) => () => (current ? current.random() : real())),
    replace(performance, "now", (real) => () => (current ? current.nowMs() : real.call(performance))),
    replace(Date, "now", (real) => () => (current ? epochMs + Math.floor(current.nowMs() + 1e-6) : real())),
    // A state is made hundreds of times, and would repeat a warning as often.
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
    for (const restore of undo) restore();
  }
}

/** Lets real time pass, so that a subject that reads a clock of its own shows it. The bound is for a faked clock. */
export function busyWait(): void {
  for (let spins = 0, until = Date.now() + 3; spins < 1e6 && Date.now() < until; ) spins++;
}
