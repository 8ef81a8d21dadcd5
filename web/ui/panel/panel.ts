import { GUI } from "lil-gui";
import { COLOURINGS, LAYOUTS, type View } from "../../lab/experiment/index.ts";
import { BACKENDS, getScene, MAX_THREADS } from "../../sim/index.ts";
import type { Player } from "../player/index.ts";
import { type Control, Controls } from "./controls.ts";
import { addLanes } from "./lanes.ts";
import { addScene } from "./scene.ts";
import { addStrategy, setting } from "./strategy.ts";

const AUTO = "auto";

function addLook(controls: Controls, folder: GUI, player: Player): void {
  const look = <Key extends keyof View>(key: Key): Pick<Control<View[Key]>, "get" | "set"> => ({
    get: () => player.requested.view[key],
    set: (value) => void player.update({ view: { ...player.requested.view, [key]: value } }),
  });
  controls.add(folder, {
    label: "Lanes",
    ...look("layout"),
    choices: LAYOUTS,
    applies: () => player.requested.displays.length > 1,
  });
  controls.add(folder, { label: "Colour by", ...look("colour"), choices: COLOURINGS });
  controls.add(folder, {
    label: "As particles",
    set: (points: boolean) => look("points").set?.(points),
    get: () => player.requested.view.points ?? false,
    applies: () => ["water", "fabric"].some((key) => key in getScene(player.requested).appearance),
  });
  controls.add(folder, {
    label: "Trails (s)",
    ...look("trails"),
    range: [0, 2, 0.05],
    hint: "Their half-life in game time; 0 for none",
  });
  controls.add(folder, {
    label: "Exact ghost",
    ...look("ghost"),
    applies: () => !!getScene(player.requested).physics.exact,
  });
}

function addCompute(controls: Controls, folder: GUI, player: Player): void {
  controls.add(folder, { label: "Backend", ...setting(player, "backend"), choices: BACKENDS });
  const most = Math.min(Math.max(navigator.hardwareConcurrency, 2), MAX_THREADS);
  const offered = Array.from({ length: most }, (_, index) => index + 1);
  controls.add<number | string>(folder, {
    label: "Threads",
    get: () => (player.threadsAreAuto ? AUTO : player.requested.threads),
    set: (threads) => void player.useThreads(threads === AUTO ? undefined : Number(threads)),
    choices: [AUTO, ...offered],
    hint: "auto uses cores that are to spare. Small worlds stay on one thread",
  });
}

const FOLDERS = {
  Scene: { fill: addScene, open: true },
  Update: { fill: addStrategy, open: true },
  Displays: { fill: addLanes, open: true },
  Look: { fill: addLook, open: false },
  Compute: { fill: addCompute, open: false },
};

/** The lil-gui panel. It is rebuilt when the scene, its controls or the number of lanes changes, and otherwise refreshed. */
export function buildPanel(player: Player, container: HTMLElement): void {
  const gui = new GUI({ container, title: "Controls", injectStyles: false });
  const folders = Object.entries(FOLDERS).map(([title, { fill, open }]) => ({
    folder: gui.addFolder(title).open(open),
    fill,
  }));
  for (const { folder } of folders) folder.domElement.dataset.folder = folder._title;
  const complain = (text: string): void => player.showMessage(text, true);
  let controls = new Controls(complain);
  let shape = "";

  function refresh(): void {
    const { scene, displays } = player.requested;
    const { params, integrators } = getScene(player.requested).physics;
    const wanted = JSON.stringify([
      scene,
      displays.length,
      displays.length === 1 && "engine" in displays[0],
      params,
      integrators,
    ]);
    if (shape !== wanted) {
      shape = wanted;
      const focused = container.contains(document.activeElement)
        ? document.activeElement?.ariaLabel
        : undefined;
      const opened = gui.foldersRecursive().flatMap(({ _closed, _title }) => (_closed ? [] : _title));
      controls.retire();
      controls = new Controls(complain);
      for (const { folder, fill } of folders) {
        for (const child of [...folder.children]) child.destroy();
        fill(controls, folder, player);
      }
      for (const folder of gui.foldersRecursive()) if (opened.includes(folder._title)) folder.open();
      if (focused) container.querySelector<HTMLElement>(`[aria-label="${focused}"]`)?.focus();
    }
    controls.refresh();
  }
  player.on("wanted", refresh);
  refresh();
}
