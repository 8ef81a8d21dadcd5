// "Find my limit": searches for the largest number of bodies that this machine can run at each frame rate.
import { getScene, type SceneChoice, type SceneName } from "../../sim/index.ts";
import { Surface } from "../viewport/index.ts";
import { type FrameCost, getTotalMs, measureFrameCost } from "./frame-cost.ts";

/** The cost of the largest world that runs at `fps`. The keys of this type are also keys in the saved JSON. */
export interface BodyLimit extends FrameCost {
  scene: SceneName;
  fps: number;
  /** False if even the smallest world was too slow. The cost is then that of the smallest world. */
  fits: boolean;
}

export interface LimitSearchOptions {
  /** Shows the frames while they are timed. */
  container: HTMLElement;
  sceneChoice: SceneChoice & { scene: SceneName };
  signal: AbortSignal;
  /** Called before each number of bodies is tried. */
  onTry(bodies: number): void;
}

export const LIMIT_FRAME_RATES = [60, 144];
/** The search starts here. With fewer bodies than this, a frame's fixed costs outweigh those of the bodies. */
const MIN_BODIES = 100;
/** The number of bodies is multiplied by this until a frame is too slow. */
const GROWTH_FACTOR = 4;
/** The search ends when its upper bound is within this factor of its lower one. Timing noise hides the rest. */
const BOUND_RATIO = 1.12;

export function getFrameBudgetMs(fps: number): number {
  return 1000 / fps;
}

function fitsBudget(cost: FrameCost, fps: number): boolean {
  return getTotalMs(cost) <= getFrameBudgetMs(fps);
}

/** Grows the world until a frame is over budget, and then bisects on a logarithmic scale. */
async function searchLimit(
  fps: number,
  maxBodies: number,
  measure: (bodies: number) => Promise<FrameCost>,
): Promise<FrameCost> {
  let best = await measure(MIN_BODIES);
  if (!fitsBudget(best, fps)) return best;
  let upperBound = Infinity;
  while (best.bodies < maxBodies && upperBound > BOUND_RATIO * best.bodies) {
    const bodies =
      upperBound === Infinity
        ? Math.min(GROWTH_FACTOR * best.bodies, maxBodies)
        : Number(Math.sqrt(best.bodies * upperBound).toPrecision(3));
    const cost = await measure(bodies);
    if (fitsBudget(cost, fps)) best = cost;
    else upperBound = bodies;
  }
  return best;
}

/** Returns one limit for each of `LIMIT_FRAME_RATES`. */
export async function findBodyLimits(options: LimitSearchOptions): Promise<BodyLimit[]> {
  const { container, sceneChoice, signal, onTry } = options;
  const surface = new Surface(() => {});
  container.replaceChildren(surface.canvas);
  // The searches for different frame rates try many of the same numbers of bodies.
  const costCache = new Map<number, FrameCost>();
  let withoutGlow = false;

  async function measure(bodies: number): Promise<FrameCost> {
    onTry(bodies);
    const cost =
      costCache.get(bodies) ??
      (await measureFrameCost(surface, { ...sceneChoice, bodies }, withoutGlow, signal));
    costCache.set(bodies, cost);
    return cost;
  }

  try {
    if (surface.problem)
      throw new Error("Find my limit has to draw, which needs WebGL 2. This browser does not provide it.");
    // The playground turns the glow off when it alone makes frames too slow, so the search does the same.
    withoutGlow = !fitsBudget(await measure(MIN_BODIES), Math.min(...LIMIT_FRAME_RATES));
    if (withoutGlow) costCache.clear();
    const maxBodies = getScene(sceneChoice).physics.bodies.max;
    const limits: BodyLimit[] = [];
    for (const fps of LIMIT_FRAME_RATES) {
      const cost = await searchLimit(fps, maxBodies, measure);
      limits.push({ scene: sceneChoice.scene, fps, fits: fitsBudget(cost, fps), ...cost });
    }
    return limits;
  } finally {
    surface.dispose();
    container.replaceChildren();
  }
}
