// Two signs that a simulation has become numerically unstable: bodies fly off, or energy appears from nowhere.
import { forEachPress, type Scene, type Simulation } from "../../sim/index.ts";
import type { Sample } from "./sample.ts";

// These distances are in scene sizes. While the exact solution stays near, a body ten times as far is wrong.
const EXACT_IS_NEAR = 10;
const MAX_DISTANCE = 100;
/** With no exact solution nearby, a body may really be escaping, so only an absurd distance counts. */
const MAX_DISTANCE_WITHOUT_EXACT = 1e6;

/** A solver's own error stays well under this gain in energy, and an unstable one soon passes it. */
const MAX_ENERGY_RATIO = 1.5;
/** Bodies that the pointer has squeezed together go on springing apart for about this long. */
const PRESS_EFFECT_SECONDS = 1;

export function hasEscaped(
  scene: Scene,
  sceneSize: number,
  sample: Sample,
  exact: Sample | undefined,
): boolean {
  if (scene.physics.unbounded) return !sample.isWithin(Number.MAX_VALUE);
  const limit = exact?.isWithin(EXACT_IS_NEAR * sceneSize) ? MAX_DISTANCE : MAX_DISTANCE_WITHOUT_EXACT;
  return !sample.isWithin(limit * sceneSize);
}

/** Watches a scene that can only lose energy, apart from what the pointer puts in. */
export class EnergyMonitor {
  /** For each lane, the highest energy that its start or the pointer explains. */
  #explainedEnergy: number[] = [];

  /** Takes a lane's energy at a checkpoint, and returns true if it has risen for no reason. */
  detectGain(lane: number, { scene, count, settings, clock }: Simulation, energy: number): boolean {
    const tolerance = scene.physics.energyTolerance?.(count);
    if (tolerance === undefined) return false;
    let isPressed = false;
    const from = clock.inputTime - PRESS_EFFECT_SECONDS;
    const to = clock.inputTime + PRESS_EFFECT_SECONDS;
    forEachPress(settings.input, from, to, () => {
      isPressed = true;
    });
    const explained = this.#explainedEnergy[lane];
    if (explained !== undefined && !isPressed) return energy > MAX_ENERGY_RATIO * explained + tolerance;
    this.#explainedEnergy[lane] = Math.max(explained ?? 0, energy);
    return false;
  }

  clone(): EnergyMonitor {
    const copy = new EnergyMonitor();
    copy.#explainedEnergy = [...this.#explainedEnergy];
    return copy;
  }
}
