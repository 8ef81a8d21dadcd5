import {
  BUILT_IN_FIELDS,
  collectNodes,
  getColumnName,
  Input,
  MOTION_FIELDS,
  type Program,
  SOURCE_LIMITS,
} from "../../compiler/index.ts";
import type { Param, Physics } from "../../world/index.ts";
import { collectInputs, createStartKey, listStepRoots, usesRandomInSteps } from "./analysis.ts";
import { CodeCache } from "./code-cache.ts";
import { createDynamics, createLayout } from "./dynamics.ts";
import { memoise } from "./memoise.ts";
import { getWorkspaceWidth } from "./neighbour-search.ts";
import type { Sample } from "./sample.ts";

/** A slider's step is the largest power of ten that gives it at least this many positions: about one a pixel. */
const MIN_SLIDER_POSITIONS = 300;

/** A body with neighbours costs some fifty times as much as one without. */
const WITH_NEIGHBOURS = {
  bodies: { default: 10_000, max: 1_000_000 },
  coupled: true,
  minBodiesForThreads: 4096,
  benchmark: { counts: [10_000], rewinds: true },
};

function createParams(program: Program, stepInputs: readonly number[]): Record<string, Param> {
  const startInputs = collectInputs(program.start.values());
  const params = program.sliders.map(({ name, defaultValue, min, max }, index): [string, Param] => {
    const step = Number(`1e${Math.floor(Math.log10((max - min) / MIN_SLIDER_POSITIONS))}`);
    const input = Input.FirstSlider + index;
    // A slider that only `start` reads would otherwise seem to do nothing.
    const restarts = startInputs.includes(input) && !stepInputs.includes(input);
    return [name, { label: name, value: defaultValue, range: [min, max, step], restarts }];
  });
  return Object.fromEntries(params);
}

/** Unless the code reads the pointer itself, the lab's tools push the bodies. That works only if velocity moves them. */
function choosePointerMode(
  { fields, force, update }: Program,
  stepInputs: readonly number[],
): Physics["pointer"] {
  if (stepInputs.some((input) => input >= Input.PointerX && input <= Input.PointerDown)) return "read";
  const usesVelocity =
    force ||
    collectNodes(update.values()).some(({ op, value }) => op === "field" && /^v[xy]$/.test(fields[value]));
  return usesVelocity ? undefined : "ignore";
}

function listComparedFields({ fields, force, update }: Program): Physics["comparedFields"] {
  return fields
    .filter(
      (name, index) => !/^([xy]$|#)/.test(name) && (update.has(index) || (force && /^v[xy]$/.test(name))),
    )
    .map((name) => ({ name: `b.${name}`, column: getColumnName(name) }));
}

/** `getSample` samples the scene with its sliders at their defaults. */
export function createPhysics(program: Program, getSample: (count: number) => Sample): Physics {
  const stepInputs = collectInputs(listStepRoots(program));
  const getBounds = memoise((count: number) => getSample(count).findView());
  const codeCache = new CodeCache(program, (count) => getSample(count).findStartBounds());
  const { neighbours } = program;
  return {
    ...(neighbours ? WITH_NEIGHBOURS : { bodies: { default: 100_000, max: 4_000_000 } }),
    integrators: program.force && ["semi-implicit", "euler", "verlet", "rk4"],
    params: createParams(program, stepInputs),
    pointer: choosePointerMode(program, stepInputs),
    ownFields: program.fields
      .filter((name) => !MOTION_FIELDS.includes(name) && !name.startsWith("#"))
      .map((name) => ({ name, column: getColumnName(name) })),
    comparedFields: listComparedFields(program),
    // A world cannot grow its workspace, so an edit that needs a larger one restarts it.
    startKey: `${createStartKey(program)} ${neighbours && getWorkspaceWidth(neighbours)}`,
    spareColumns:
      SOURCE_LIMITS.ownFields + BUILT_IN_FIELDS.length - program.fields.length + (program.energy ? 0 : 1),
    sourceParts: {
      hasForce: !!program.force,
      hasUpdate: program.update.size > 0,
      hasNeighbours: !!neighbours,
      wraps: !!program.wrap,
      stepsUseRandom: usesRandomInSteps(program),
    },
    withoutUpdate: () => createPhysics({ ...program, update: new Map() }, getSample),
    memory: (count) => createLayout(program, count),
    bounds: getBounds,
    size(count) {
      const { left, right, bottom, top } = getBounds(count);
      return Math.max(right - left, top - bottom) / 2;
    },
    create: (state, bodies) => createDynamics(program, codeCache, state, bodies),
  };
}
