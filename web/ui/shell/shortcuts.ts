import { SCENE_NAMES } from "../../sim/index.ts";
import type { Page } from "../page/index.ts";
import { openScene } from "../panel/index.ts";
import { showHelp } from "./help.ts";
import type { Shortcut } from "./keyboard.ts";
import type { Navigation } from "./navigation.ts";
import { isPresenting, setPresenting } from "./presenter-mode.ts";

export function createShortcuts(page: Page, navigation: Navigation): Shortcut[] {
  const { player, playerView, drawer, inspector } = page;

  /** A shortcut that works only while the picture is on screen. */
  function createPictureShortcut(keys: string[], description: string, run: Shortcut["run"]): Shortcut {
    return { keys, description, run: (event) => navigation.showsPicture && run(event) };
  }

  function step(direction: 1 | -1, { key, shiftKey }: KeyboardEvent): void {
    // Many presentation remotes send arrow keys.
    if (isPresenting() && navigation.tab?.turnPage && key.startsWith("Arrow"))
      navigation.tab.turnPage(direction);
    else player.seekBy(shiftKey ? "frames" : "steps", direction);
  }

  function turnPage(direction: 1 | -1): void {
    if (navigation.tab) {
      navigation.tab.turnPage?.(direction);
      return;
    }
    const index = SCENE_NAMES.indexOf(player.requested.scene) + direction;
    void openScene(player, SCENE_NAMES[(index + SCENE_NAMES.length) % SCENE_NAMES.length]);
  }

  function toggleFix(): void {
    (navigation.tab ?? playerView.headline).toggleFix?.();
  }

  const shortcuts: Shortcut[] = [
    createPictureShortcut([" ", "k"], "Pause or play", () => player.togglePause()),
    createPictureShortcut(["arrowright", "l"], "One step forward; with Shift, one frame", (event) =>
      step(1, event),
    ),
    createPictureShortcut(["arrowleft", "j"], "One step back; with Shift, one frame", (event) =>
      step(-1, event),
    ),
    createPictureShortcut(["r"], "Start the scene again", () => player.reset()),
    createPictureShortcut(["h"], "Cause a hitch", () => player.addHitch()),
    createPictureShortcut(["f"], "Apply the fix, or bring the bug back", toggleFix),
    createPictureShortcut(["c"], "Show or hide the charts", () => drawer.toggle.click()),
    createPictureShortcut(["i"], "Show or hide the inspector", () => inspector.toggle.click()),
    createPictureShortcut(["]", "["], "Follow the next or the previous body", async ({ key }) =>
      (await inspector.show("body"))?.turnBody(key === "]" ? 1 : -1),
    ),
    createPictureShortcut(["d"], "Show or hide the lanes' details", () => playerView.toggleDetails()),
    {
      keys: ["pagedown", "n"],
      description: "The next screen of a lesson, or the next scene",
      run: () => turnPage(1),
    },
    { keys: ["pageup", "b"], description: "The previous screen or scene", run: () => turnPage(-1) },
    {
      keys: ["p"],
      description: "Presenter mode: large type, no panel, and arrows turn a lesson's pages",
      run: () => setPresenting(page, !isPresenting()),
    },
    {
      keys: ["arrowdown", "arrowup"],
      description: "In presenter mode, the next or previous screen of a lesson",
      isActive: () => isPresenting() && !!navigation.tab?.turnPage,
      run: ({ key }) => turnPage(key === "ArrowDown" ? 1 : -1),
    },
    {
      keys: ["escape"],
      description: "Leave presenter mode",
      isActive: isPresenting,
      run: () => setPresenting(page, false),
    },
    { keys: ["?"], description: "This help", run: () => showHelp(shortcuts) },
  ];
  return shortcuts;
}
