import type { GUI } from "lil-gui";
import { type Experiment, type LaneSpec, strategyOf, worldOptionsOf } from "../../lab/experiment/index.ts";
import { SCENE_NAMES, type SceneName, sceneOf } from "../../sim/index.ts";
import type { Player } from "../player/index.ts";
import type { Controls } from "./controls.ts";
import { setting } from "./strategy.ts";

/** Some lanes, less any integrator of their own that a scene does not offer. */
export function lanesFor(experiment: Pick<Experiment, "scene">, lanes: readonly LaneSpec[]): LaneSpec[] {
  const { integrators = [] } = sceneOf(experiment).physics;
  return lanes.map(({ integrator, ...lane }) =>
    integrator && integrators.includes(integrator) ? { ...lane, integrator } : lane,
  );
}

/** The experiment moved to another scene, with that scene's own defaults. */
export function withScene(experiment: Experiment, scene: SceneName): Experiment {
  const { seed, smoothing, backend, threads, displays, view } = experiment;
  return {
    ...experiment,
    ...worldOptionsOf({ scene, seed, smoothing, backend, threads }),
    displays: lanesFor({ scene }, displays),
    input: [],
    view: { ...view, zoom: 1, panX: 0, panY: 0, at: null },
  };
}

export function addScene(controls: Controls, folder: GUI, player: Player): void {
  const { physics, explanation } = sceneOf(player.wanted);
  controls.add(folder, {
    label: "Scene",
    get: () => player.wanted.scene,
    set: (name) => void player.open(withScene(player.wanted, name)),
    choices: SCENE_NAMES,
  });
  controls
    .add(folder, {
      label: "Bodies",
      ...setting(player, "bodies"),
      whenFinished: true,
      counts: true,
      hint: `1 to ${physics.bodies.most.toLocaleString("en-US")}`,
    })
    .step(1);

  for (const [name, { label, range, choices, smoothings, restarts, value: usual }] of Object.entries(
    physics.params,
  )) {
    controls.add(folder, {
      label,
      range,
      choices,
      get: () => player.wanted.params[name] ?? usual,
      set: (value) => void player.update({ params: { ...player.wanted.params, [name]: value } }),
      whenFinished: restarts,
      applies: () =>
        !smoothings ||
        player.wanted.displays.some((lane) => smoothings.includes(strategyOf(player.wanted, lane).smoothing)),
    });
  }
  const derived = (): Record<string, string> =>
    explanation.derived?.(player.wanted.bodies, player.wanted) ?? {};
  for (const label of Object.keys(derived()))
    controls.add(folder, { label, get: () => derived()[label] ?? "" });
}
