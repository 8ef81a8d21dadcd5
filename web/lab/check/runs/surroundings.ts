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

function replace<Name extends string>(
  owner: Record<Name, (...args: never[]) => unknown>,
  name: Name,
  answer: (surroundings: Surroundings, args: unknown[]) => unknown,
): () => void {
  const [real, own] = [owner[name], Object.getOwnPropertyDescriptor(owner, name)];
  const value = (...args: never[]): unknown => (current ? answer(current, args) : real.apply(owner, args));
  Object.defineProperty(owner, name, { value, configurable: true, writable: true });
  return () => void (own ? Object.defineProperty(owner, name, own) : Reflect.deleteProperty(owner, name));
}

export function withSurroundings<Result>(check: () => Result): Result {
  const epochMs = 1000 * Math.floor(Date.now() / 1000);
  const undo = [
    replace(Math, "random", ({ random }) => random()),
    replace(performance, "now", ({ nowMs }) => nowMs()),
    replace(Date, "now", ({ nowMs }) => epochMs + Math.floor(nowMs() + 1e-6)),
    // A state is made hundreds of times, and would repeat a warning as often.
    replace(console, "warn", ({ warn }, args) => warn(args.map(String).join(" "))),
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
