import { fitCamera, type Picture } from "../../render/index.ts";
import { getScene, type SceneChoice, simulate } from "../../sim/index.ts";
import { median } from "../../util/statistics.ts";
import { Surface } from "../viewport/index.ts";

export interface FrameCost {
  bodies: number;
  /** It was drawn with no glow. */
  plain: boolean;
  stepMs: number;
  uploadMs: number;
  drawMs: number;
}

const FRAMES = 7;
const FEWEST = 100;
/** The search stops when its bounds are this close. */
const PRECISION = 1.12;

export const totalMs = ({ stepMs, uploadMs, drawMs }: FrameCost): number => stepMs + uploadMs + drawMs;

/** Times the three parts of a frame one after another, waiting for the GPU after each. */
async function measure(
  surface: Surface,
  scene: SceneChoice,
  { bodies, plain }: Pick<FrameCost, "bodies" | "plain">,
  signal: AbortSignal,
): Promise<FrameCost> {
  const world = await simulate({ ...scene, bodies });
  const box = surface.canvas.getBoundingClientRect();
  const clip = { x: 0, y: 0, width: box.width, height: box.height };
  const camera = fitCamera(world.scene.physics.bounds(bodies), clip, { zoom: 1, panX: 0, panY: 0 });
  const picture: Picture = {
    layers: [
      {
        world,
        camera,
        clip,
        alpha: 1,
        colouring: "palette",
        brightness: 1,
      },
    ],
    pixelRatio: surface.fit(box),
    stride: 1,
    withoutGlow: plain,
  };
  const parts = [
    () => world.step(1 / 60, 1, 1 / 60, 1, 1),
    () => surface.upload(picture),
    () => surface.draw(picture),
  ];
  const times: number[][] = parts.map(() => []);
  for (let count = 0; count < FRAMES; count++) {
    await new Promise(requestAnimationFrame);
    signal.throwIfAborted();
    surface.waitForGpu();
    for (const [index, part] of parts.entries()) {
      const began = performance.now();
      part();
      if (index > 0) surface.waitForGpu();
      times[index].push(performance.now() - began);
    }
  }
  const [stepMs, uploadMs, drawMs] = times.map(median);
  return { bodies, plain, stepMs, uploadMs, drawMs };
}

/** For each frame rate, the costliest frame that fits in it; or the cheapest of all, if even that does not. */
export async function findLimits(
  host: HTMLElement,
  scene: SceneChoice,
  rates: readonly number[],
  signal: AbortSignal,
  onTry: (bodies: number) => void,
): Promise<FrameCost[]> {
  const surface = new Surface(() => {});
  host.replaceChildren(surface.canvas);
  const costs = new Map<number, FrameCost>();
  let plain = false;
  async function costOf(bodies: number): Promise<FrameCost> {
    onTry(bodies);
    const cost = costs.get(bodies) ?? (await measure(surface, scene, { bodies, plain }, signal));
    costs.set(bodies, cost);
    return cost;
  }
  try {
    if (surface.problem) throw new Error("This browser gives no WebGL2, so there is no frame to time.");
    const { max: most } = getScene(scene).physics.bodies;
    // Where the glow alone overruns a frame, the playground leaves it out too.
    plain = totalMs(await costOf(FEWEST)) > 1000 / Math.min(...rates);
    if (plain) costs.clear();
    const limits: FrameCost[] = [];
    for (const fps of rates) {
      let fits = await costOf(FEWEST);
      let tooMany = totalMs(fits) > 1000 / fps ? FEWEST : Infinity;
      while (fits.bodies < most && tooMany > PRECISION * fits.bodies) {
        const next =
          tooMany === Infinity
            ? Math.min(4 * fits.bodies, most)
            : Number(Math.sqrt(fits.bodies * tooMany).toPrecision(3));
        const cost = await costOf(Math.round(next));
        if (totalMs(cost) <= 1000 / fps) fits = cost;
        else tooMany = next;
      }
      limits.push(fits);
    }
    return limits;
  } finally {
    surface.dispose();
    host.replaceChildren();
  }
}
