import { TERMS } from "../../lab/report/index.ts";
import { h, showDialog } from "../dom/index.ts";
import type { Shortcut } from "./keyboard.ts";

const KEY_NAMES: Record<string, string> = {
  " ": "Space",
  arrowleft: "←",
  arrowright: "→",
  arrowup: "↑",
  arrowdown: "↓",
  escape: "Esc",
  pagedown: "Page Down",
  pageup: "Page Up",
};

const GESTURES = {
  Drag: "Use the tool that is chosen under the picture, such as stir, draw a wall or cut",
  "Wheel or pinch": "Zoom",
  "Shift or right drag": "Pan",
  "Double click": "Reset the view",
  "Drop a file": "Open an experiment, a lesson, a scene's .js or a frame-time capture",
};

function createDefinitions(definitions: Record<string, string>): HTMLElement[] {
  return Object.entries(definitions).flatMap(([term, meaning]) => [h("dt", {}, term), h("dd", {}, meaning)]);
}

export function showHelp(shortcuts: readonly Shortcut[]): void {
  const keyRows = shortcuts.flatMap(({ keys, description }) => [
    h("dt", {}, ...keys.map((key) => h("kbd", {}, KEY_NAMES[key] ?? key.toUpperCase()))),
    h("dd", {}, description),
  ]);
  const controls = h(
    "section",
    {},
    h("h3", {}, "Keys and gestures"),
    h("dl", {}, ...keyRows, ...createDefinitions(GESTURES)),
  );
  const terms = h("section", {}, h("h3", {}, "Terms"), h("dl", {}, ...createDefinitions(TERMS)));
  showDialog("Help", h("div", { class: "help" }, controls, terms));
}
