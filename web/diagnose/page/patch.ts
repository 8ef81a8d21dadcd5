// Standing in for the browser's own functions.

type Method = (...args: never[]) => unknown;

/** Replaces a method, if this browser has it. `call` runs the real one. */
export function around<Self, Args extends unknown[] = unknown[]>(
  owner: Self | undefined,
  name: string,
  standIn: (self: Self, args: Args, real: Method) => unknown,
): void {
  const methods = owner as Record<string, Method> | undefined;
  const real = methods?.[name];
  if (typeof real !== "function" || !methods) return;
  methods[name] = function (this: Self, ...args: unknown[]) {
    return standIn(this, args as Args, real);
  };
}

/** Is told of each call of some methods, after it. */
export function after<Self, Args extends unknown[] = unknown[], Result = unknown>(
  owner: Self | undefined,
  names: string,
  watch: (self: Self, args: Args, result: Result) => unknown,
): void {
  for (const name of names.split(" "))
    around<Self, Args>(owner, name, (self, args, real) => {
      const result = Reflect.apply(real, self, args);
      watch(self, args, result);
      return result;
    });
}

export function afterSetting<Self>(owner: Self, name: string, watch: (self: Self) => void): void {
  const real = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, {
    ...real,
    set(value) {
      real?.set?.call(this, value);
      watch(this);
    },
  });
}

export function replaceGetter<Self>(owner: Self, name: string, get: (self: Self) => unknown): void {
  Object.defineProperty(owner, name, {
    configurable: true,
    get() {
      return get(this);
    },
  });
}

/** Gives each object a number, in the order of asking. */
export function numbering(): (thing: object) => number {
  const numbers = new WeakMap<object, number>();
  let count = 0;
  return (thing) => numbers.get(thing) ?? (numbers.set(thing, ++count).get(thing) as number);
}

/** The page's functions that are running, innermost first. The probe's own have no file. */
export function callers(most: number): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, sites) => sites;
  Error.stackTraceLimit = most + 6;
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return sites.filter((site) => site.getFileName()).slice(0, most);
}
