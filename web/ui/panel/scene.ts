import type { GUI } from "lil-gui";
import { strategyOf, withScene } from "../../lab/experiment/index.ts";
import { messageOf } from "../../lab/text/index.ts";
import { loadScene, SCENE_NAMES, type SceneName, sceneOf } from "../../sim/index.ts";
import type { Player } from "../player/index.ts";
import type { Controls } from "./controls.ts";
import { setting } from "./strategy.ts";

export async function openScene(player: Player, scene: SceneName): Promise<void> {
  try {
    // Waiting only where there is something to load keeps other changes in order with this one.
    if (scene === "custom") await loadScene({ scene });
    const usual = withScene(player.wanted, { scene });
    const { bodies = usual.bodies, params } = sceneOf(usual).physics.opening ?? {};
    await player.open({ ...usual, bodies, params: Object.assign({ ...usual.params }, params) });
  } catch (error) {
    player.say(`That scene could not be loaded: ${messageOf(error)}`, true);
  }
}

export function addScene(controls: Controls, folder: GUI, player: Player): void {
  const { physics, explanation } = sceneOf(player.wanted);
  controls.add(folder, {
    label: "Scene",
    get: () => player.wanted.scene,
    set: (name) => void openScene(player, name),
    choices: SCENE_NAMES,
  });
  controls.button(
    folder,
    "Write your own scene",
    () => void openScene(player, "custom"),
    () => player.wanted.source === undefined,
  );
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
