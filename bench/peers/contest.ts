import type { SceneName } from "../../web/index.ts";
import type { Discs } from "../pile-quality.ts";

export const DT = 1 / 60;
export const GRAVITY = 10;

export interface Engine {
  step(): void;
  read(): Discs;
}

/** One of our scenes, the other engines that can run it, and how to judge what they make of it. */
export interface Contest {
  readonly scene: SceneName;
  readonly params?: Record<string, boolean | string>;
  readonly bodies: number;
  readonly steps: number;
  /** Each is made from our starting state. */
  readonly peers: Record<string, (start: Discs) => Engine | Promise<Engine>>;
  /** The state is also read after each of this many first steps. */
  readonly watched?: number;
  judge(end: Discs, first: readonly Discs[]): Record<string, string>;
  readonly note: string;
}
