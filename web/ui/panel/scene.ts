// The panel's Scene folder: the choice of scene, its number of bodies, and its own params.
import type { GUI } from "lil-gui";
import { resolveStrategy, SETTING_LABELS, withFreshScene } from "../../lab/experiment/index.ts";
import { getScene, loadScene, type SceneName } from "../../sim/index.ts";
import { formatRange, getMessage } from "../../util/text/index.ts";
import type { Player } from "../player/index.ts";
import { bindSetting } from "./bindings.ts";
import { addAdvancedFolder, type Controls } from "./controls.ts";
import type { ShowcaseScene } from "./showcase.ts";

/** With more params than this, a scene's sliders go into a closed folder, so that the loop's controls stay in view. */
const MAX_PARAMS_SHOWN = 3;

export async function openScene(player: Player, scene: SceneName, showcase?: ShowcaseScene): Promise<void> {
  try {
    // Only a custom scene is awaited, since an await lets a later change overtake this one.
    if (scene === "custom") await loadScene({ scene });
    const fresh = withFreshScene(player.requested, { scene, source: showcase?.source });
    const { setup } = player;
    // Side by side, the bodies keep the colours that they paint themselves.
    await player.open(
      showcase
        ? { ...fresh, bodies: showcase.bodies, view: { ...fresh.view, layout: "side-by-side" } }
        : fresh,
    );
    if (setup.input.length > 0)
      player.showMessage("Your walls stay with the scene that you left.", false, {
        label: "Go back",
        run: () => void player.open(setup),
      });
  } catch (error) {
    player.showMessage(`That scene could not be loaded: ${getMessage(error)}`, true);
  }
}

async function openGallery(player: Player): Promise<void> {
  try {
    const { showGallery } = await import("./gallery.ts");
    showGallery(player.requested, (scene, showcase) => void openScene(player, scene, showcase));
  } catch (error) {
    player.showMessage(`The scenes could not be loaded, so reload the page: ${getMessage(error)}`, true);
  }
}

async function resetWalls(player: Player): Promise<void> {
  const { setup } = player;
  if (await player.open({ ...setup, input: [] }))
    player.showMessage("The walls are as they were at first.", false, {
      label: "Undo",
      run: () => void player.open(setup),
    });
}

function addParam(controls: Controls, folder: GUI, player: Player, name: string): void {
  const param = getScene(player.requested).physics.params[name];
  const { label, range, choices, smoothings } = param;
  controls.add(folder, {
    label,
    hint: param.hint ?? `Sets "${name}" in the scene's code.`,
    range,
    choices,
    get: () => player.requested.params[name] ?? param.value,
    set: (value) => void player.update({ params: { ...player.requested.params, [name]: value } }),
    setsOnRelease: param.restarts,
    isVisible() {
      const { requested } = player;
      return (
        !smoothings ||
        requested.displays.some((lane) => smoothings.includes(resolveStrategy(requested, lane).smoothing))
      );
    },
  });
}

export function addSceneControls(controls: Controls, folder: GUI, player: Player): void {
  const { physics, explanation } = getScene(player.requested);
  controls.addDialogButton(
    folder,
    {
      label: SETTING_LABELS.scene,
      hint: "Choose another scene, or write your own.",
      get: () => player.requested.scene,
    },
    () => void openGallery(player),
  );
  const bodies = controls.add(folder, {
    ...bindSetting(player, "bodies"),
    hint: `How many bodies each lane simulates, ${formatRange(1, physics.bodies.max)}. You can type 50k or 1M.`,
    setsOnRelease: true,
    isCount: true,
  });
  bodies.step(1);
  if (physics.tools?.includes("wall")) {
    const hint = "Removes the walls that you drew, puts back any that you erased, and starts again.";
    controls.addButton(
      folder,
      { label: "Reset the walls", hint, isVisible: () => player.setup.input.length > 0 },
      () => void resetWalls(player),
    );
  }

  // Menus, switches and the smoothing's own sliders choose or fix a bug, so they are always in view.
  // So is every param of a custom scene, for its author.
  const names = Object.keys(physics.params);
  const showsAll = names.length <= MAX_PARAMS_SHOWN || player.requested.source !== undefined;
  const mainNames = names.filter(
    (name) => showsAll || !physics.params[name].range || physics.params[name].smoothings,
  );
  const advancedNames = names.filter((name) => !mainNames.includes(name));
  const getDerived = (): Record<string, string> =>
    explanation.derived?.(player.requested.bodies, player.requested) ?? {};
  const derivedLabels = Object.keys(getDerived());
  for (const name of mainNames) addParam(controls, folder, player, name);
  if (advancedNames.length + derivedLabels.length === 0) return;

  const advanced = addAdvancedFolder(folder, "More scene settings");
  for (const name of advancedNames) addParam(controls, advanced, player, name);
  for (const label of derivedLabels) {
    const hint = `${label} is worked out from the settings above, and cannot be set directly.`;
    controls.add(advanced, { label, hint, get: () => getDerived()[label] ?? "" });
  }
}
