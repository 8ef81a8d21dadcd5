import type { Appearance } from "./appearance.ts";
import type { Explanation } from "./explanation.ts";
import type { Physics } from "./physics.ts";
import type { Params } from "./settings.ts";

/** A scene knows nothing of the renderer or the game loop, so the page, the tests and the benchmarks all share it. */
export interface Scene {
  readonly physics: Physics;
  readonly appearance: Appearance;
  readonly explanation: Explanation;
}

/** Returns the name of the first changed param that affects the initial conditions, and so needs a restart. */
export function findRestartingParam({ physics }: Scene, before: Params, after: Params): string | undefined {
  const hasChanged = (name: string): boolean => name in before && before[name] !== after[name];
  return Object.keys(physics.params).find((name) => physics.params[name].restarts && hasChanged(name));
}
