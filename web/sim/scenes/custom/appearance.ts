import { getColumnName, Input, type Program } from "../../compiler/index.ts";
import type { Appearance, Box, Guide, Params, Physics } from "../../world/index.ts";
import { collectInputs, listStepRoots } from "./analysis.ts";
import { memoise } from "./memoise.ts";
import { Sample } from "./sample.ts";

/** A body with no radius is drawn this many times smaller than the scene, which makes it about one pixel. */
const SCENE_SIZE_IN_RADII = 1000;

/** The region that the camera shows, for a body count and the sliders' values. */
export type ViewFinder = (count: number, params: Params) => Box;

/**
 * The camera follows the sliders that `view` reads, and those that affect only the starting state.
 * It ignores the others, so that it stays still while the user tunes a running scene.
 */
export function createViewFinder(program: Program): ViewFinder {
  const stepInputs = collectInputs(listStepRoots(program));
  const viewInputs = collectInputs(program.view ?? []);
  const followed = program.sliders.filter((_, index) => {
    const input = Input.FirstSlider + index;
    return viewInputs.includes(input) || !stepInputs.includes(input);
  });
  const findViewForKey = memoise((key: string) => {
    const { count, params } = JSON.parse(key) as { count: number; params: Params };
    return new Sample(program, count, params).findView();
  });
  return (count, allParams) => {
    const params = Object.fromEntries(followed.map(({ name }) => [name, allParams[name]]));
    return findViewForKey(JSON.stringify({ count, params }));
  };
}

function outline({ left, right, bottom, top }: Box): Guide {
  return { points: [left, bottom, right, bottom, right, top, left, top, left, bottom] };
}

export function createAppearance(
  program: Program,
  physics: Physics,
  getSample: (count: number) => Sample,
  findView: ViewFinder,
): Appearance {
  const count = physics.bodies.default;
  const changedFields = [
    ...program.update.keys(),
    ...(program.neighbours?.sums ?? []).map(({ field }) => field),
  ];
  return {
    // These two are getters, so that a scene that is never drawn does not pay for them.
    get radius() {
      return Math.abs(getSample(count).findMidrange("radius")) || physics.size(count) / SCENE_SIZE_IN_RADII;
    },
    get fastSpeed() {
      return getSample(count).findMaxSpeed() || physics.size(count);
    },
    // Bodies with neighbours are few and fill the view, so they need more light.
    glow: program.neighbours ? 2.6 : 1.1,
    teleports: true,
    changingColumns: program.fields.filter((_, field) => changedFields.includes(field)).map(getColumnName),
    // Bodies vanish at the edges of a world that wraps, so those are shown.
    ...(program.wrap &&
      program.view === program.wrap && { guides: (bodies, params) => [outline(findView(bodies, params))] }),
    closeUp: findView,
  };
}
