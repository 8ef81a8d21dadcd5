import type { CustomLesson } from "../../lessons/own-lesson.ts";
import type { Player } from "../player/index.ts";
import type { Address } from "./address.ts";
import type { ChartsDrawer } from "./charts-drawer.ts";
import type { PlayerView } from "./player-view.ts";

export interface Page {
  readonly player: Player;
  readonly playerView: PlayerView;
  readonly drawer: ChartsDrawer;
  readonly address: Address;
  /** The teacher's lesson that was last opened. */
  lesson?: CustomLesson;
  openLesson(lesson: CustomLesson): void;
  openLessonBuilder(): void;
}

/** A part of the page that is loaded on first use. */
export interface Tab {
  readonly element: HTMLElement;
  /** `fragment` is given when the address, and not a click, led here. */
  enter(fragment?: URLSearchParams): void | Promise<void>;
  leave?(): void;
  /** A clicker's next and previous. */
  turnPage?(by: 1 | -1): void;
  /** Goes from the bug to the fix, or back. */
  toggleFix?(): void;
}
