import type { GUI } from "lil-gui";
import { strategyOf, withScene } from "../../lab/experiment/index.ts";
import { messageOf } from "../../lab/text/index.ts";
import { loadScene, type SceneName, sceneOf } from "../../sim/index.ts";
import type { Player } from "../player/index.ts";
import { type Controls, moreIn } from "./controls.ts";
import { setting } from "./strategy.ts";

const FEW_PARAMS = 3;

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

async function chooseScene(player: Player): Promise<void> {
  try {
    const { showGallery } = await import("./gallery.ts");
    showGallery(player.wanted.scene, (scene) => void openScene(player, scene));
  } catch (error) {
    player.say(`The scenes could not be loaded, so reload the page: ${messageOf(error)}`, true);
  }
}

function addParam(controls: Controls, folder: GUI, player: Player, name: string): void {
  const { label, range, choices, smoothings, restarts, value } = sceneOf(player.wanted).physics.params[name];
  controls.add(folder, {
    label,
    range,
    choices,
    get: () => player.wanted.params[name] ?? value,
    set: (next) => void player.update({ params: { ...player.wanted.params, [name]: next } }),
    whenFinished: restarts,
    applies: () =>
      !smoothings ||
      player.wanted.displays.some((lane) => smoothings.includes(strategyOf(player.wanted, lane).smoothing)),
  });
}

export function addScene(controls: Controls, folder: GUI, player: Player): void {
  const { physics, explanation } = sceneOf(player.wanted);
  controls.chooser(
    folder,
    { label: "Scene", get: () => player.wanted.scene },
    () => void chooseScene(player),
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

  // Of many params, those that choose or cure a bug come first. A scene's author wants them all at hand.
  const names = Object.keys(physics.params);
  const all = names.length <= FEW_PARAMS || player.wanted.source !== undefined;
  const leading = names.filter(
    (name) => all || !physics.params[name].range || physics.params[name].smoothings,
  );
  const derived = (): Record<string, string> =>
    explanation.derived?.(player.wanted.bodies, player.wanted) ?? {};
  const [rest, readouts] = [names.filter((name) => !leading.includes(name)), Object.keys(derived())];
  for (const name of leading) addParam(controls, folder, player, name);
  const more = rest.length + readouts.length > 0 ? moreIn(folder, "More for the scene") : folder;
  for (const name of rest) addParam(controls, more, player, name);
  for (const label of readouts) controls.add(more, { label, get: () => derived()[label] ?? "" });
}
