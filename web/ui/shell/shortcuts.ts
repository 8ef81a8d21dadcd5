import { h, showDialog } from "../dom/index.ts";

export interface Shortcut {
  /** As `KeyboardEvent.key`, in lower case. */
  keys: readonly string[];
  does: string;
  press(event: KeyboardEvent): void;
}

const KEY_NAMES: Record<string, string> = {
  " ": "Space",
  arrowleft: "←",
  arrowright: "→",
  pagedown: "Page Down",
  pageup: "Page Up",
};

const GESTURES = [
  ["Drag", "The tool chosen under the picture, such as stir, draw a wall or cut; the swarm follows"],
  ["Wheel or pinch", "Zoom"],
  ["Shift or right drag", "Pan"],
  ["Double click", "Reset the view"],
  ["Drop a file", "Open an experiment, a lesson, a scene's .js or a frame-time capture"],
];

export function showHelp(shortcuts: readonly Shortcut[]): void {
  const keys = shortcuts.flatMap(({ keys, does }) => [
    h("dt", {}, ...keys.map((key) => h("kbd", {}, KEY_NAMES[key] ?? key.toUpperCase()))),
    h("dd", {}, does),
  ]);
  const gestures = GESTURES.flatMap(([gesture, does]) => [h("dt", {}, gesture), h("dd", {}, does)]);
  showDialog("Keys and gestures", h("dl", {}, ...keys, ...gestures));
}

/** Whether the focused element has its own use for a key. */
function claims(target: Element, key: string, typing: boolean): boolean {
  if (target.closest("dialog[open], textarea, .lil-string, .builder input")) return true;
  if (target instanceof HTMLInputElement && !target.matches("[type=checkbox], [type=range]")) {
    // A number field takes every key once typing has begun. Before that, it takes only what could go on from its number.
    return !key.startsWith("page") && (typing || /^([km ]|arrow.+)$/.test(key));
  }
  if (key.startsWith("arrow")) return target.matches("select, input[type=range], [role=region]");
  return key === " " && target.matches("button, input[type=checkbox], summary");
}

export function listenForShortcuts(shortcuts: readonly Shortcut[]): void {
  let edited: EventTarget | null = null;
  for (const type of ["input", "focusout"]) {
    window.addEventListener(
      type,
      ({ target }) => {
        edited = type === "input" ? target : null;
      },
      { capture: true },
    );
  }
  const listener = (event: KeyboardEvent): void => {
    const key = event.key?.toLowerCase();
    const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && claims(event.target, key, event.target === edited)) return;
    event.preventDefault();
    shortcut.press(event);
  };
  // A button that was clicked keeps the focus, and would take Space from the player.
  window.addEventListener("click", ({ detail, target }) => {
    if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
  });
  // On the way down, because lil-gui stops keys from bubbling up.
  window.addEventListener("keydown", listener, { capture: true });
}
