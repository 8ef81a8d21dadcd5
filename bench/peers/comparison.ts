import type { SceneName } from "../../web/index.ts";
import type { BodyState } from "../body-state.ts";

/** In m/s², as in our scenes. */
export const GRAVITY = 10;

/** A physics engine, ours or another, with a scene loaded. */
export interface Engine {
  /** Advances by `DT`. */
  step(): void;
  read(): BodyState;
}

/** One of our scenes, the other engines that can run it, and how to measure the quality of their results. */
export interface EngineComparison {
  readonly scene: SceneName;
  readonly params?: Record<string, boolean | string>;
  readonly bodies: number;
  readonly steps: number;
  /** The other engines, by name. Each builds its scene from our initial state. */
  readonly peers: Record<string, (initialState: BodyState) => Engine | Promise<Engine>>;
  /** The state after each of the first `recordedSteps` steps is kept, and passed to `measureQuality`. */
  readonly recordedSteps?: number;
  /** Returns the engine's cells in the result table, by column heading. */
  measureQuality(finalState: BodyState, recordedStates: readonly BodyState[]): Record<string, string>;
  /** Printed under the table, to say how the engines' work differs. */
  readonly note: string;
}
