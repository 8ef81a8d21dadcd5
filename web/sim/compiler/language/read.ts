// A scene's source as formulas. Nothing of its text goes on from here but the names of its fields and params.
import type * as Syntax from "acorn";
import { lower } from "../code/lower.ts";
import { type Assignments, Schedule } from "../code/schedule.ts";
import { Graph, Input, isConstant, type Term } from "../graph.ts";
import type { Cell } from "./cells.ts";
import { type Callable, Evaluator, type Holder, type Scope, type Value } from "./evaluator.ts";
import { type Builtin, MATH_CONSTANTS, MATH_FUNCTIONS, POINTER, TIME_LIBRARY } from "./library.ts";
import { type Outcome, type Slip, slipsInMotion, slipsInNames, slipsInUpdate } from "./slips.ts";
import {
  type Place,
  Refusal,
  type Remark,
  remarkOn,
  SOURCE_LIMITS,
  SourceError,
  TOO_LARGE,
} from "./source-error.ts";
import { parseSubset } from "./subset.ts";

export interface Slider {
  readonly name: string;
  readonly value: number;
  readonly least: number;
  readonly most: number;
}

export interface Program {
  /** x, y, vx and vy, and then the others as they are met. */
  readonly fields: readonly string[];
  readonly params: readonly Slider[];
  /** Left, right, bottom and top. */
  readonly view: readonly Term[] | undefined;
  readonly start: Assignments;
  /** ax and ay. */
  readonly force: readonly Term[] | undefined;
  readonly update: Assignments;
  /** What is allowed, but is likely a slip. */
  readonly warnings: readonly Remark[];
}

const ENTRIES = { start: "start(b)", force: "force(b, time)", update: "update(b, dt, time)" };
type Entry = keyof typeof ENTRIES;

const MOTION = ["x", "y", "vx", "vy"];
const LOOKS = ["radius", "colour"];
const ACCELERATION = ["ax", "ay"];

/** The name of a field's array. One of the user's own cannot be taken for any that the world has. */
export function columnOf(field: string): string {
  return MOTION.includes(field) || LOOKS.includes(field) ? field : `b.${field}`;
}

class Reader {
  readonly #source: string;
  readonly #g = new Graph();
  readonly #evaluator = new Evaluator(this.#g);
  readonly #scope: Scope = { names: new Map(), outer: { names: new Map() } };
  readonly #tree: Syntax.Program;
  readonly #fields = [...MOTION];
  readonly #params: Slider[] = [];
  readonly #slips: Slip[] = [];
  /** Where each field that nothing has set so far was first met. */
  readonly #unset = new Map<string, Place>();
  #view: Term[] | undefined;
  /** The function being read, if any. */
  #entry: Entry | undefined;
  #draws = 0;

  constructor(source: string) {
    this.#source = source;
    this.#tree = parseSubset(source);
  }

  read(): Program {
    const g = this.#g;
    for (const [name, value] of Object.entries(this.#globals()))
      this.#scope.outer?.names.set(name, { value });
    this.#evaluator.block(this.#tree.body, this.#scope);
    // No body may change what all of them share.
    for (const [name, binding] of this.#scope.names)
      if (binding !== "pending" && "cell" in binding)
        this.#scope.names.set(name, { value: binding.cell.term });

    const [time, dt] = [g.input(Input.Time), g.input(Input.Dt)];
    const [start, force, update] = [
      this.#run("start", []),
      this.#run("force", [time]),
      this.#run("update", [dt, time]),
    ];
    if (!start && !force && !update)
      throw new Refusal(
        { start: 0, end: 0 },
        `Write at least one of the functions ${Object.values(ENTRIES).join(", ")}.`,
      );
    const size = (run: typeof start): number =>
      new Schedule(new Map([...(run?.results.values() ?? [])].entries())).size;
    const large =
      size(start) > SOURCE_LIMITS.operations
        ? start
        : size(force) + size(update) > SOURCE_LIMITS.operations && (update ?? force);
    if (large) throw new Refusal(large.place, TOO_LARGE);

    const missing = Object.entries({ start, force, update }).flatMap(([entry, run]) => (run ? [] : entry));
    const slips = [
      ...slipsInNames(this.#tree, missing).filter(([{ start }]) => !this.#evaluator.called.has(start)),
      ...this.#slips,
      ...[...this.#unset].map(([name, place]): Slip => [place, `Nothing sets ${name}, so it is always 0.`]),
      ...slipsInMotion(this.#fields, start, force, update),
    ];
    const numbered = (run: typeof start): Assignments =>
      new Map([...(run?.results ?? [])].map(([name, term]) => [this.#fields.indexOf(name), term]));
    return {
      fields: this.#fields,
      params: this.#params,
      view: this.#view,
      start: numbered(start),
      force: force && ACCELERATION.map((name) => force.results.get(name) ?? g.constant(0)),
      update: numbered(update),
      warnings: slips.map(([place, text]) => remarkOn(this.#source, place, text)),
    };
  }

  /** Reads one of the three functions, and gives what it leaves in the fields that it changes. */
  #run(entry: Entry, given: Term[]): Outcome | undefined {
    const binding = this.#scope.names.get(entry);
    const callable = binding !== "pending" && binding && "value" in binding ? binding.value : undefined;
    const node = callable && "call" in callable ? callable.node : undefined;
    if (!node) return undefined;
    const extra = node.params[given.length + 1];
    if (extra) throw new Refusal(extra, `${entry} is not given this. Write ${ENTRIES[entry]}.`);
    const [first, second] = node.params;
    if (first?.type === "Identifier" && /^(dt|time)$/.test(first.name))
      throw new Refusal(first, `The body comes first. Write ${ENTRIES[entry]}.`);
    if (entry === "update") this.#slips.push(...slipsInUpdate(node));
    if (entry === "force" && second?.type === "Identifier" && second.name === "dt")
      throw new Refusal(
        second,
        `force is given the time, not dt: the integrator applies dt. Write ${ENTRIES.force}.`,
      );

    this.#entry = entry;
    this.#draws = 0;
    const cells = new Map<string, Cell & { readonly first: Term }>();
    const place = node.id ?? node;
    const returns = !!(callable as Callable).call([this.#body(cells), ...given], place);
    const changed = [...cells].filter(([, { term, first }]) => term !== first);
    return {
      results: new Map(changed.map(([name, { term }]) => [name, this.#g.number(term)])),
      returns,
      place,
    };
  }

  #body(cells: Map<string, Cell & { readonly first: Term }>): Holder {
    const g = this.#g;
    const cellOf = (name: string, place: Place): Cell => {
      const accelerates = ACCELERATION.includes(name);
      if (accelerates && this.#entry !== "force")
        throw new Refusal(
          place,
          `Only force has ${name}. Set it in ${ENTRIES.force}, or change v${name[1]} here.`,
        );
      const field = accelerates ? -1 : this.#fieldNumber(name, place);
      const first = accelerates || this.#entry === "start" ? g.constant(0) : g.field(field);
      const cell = cells.get(name) ?? { term: first, first };
      cells.set(name, cell);
      return cell;
    };
    const spelt = (name: string): string => (name === "color" ? "colour" : name);
    return {
      example: "b.x",
      get: (name, place) =>
        name === "index" ? g.of("count", g.of("index")) : cellOf(spelt(name), place).term,
      cell: (name, place) => {
        if (name === "index")
          throw new Refusal(place, "A body's index never changes. Use a field of your own.");
        if (this.#entry === "force" && !ACCELERATION.includes(name))
          throw new Refusal(
            place,
            `force sets only ax and ay, since an integrator may ask it several times a step. ${/^f[xy]$/.test(name) ? `Write b.a${name[1]}` : `Change ${name} in ${ENTRIES.update}`}.`,
          );
        const cell = cellOf(spelt(name), place);
        this.#unset.delete(spelt(name));
        return cell;
      },
    };
  }

  #fieldNumber(name: string, place: Place): number {
    const fields = this.#fields;
    if (fields.includes(name)) return fields.indexOf(name);
    const own = [...fields, name].filter((each) => columnOf(each) !== each);
    if (own.length > SOURCE_LIMITS.ownFields)
      throw new Refusal(
        place,
        `A body has room for ${SOURCE_LIMITS.ownFields} fields of your own. Use a const for what need not last from step to step.`,
      );
    if (MOTION.includes(name.toLowerCase()))
      this.#slips.push([place, `This makes a field of your own. Did you mean b.${name.toLowerCase()}?`]);
    this.#unset.set(name, place);
    return fields.push(name) - 1;
  }

  #globals(): Record<string, Value> {
    const g = this.#g;
    const random: Callable = {
      call: (args, place) => {
        if (!this.#entry)
          throw new Refusal(
            place,
            "random() gives each body its own number, so call it in start, force or update.",
          );
        if (args.length > 0)
          throw new Refusal(
            place,
            "random() takes nothing, and gives from 0 to 1. Write least + random() * (most - least).",
          );
        return g.with(
          3 * this.#draws++ + Object.keys(ENTRIES).indexOf(this.#entry),
          "random",
          g.of("index"),
          g.input(Input.Salt),
        );
      },
    };
    const math = (name: string, place: Place): Value => {
      const [constant, builtin] = [MATH_CONSTANTS.get(name), MATH_FUNCTIONS.get(name)];
      if (constant !== undefined) return g.constant(constant);
      if (builtin || name === "random") return builtin ? this.#callable(builtin) : random;
      throw new Refusal(
        place,
        `A scene has no Math.${name}. It has ${[...MATH_FUNCTIONS.keys(), "random", ...MATH_CONSTANTS.keys()].join(", ")}.`,
      );
    };
    const pointer = (name: string, place: Place): Term => {
      const input = POINTER.get(name);
      if (input === undefined)
        throw new Refusal(place, `The pointer has no ${name}. It has ${[...POINTER.keys()].join(", ")}.`);
      if (!this.#entry) throw new Refusal(place, "The pointer moves, so read it in force or update.");
      return name === "down" ? g.truth(g.input(input)) : g.input(input);
    };
    return {
      ...Object.fromEntries([...TIME_LIBRARY].map(([name, builtin]) => [name, this.#callable(builtin)])),
      Math: { example: "Math.PI", get: math },
      pointer: { example: "pointer.x", get: pointer },
      count: g.input(Input.Count),
      Infinity: g.constant(Infinity),
      NaN: g.constant(NaN),
      random,
      param: { call: (args, place) => this.#param(args, place) },
      view: { call: (args, place) => this.#setView(args, place) },
    };
  }

  #callable({ usage, least, most, make }: Builtin): Callable {
    return {
      call: (args, place) => {
        if (args.length < least || args.length > most)
          throw new Refusal(place, `This has the wrong number of arguments. Write ${usage}.`);
        return make(this.#g, ...this.#numbers(args, place));
      },
    };
  }

  #numbers(args: readonly Value[], place: Place): Term[] {
    return args.map((each) => this.#evaluator.number(each, place));
  }

  #param(args: readonly Value[], place: Place): Term {
    const declarator = this.#tree.body
      .map((each) => (each.type === "ExportNamedDeclaration" ? each.declaration : each))
      .flatMap((each) => (each?.type === "VariableDeclaration" ? each.declarations : []))
      .find(({ init }) => init === place);
    const usage = "Write const speed = param(usual, least, most) on a line of its own, outside any function.";
    if (declarator?.id.type !== "Identifier")
      throw new Refusal(place, `A slider takes the name of its const. ${usage}`);
    const { name } = declarator.id;
    const numbers = lower(this.#numbers(args, place)).map((term) => (isConstant(term) ? term.value : NaN));
    const [value, least, most] = numbers;
    if (numbers.length !== 3 || !Number.isFinite(most - least + value))
      throw new Refusal(place, `param takes three plain numbers. ${usage}`);
    if (!(least <= value && value <= most && least < most))
      throw new Refusal(
        place,
        `The usual value comes first, and must lie between the least and the most. ${usage}`,
      );
    if (name in Object.prototype || name.length > 40)
      throw new Refusal(
        declarator.id,
        "A slider's name must be at most 40 characters, and not one that every object has. Choose another.",
      );
    if (this.#params.length === SOURCE_LIMITS.params)
      throw new Refusal(
        place,
        `A scene has room for ${SOURCE_LIMITS.params} sliders. Make this one a plain const.`,
      );
    return this.#g.input(Input.Params + this.#params.push({ name, value, least, most }) - 1);
  }

  #setView(args: readonly Value[], place: Place): undefined {
    const once =
      this.#tree.body.some((each) => each.type === "ExpressionStatement" && each.expression === place) &&
      !this.#view;
    const given = this.#numbers(args, place);
    const back = given.length === 1 && this.#g.of("neg", given[0]);
    const sides = back ? [back, given[0], back, given[0]] : given;
    const known = lower(sides);
    const backward = [0, 2].some(
      (i) => known.every((each) => isConstant(each)) && !(known[i]?.value < known[i + 1]?.value),
    );
    if (!once || sides.length !== 4 || backward)
      throw new Refusal(
        place,
        "Write view(left, right, bottom, top), or view(reach) round the origin, once and outside any function.",
      );
    this.#view = sides;
  }
}

/** Throws a `SourceError` that says where, and what to write instead. */
export function readProgram(source: string): Program {
  const { characters } = SOURCE_LIMITS;
  try {
    if (source.length > characters)
      throw new Refusal(
        { start: characters, end: characters + 1 },
        `The source is ${source.length.toLocaleString("en-US")} characters, and the limit is ${characters.toLocaleString("en-US")}.`,
      );
    return new Reader(source).read();
  } catch (error) {
    throw error instanceof Refusal ? new SourceError(remarkOn(source, error.place, error.message)) : error;
  }
}
