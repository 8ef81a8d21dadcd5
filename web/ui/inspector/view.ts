import type { LaneView } from "../../lab/run/index.ts";
import type { Pointer, Viewport } from "../viewport/index.ts";

export type InspectorTab = "code" | "body" | "accuracy";

/** The picture, and the pointer over it. */
export interface InspectedPicture {
  readonly viewport: Viewport;
  readonly pointer: Pointer;
}

/** One of the inspector's tabs. */
export interface InspectorView {
  readonly element: HTMLElement;
  /** They go in the row of tabs. */
  readonly controls: readonly HTMLElement[];
  /** True if what it shows is the same for every lane. */
  readonly ignoresLane?: boolean;
  /** It is called in every frame while the tab is open, with the chosen lane. */
  update(lane: LaneView): void;
  enter?(): void;
  leave?(): void;
}
