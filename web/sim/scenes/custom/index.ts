// The scene that a user writes. It loads on demand, with the compiler.
import { Input, type Program, reach, readProgram, SOURCE_LIMITS, type Term } from "../../compiler/index.ts";
import type { Appearance, Box, Param, Params, Physics, Scene } from "../../world/index.ts";
import { Builds, dynamicsOf, memoryOf } from "./dynamics.ts";
import { explanationOf } from "./explanation.ts";
import { Survey } from "./survey.ts";

export { default as DEFAULT_SOURCE } from "./examples/flow.js?raw";

const USUAL_BODIES = 100_000;

/** Keeps the latest few results, so that an edit, a lane and the panel all share one. */
function remembered<Key, Result>(make: (key: Key) => Result): (key: Key) => Result {
  const kept = new Map<Key, Result>();
  return (key) => {
    const result = kept.get(key) ?? make(key);
    kept.delete(key);
    kept.set(key, result);
    if (kept.size > 16) kept.delete(kept.keys().next().value as Key);
    return result;
  };
}

const inputsOf = (terms: Iterable<Term>): number[] =>
  reach(terms).flatMap(({ op, value }) => (op === "input" ? [value] : []));

/** The same for two programs whose `start` does the same, however it is laid out and whatever else they hold. */
function signatureOfStart({ fields, params, start }: Program): string {
  const numbers = new Map(reach(start.values()).map((term, number) => [term, number]));
  const terms = [...numbers.keys()].map(({ op, value, args }) => {
    const slider = op === "input" ? params[value - Input.Params] : undefined;
    return [op, slider ? [slider.name, slider.value] : `${value}`, args.map((arg) => numbers.get(arg))];
  });
  return JSON.stringify([
    terms,
    [...start].map(([field, term]) => [fields[field], numbers.get(term)]).sort(),
  ]);
}

function sceneFor(program: Program): Scene & { program: Program } {
  const { force, update, start } = program;
  const [atStart, atSteps] = [inputsOf(start.values()), inputsOf([...(force ?? []), ...update.values()])];
  const params = program.params.map(({ name, value, least, most }, index): [string, Param] => {
    const step = Number(`1e${Math.floor(Math.log10((most - least) / 300))}`);
    const restarts = atStart.includes(Input.Params + index) && !atSteps.includes(Input.Params + index);
    return [name, { label: name, value, range: [least, most, step], restarts }];
  });
  const survey = remembered((count: number) => new Survey(program, count, {}));
  const frame = ({ view, extent }: Survey): Box => view ?? extent;
  const bounds = remembered((count: number) => frame(survey(count)));
  const builds = new Builds(program, (count) => survey(count).extent);
  const size = (count: number): number => {
    const { left, right, bottom, top } = bounds(count);
    return Math.max(right - left, top - bottom) / 2;
  };

  const readsPointer = atSteps.some((input) => input >= Input.PointerX && input <= Input.PointerDown);
  const readsVelocity =
    force ||
    reach(update.values()).some(({ op, value }) => op === "field" && /^v[xy]$/.test(program.fields[value]));

  const physics: Physics = {
    bodies: { default: USUAL_BODIES, max: 4_000_000 },
    integrators: force && ["semi-implicit", "euler", "verlet", "rk4"],
    params: Object.fromEntries(params),
    pointer: readsPointer ? "read" : readsVelocity ? undefined : "ignore",
    startKey: signatureOfStart(program),
    spareColumns: SOURCE_LIMITS.ownFields + 6 - program.fields.length,
    memory: () => memoryOf(program),
    bounds,
    size,
    create: (state, bodies) => dynamicsOf(builds, state, bodies),
  };

  // A slider that only shapes the start or the view moves the frame. One that the steps read leaves it still.
  const framing = program.params.filter(
    (_, index) =>
      !atSteps.includes(Input.Params + index) || inputsOf(program.view ?? []).includes(Input.Params + index),
  );
  const closeUp = remembered((key: string) =>
    frame(new Survey(program, ...(JSON.parse(key) as [number, Record<string, number>]))),
  );
  const framed = (count: number, given: Params): Box =>
    closeUp(JSON.stringify([count, Object.fromEntries(framing.map(({ name }) => [name, given[name]]))]));
  const look: Appearance = {
    get radius() {
      return Math.abs(survey(USUAL_BODIES).typical("radius")) || size(USUAL_BODIES) / 1000;
    },
    get fastSpeed() {
      return survey(USUAL_BODIES).speed || size(USUAL_BODIES);
    },
    glow: 1.1,
    teleports: true,
    resizes: update.has(program.fields.indexOf("radius")),
    closeUp: framed,
  };
  return { physics, appearance: look, explanation: explanationOf(program, framed), program };
}

/** Throws a `SourceError` for a source that is outside the language. */
export const compileScene = remembered((source: string) => sceneFor(readProgram(source)));
