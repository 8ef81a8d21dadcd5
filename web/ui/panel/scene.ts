import type { GUI } from "lil-gui";
import { resolveStrategy, withScene } from "../../lab/experiment/index.ts";
import { getScene, loadScene, type SceneName } from "../../sim/index.ts";
import { getMessage } from "../../util/text/index.ts";
import type { Player } from "../player/index.ts";
import { type Controls, moreIn } from "./controls.ts";
import { setting } from "./strategy.ts";

const FEW_PARAMS = 3;

export async function openScene(player: Player, scene: SceneName): Promise<void> {
  try {
    // Waiting only where there is something to load keeps other changes in order with this one.
    if (scene === "custom") await loadScene({ scene });
    const usual = withScene(player.requested, { scene });
    const { bodies = usual.bodies, params } = getScene(usual).physics.pageDefaults ?? {};
    await player.open({ ...usual, bodies, params: Object.assign({ ...usual.params }, params) });
  } catch (error) {
    player.showMessage(`That scene could not be loaded: ${getMessage(error)}`, true);
  }
}

async function chooseScene(player: Player): Promise<void> {
  try {
    const { showGallery } = await import("./gallery.ts");
    showGallery(player.requested.scene, (scene) => void openScene(player, scene));
  } catch (error) {
    player.showMessage(`The scenes could not be loaded, so reload the page: ${getMessage(error)}`, true);
  }
}

function addParam(controls: Controls, folder: GUI, player: Player, name: string): void {
  const { label, range, choices, smoothings, restarts, value } = getScene(player.requested).physics.params[
    name
  ];
  controls.add(folder, {
    label,
    range,
    choices,
    get: () => player.requested.params[name] ?? value,
    set: (next) => void player.update({ params: { ...player.requested.params, [name]: next } }),
    whenFinished: restarts,
    applies: () =>
      !smoothings ||
      player.requested.displays.some((lane) =>
        smoothings.includes(resolveStrategy(player.requested, lane).smoothing),
      ),
  });
}

export function addScene(controls: Controls, folder: GUI, player: Player): void {
  const { physics, explanation } = getScene(player.requested);
  controls.chooser(
    folder,
    { label: "Scene", get: () => player.requested.scene },
    () => void chooseScene(player),
  );
  controls
    .add(folder, {
      label: "Bodies",
      ...setting(player, "bodies"),
      whenFinished: true,
      counts: true,
      hint: `1 to ${physics.bodies.max.toLocaleString("en-US")}`,
    })
    .step(1);

  // Of many params, those that choose or cure a bug come first. A scene's author wants them all at hand.
  const names = Object.keys(physics.params);
  const all = names.length <= FEW_PARAMS || player.requested.source !== undefined;
  const leading = names.filter(
    (name) => all || !physics.params[name].range || physics.params[name].smoothings,
  );
  const derived = (): Record<string, string> =>
    explanation.derived?.(player.requested.bodies, player.requested) ?? {};
  const [rest, readouts] = [names.filter((name) => !leading.includes(name)), Object.keys(derived())];
  for (const name of leading) addParam(controls, folder, player, name);
  const more = rest.length + readouts.length > 0 ? moreIn(folder, "More for the scene") : folder;
  for (const name of rest) addParam(controls, more, player, name);
  for (const label of readouts) controls.add(more, { label, get: () => derived()[label] ?? "" });
}
