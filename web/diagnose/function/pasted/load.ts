// Makes a subject of pasted code, in whichever form it comes: a module, functions and variables, a class, an object or a loop.
import { getOrCreate } from "../../../util/objects.ts";
import { matchPath } from "../../source/syntax-tree.ts";
import { isDtName, METER_NAME } from "../../source/vocabulary.ts";
import type { CheckOptions } from "../options.ts";
import { createSetup } from "../runs/create-setup.ts";
import type { Setup } from "../runs/subject-run.ts";
import { isMethod, listParameters, type Signature, type Subject } from "../subject.ts";
import { compile, FILE_NAME } from "./compile.ts";
import { createStandIn, FakeBrowser } from "./fake-browser.ts";

type Callable = (...args: unknown[]) => unknown;
type Updatable = Record<string, unknown> & { update: Callable };

const TIME_NAME = /^_?(t|now|time|timestamp|currentTime)$/i;
/** An argument with such a name is given an object. Any other that the code needs is given `UNKNOWN_NUMBER`. */
const OBJECT_NAME =
  /game|scene|ctx|context|canvas|input|keys|options|config|world|sprite|image|target|player|[?]/i;
/** It is large enough to be a visible speed, and small enough to be a position on screen. */
const UNKNOWN_NUMBER = 10;
/** It captures the target, and ends with its statement or at the next variable of a declaration. */
const ASSIGNMENT = /([\w$]+)\s*=(?:(?!,\s*[\w$]+\s*=)[^;\n])*/g;
/** The functions that engines call once before the first update, in order. */
const START_FUNCTIONS = ["init", "preload", "create", "setup"];

const isUpdatable = (value: unknown): value is Updatable =>
  typeof Object(value).update === "function" && typeof value === "object" && "update" in (value as object);
const isClass = (value: unknown): value is new (...args: unknown[]) => Updatable =>
  typeof value === "function" && isUpdatable(value.prototype);
const makeArgument = (name: string): unknown => (OBJECT_NAME.test(name) ? createStandIn() : UNKNOWN_NUMBER);

function construct(Class: new (...args: unknown[]) => Updatable): Updatable {
  const parameters = /constructor\s*\(([^)]*)\)|^function[^(]*\(([^)]*)\)/.exec(String(Class)) ?? [];
  const required = (parameters[1] ?? parameters[2] ?? "")
    .replace(/\{.*\}/s, "?")
    .split(",")
    .slice(0, Class.length);
  return new Class(...required.map(makeArgument));
}

/** Whether a variable only counts frames for an FPS meter, as the `frames` of `fps = frames / elapsed` does. */
function onlyFeedsMeter(text: string, name: string): boolean {
  const withoutMeters = text.replace(ASSIGNMENT, (assignment, target) =>
    METER_NAME.test(target) ? "" : assignment,
  );
  const counting = new RegExp(`${matchPath(name).source}\\s*(\\+\\+|\\+?=\\s*[01]\\b)`, "g");
  const isReadIn = (code: string): boolean => matchPath(name).test(code.replace(counting, ""));
  return isReadIn(text) && !isReadIn(withoutMeters);
}

/** One evaluation of code that keeps its own state. */
class PastedGame {
  /** The variables to compare. */
  readonly state: Record<string, unknown> = {};
  readonly declared: Record<string, unknown>;
  /** The objects whose `update` is called in each frame, unless the code has a loop of its own. */
  readonly updatables: Updatable[];
  readonly hasLoop: boolean;
  readonly #browser: FakeBrowser;

  constructor(declared: Record<string, unknown>, browser: FakeBrowser, uncompared: ReadonlySet<string>) {
    this.declared = declared;
    this.#browser = browser;
    for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(declared))) {
      const isCompared = typeof declared[name] !== "function" && !uncompared.has(name);
      if (isCompared) Object.defineProperty(this.state, name, descriptor);
    }
    const { onload } = browser.globals.window as { onload: () => void };
    onload();
    this.updatables = this.#findUpdatables();
    if (!browser.hasLoop)
      for (const each of this.updatables)
        for (const name of START_FUNCTIONS)
          if (name in each) (each[name] as Callable | undefined)?.call(each);
    this.hasLoop = browser.hasLoop;
    // A loop's first frame only notes the time.
    browser.runFrame(0);
  }

  update(dt: number, time: number, unitsPerSecond: number): void {
    this.#browser.runFrame((1000 * time) / unitsPerSecond);
    if (this.hasLoop) return;
    for (const each of this.updatables)
      each.update(...listArguments(each.update).map((name) => getArgument(name, dt, time)));
  }

  #findUpdatables(): Updatable[] {
    const { declared, state } = this;
    if (typeof declared.update === "function") {
      // Phaser calls a scene's functions with the scene as `this`.
      const functions = Object.fromEntries(
        [...START_FUNCTIONS, "update"].map((name) => [name, declared[name]]),
      );
      const scene: Updatable = Object.create(Object.assign(createStandIn(), functions));
      if (Object.values(functions).some((each) => /\bthis\./.test(String(each)))) state.this = scene;
      return [scene];
    }
    const objects = Object.values(state).flat().filter(isUpdatable);
    // A game object updates the others itself.
    const game = objects.find((each) => objects.length > 1 && /\.update\(/.test(String(each.update)));
    if (objects.length > 0) return game ? [game] : objects;
    const classes = Object.values(declared).filter(isClass);
    const unused = classes.filter(
      (Class) =>
        !classes.some(
          (other) => other !== Class && new RegExp(`(new|extends) ${Class.name}\\b`).test(String(other)),
        ),
    );
    return unused.map((Class) => {
      const instance = construct(Class);
      state[unused.length === 1 ? "this" : Class.name] = instance;
      return instance;
    });
  }
}

const argumentNames = new WeakMap<Callable, string[]>();

/** The parameters of an update, with "dt" and "time" for those that are given them. */
function listArguments(update: Callable): string[] {
  return getOrCreate(argumentNames, update, () => {
    const names = listParameters(update);
    const hasDt = names.some(isDtName);
    return names.map((name, index) => {
      if (isDtName(name) || (!hasDt && index === 0 && name === "t")) return "dt";
      return TIME_NAME.test(name) ? "time" : name;
    });
  });
}

function getArgument(name: string, dt: number, time: number): unknown {
  if (name === "dt") return dt;
  return name === "time" ? time : makeArgument(name);
}

function readGameSignature({ updatables: [first], hasLoop }: PastedGame, text: string): Signature {
  const names = first ? listParameters(first.update) : [];
  const roles = first ? listArguments(first.update) : [];
  const dt = names[roles.indexOf("dt")];
  // Phaser passes the time first, whether or not the scene's update has parameters yet.
  const isPhaserScene = !dt && !hasLoop && /\bPhaser\b/.test(text);
  const takesTimeFirst = isPhaserScene || (roles[0] === "time" && roles[1] === "dt");
  const updateForm = isMethod(first?.update) ? "method" : "function";
  return {
    state: "",
    dt: dt ?? (isPhaserScene ? "delta" : "dt"),
    time: names[roles.indexOf("time")] ?? (isPhaserScene ? "time" : undefined),
    hasDt: !!dt || (hasLoop && /\bdt\b/.test(text)),
    takesTimeFirst,
    form: hasLoop ? "loop" : updateForm,
    source: hasLoop ? text : String(first.update),
  };
}

interface Loaded {
  readonly subject: Subject;
  readonly options: CheckOptions;
  readonly signature?: Signature;
}

function loadSubject(text: string, given: CheckOptions, scope: Record<string, unknown> = {}): Loaded {
  const run = compile(text, Object.keys({ ...new FakeBrowser().globals, ...scope }));
  const { exports, declared } = run({ ...new FakeBrowser().globals, ...scope });
  const options = { ...exports.options, ...given };
  const exported = (typeof exports.default === "object" ? exports.default : declared) as Partial<Subject>;
  const [firstParameter] =
    typeof exported.update === "function" ? listArguments(exported.update as Callable) : [];
  const takesState = firstParameter !== undefined && firstParameter !== "dt" && firstParameter !== "time";
  if (takesState && typeof exported.init === "function") return { subject: exported as Subject, options };
  if (takesState && /^(s|state)$/.test(firstParameter))
    throw new Error("Write a function init() that returns the starting state.");

  // A stored dt or frame rate is meant to differ between displays.
  const uncompared = new Set(
    Object.keys(declared).filter(
      (name) => isDtName(name) || METER_NAME.test(name) || onlyFeedsMeter(text, name),
    ),
  );
  // The code keeps its own state, so each run evaluates the whole text again.
  function startGame(): PastedGame {
    const browser = new FakeBrowser();
    const module = run({ ...browser.globals, ...scope });
    if (module.exports.default && !Object.values(module.declared).includes(module.exports.default))
      module.declared.game = module.exports.default;
    return new PastedGame(module.declared, browser, uncompared);
  }
  const sample = startGame();
  if (sample.updatables.length === 0 && !sample.hasLoop)
    throw new Error(
      "There is nothing to run. Write a function update(dt), a class or an object with an update method, or a loop that calls requestAnimationFrame. For a p5 sketch or a whole page, use timestep-lab audit.",
    );
  const signature = readGameSignature(sample, text);
  // Phaser passes both of its arguments in milliseconds.
  if (signature.takesTimeFirst) options.milliseconds = true;
  const games = new WeakMap<object, PastedGame>();
  const callDeclared = (name: string, state: object, ...args: unknown[]): unknown =>
    (games.get(state)?.declared[name] as Callable | undefined)?.(...args);
  const subject: Subject<object> = {
    init() {
      const game = startGame();
      games.set(game.state, game);
      return game.state;
    },
    update: (state, dt, time) => games.get(state)?.update(dt, time, options.milliseconds ? 1000 : 1),
    input:
      typeof declared.input === "function"
        ? (state, event) => void callDeclared("input", state, event)
        : undefined,
    read: typeof declared.read === "function" ? (state) => callDeclared("read", state) : undefined,
  };
  return { subject: subject as Subject, options, signature };
}

/** Call it inside `withFakeGlobals`. */
export function createPastedSetup(text: string, given: CheckOptions): Setup {
  const { subject, options, signature } = loadSubject(text, given);
  const load = (edited: string, scope?: Record<string, unknown>): Subject =>
    loadSubject(edited, given, scope).subject;
  return { ...createSetup(subject, options, signature), source: { name: FILE_NAME, text, load } };
}
