import { GUI } from "lil-gui";
import type { Experiment } from "../../lab/experiment/index.ts";
import { getScene } from "../../sim/index.ts";
import type { Player } from "../player/index.ts";
import { addAppearanceControls } from "./appearance.ts";
import { addComputeControls } from "./compute.ts";
import { Controls } from "./controls.ts";
import { addLaneControls } from "./lanes.ts";
import { addSceneControls } from "./scene.ts";
import { addStrategyControls } from "./strategy.ts";

const FOLDERS = [
  { title: "Scene", hint: "What is simulated.", addControls: addSceneControls, isOpen: true },
  {
    title: "Update",
    hint: "How the game loop turns frames into simulation steps.",
    addControls: addStrategyControls,
    isOpen: true,
  },
  {
    title: "Displays",
    hint: "The frame rates to run at. Each runs its own copy of the game, called a lane.",
    addControls: addLaneControls,
    isOpen: true,
  },
  {
    title: "Appearance",
    hint: "How the lanes are drawn.",
    addControls: addAppearanceControls,
    isOpen: false,
  },
  { title: "Compute", hint: "What runs the steps.", addControls: addComputeControls, isOpen: false },
];

/** A string that changes whenever an experiment needs a different set of controls. */
function getStructureKey(experiment: Experiment): string {
  const { scene, displays } = experiment;
  const { params, integrators } = getScene(experiment).physics;
  const onlyLaneHasEngine = displays.length === 1 && "engine" in displays[0];
  return JSON.stringify([scene, displays.length, onlyLaneHasEngine, params, integrators]);
}

/** Builds the lil-gui panel, and keeps it in step with the player. */
export function buildPanel(player: Player, container: HTMLElement): void {
  const gui = new GUI({ container, title: "Controls", injectStyles: false });
  const sections = FOLDERS.map(({ title, hint, addControls, isOpen }) => {
    const folder = gui.addFolder(title).open(isOpen);
    folder.domElement.dataset.folder = title;
    folder.$title.title = hint;
    return { folder, addControls };
  });
  let controls: Controls | undefined;
  let structureKey = "";

  /** Replaces every control, and keeps the focus and the open folders as they were. */
  function rebuild(): void {
    const focusedLabel = container.contains(document.activeElement) && document.activeElement?.ariaLabel;
    const openTitles = gui.foldersRecursive().flatMap(({ _closed, _title }) => (_closed ? [] : _title));
    controls?.dispose();
    controls = new Controls((text) => player.showMessage(text, true));
    for (const { folder, addControls } of sections) {
      for (const child of [...folder.children]) child.destroy();
      addControls(controls, folder, player);
    }
    for (const folder of gui.foldersRecursive()) if (openTitles.includes(folder._title)) folder.open();
    if (focusedLabel)
      container.querySelector<HTMLElement>(`[aria-label="${CSS.escape(focusedLabel)}"]`)?.focus();
  }

  function update(): void {
    const key = getStructureKey(player.requested);
    if (key !== structureKey) {
      structureKey = key;
      rebuild();
    }
    controls?.refresh();
  }
  player.on("request", update);
  update();
}
