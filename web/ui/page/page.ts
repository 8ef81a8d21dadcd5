import type { CustomLesson } from "../../lessons/custom-lesson.ts";
import type { Player } from "../player/index.ts";
import type { Address } from "./address.ts";
import type { ChartsDrawer } from "./charts-drawer.ts";
import type { InspectorDrawer } from "./inspector-drawer.ts";
import type { PlayerView } from "./player-view.ts";

/** The parts of the page that its tabs and menus share. */
export interface Page {
  readonly player: Player;
  readonly playerView: PlayerView;
  readonly drawer: ChartsDrawer;
  readonly inspector: InspectorDrawer;
  readonly address: Address;
  /** The custom lesson that was opened last. */
  lesson?: CustomLesson;
  openLesson(lesson: CustomLesson): void;
  openLessonBuilder(): void;
}

/** One of the tabs in the top bar. Its code is loaded when it is first opened. */
export interface Tab {
  readonly element: HTMLElement;
  /** `fragment` is given when a link or the browser's history opened the tab, and not a click. */
  enter(fragment?: URLSearchParams): void | Promise<void>;
  leave?(): void;
  /** Goes to the next (1) or previous (-1) screen. */
  turnPage?(direction: 1 | -1): void;
  /** Switches between the bug and its fix. */
  toggleFix?(): void;
}
