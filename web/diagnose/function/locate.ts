// Finds the source lines behind a faulty field. A stack trace says which file to read, and the rule which lines to blame.
import type { Cause, SourceLine } from "../core/cause.ts";
import { getRule } from "../rules/index.ts";
import { AuthoredFile } from "../source/authored-file.ts";
import { type Site, toSourceLine } from "../source/site.ts";
import { getLastName } from "../source/vocabulary.ts";
import { type Experiments, tryExperiment } from "./runs/experiments.ts";
import type { Field } from "./runs/fields.ts";
import type { Setup } from "./runs/subject-run.ts";

interface Place {
  readonly path: string;
  readonly line: number;
}

/** One line of a V8 stack trace. It captures the file and the line number. */
const STACK_FRAME = /^\s+at (?:async )?(?:.*?\()?(?:file:\/\/)?(.+?)(?:\?[^:]*)?:(\d+):\d+\)?$/gm;
/** Writes are watched for this many frames after the field starts to change. */
const WATCHED_FRAMES = 60;

/** The frames of a stack trace that are not in Node or in a package, innermost first. */
export function listUserPlaces(stack: unknown): Place[] {
  return Array.from(String(stack).matchAll(STACK_FRAME), ([, path, line]) => ({
    path: decodeURI(path),
    line: Number(line),
  })).filter(({ path }) => !/^node:|node_modules|<anonymous>/.test(path));
}

/** Where the code is that called `callee`. */
function findCaller(callee: (...args: never[]) => unknown): Place | undefined {
  const holder = { stack: "" };
  Error.captureStackTrace(holder, callee);
  return listUserPlaces(holder.stack)[0];
}

/** Where `update` is. It is called with arguments that stop it as soon as it touches them. */
export function findUpdatePlace({ subject }: Setup): Place | undefined {
  let place: Place | undefined;
  function stop(): never {
    place ??= findCaller(stop);
    throw new Error("The update has been located.");
  }
  const tripwire = new Proxy({}, { get: stop, set: stop, ownKeys: stop });
  tryExperiment(() => subject.update(tripwire, tripwire as number, tripwire as number));
  return place;
}

/** The places that assign to a field. They may be in another file than `update`. */
function findWriters(experiments: Experiments, field: Field): Place[] {
  const places: Place[] = [];
  const run = experiments.start();
  const holder = field.parent && experiments.setup.fields.getRaw(run.state, field.parent);
  const key = field.key as PropertyKey;
  if (
    !(holder instanceof Object) ||
    !Object.getOwnPropertyDescriptor(holder, key)?.writable ||
    ArrayBuffer.isView(holder)
  )
    return places;
  let value: unknown = Reflect.get(holder, key);
  function set(next: unknown): void {
    if (next !== value && places.length < WATCHED_FRAMES) places.push(...[findCaller(set) ?? []].flat());
    value = next;
  }
  Object.defineProperty(holder, key, { get: () => value, set });
  run.play(experiments.reference.times.slice(1));
  return places;
}

/** A file can be read only in Node. Its name is given from the working folder. */
export function readSourceFile(path: string): AuthoredFile | undefined {
  return tryExperiment(() => {
    const name = process.getBuiltinModule("node:path").relative(".", path);
    return new AuthoredFile(name, process.getBuiltinModule("node:fs").readFileSync(path, "utf8"));
  });
}

function locateField(experiments: Experiments, cause: Cause, field: Field): Site | undefined {
  const { source } = experiments.setup;
  const places = source
    ? []
    : [
        ...(tryExperiment(() => findWriters(experiments, field)) ?? []),
        findUpdatePlace(experiments.setup) ?? [],
      ].flat();
  const files = source
    ? [{ file: experiments.cache("source", () => new AuthoredFile(source.name, source.text)), lines: [0] }]
    : [...new Set(places.map(({ path }) => path))].map((path) => ({
        file: experiments.cache(`source ${path}`, () => readSourceFile(path)),
        lines: places.filter((place) => place.path === path).map(({ line }) => line),
      }));
  const name = getLastName((field.kind === "length" && field.parent ? field.parent : field).name);
  const candidates = files.flatMap(({ file, lines }) =>
    (file?.nodes ?? []).flatMap((node) => {
      const site = (file as AuthoredFile).describe(node);
      const isNamed = getLastName(site.syntax.target) === name;
      const isArithmetic = /update|sum|set|append/.test(site.syntax.kind);
      // A state that is one number has no name, and a timer, a flag or a chance acts on a field other than its own.
      if (!getRule(cause).canBlame(site.syntax) || (isArithmetic && field.parent && !isNamed)) return [];
      return { site, isNamed, distance: Math.min(...lines.map((line) => Math.abs(line - site.line))) };
    }),
  );
  return candidates.sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || a.distance - b.distance)[0]?.site;
}

export function locateLines(experiments: Experiments, cause: Cause, fields: readonly Field[]): SourceLine[] {
  const sites = fields.flatMap((field) => locateField(experiments, cause, field) ?? []);
  return [...new Map(sites.map((site) => [`${site.file}:${site.line}`, toSourceLine(site)])).values()];
}
