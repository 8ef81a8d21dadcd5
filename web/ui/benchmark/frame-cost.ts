// Measures what one frame of a scene costs on this machine, from the step to the finished picture.
import { fitCamera, type Picture } from "../../render/index.ts";
import { type SceneChoice, type Simulation, simulate } from "../../sim/index.ts";
import { median } from "../../util/statistics.ts";
import { runInSlices } from "../player/index.ts";
import type { Surface } from "../viewport/index.ts";

/** The keys of this type are also keys in the saved JSON. */
export interface FrameCost {
  bodies: number;
  /** True if the frame was drawn without the glow effect. */
  plain: boolean;
  stepMs: number;
  uploadMs: number;
  drawMs: number;
}

const DT = 1 / 60;
/** Enough frames for the median to ignore the first ones, which compile shaders and allocate buffers. */
const MEASURED_FRAMES = 7;
/** Each frame draws the newest state. Passing an alpha to the step makes it pack the bodies for drawing too. */
const ALPHA = 1;

export function getTotalMs({ stepMs, uploadMs, drawMs }: FrameCost): number {
  return stepMs + uploadMs + drawMs;
}

/** A picture that fills the surface and draws every body. */
function createPicture(surface: Surface, world: Simulation, withoutGlow: boolean): Picture {
  const box = surface.canvas.getBoundingClientRect();
  const clip = { x: 0, y: 0, width: box.width, height: box.height };
  const camera = fitCamera(world.scene.physics.bounds(world.count), clip, { zoom: 1, panX: 0, panY: 0 });
  return {
    layers: [{ world, camera, clip, alpha: ALPHA, colouring: "palette", brightness: 1 }],
    pixelRatio: surface.fit(box),
    stride: 1,
    withoutGlow,
  };
}

function measureMs(work: () => void): number {
  const startMs = performance.now();
  work();
  return performance.now() - startMs;
}

/** Times the step, the upload and the draw separately. GPU calls return early, so it waits for each to finish. */
export async function measureFrameCost(
  surface: Surface,
  options: SceneChoice & { bodies: number },
  withoutGlow: boolean,
  signal: AbortSignal,
): Promise<FrameCost> {
  const world = await simulate(options, (work) => runInSlices(work, signal));
  const picture = createPicture(surface, world, withoutGlow);
  const measureGpuMs = (work: () => void): number =>
    measureMs(() => {
      work();
      surface.waitForGpu();
    });
  const stepTimes: number[] = [];
  const uploadTimes: number[] = [];
  const drawTimes: number[] = [];
  for (let frame = 0; frame < MEASURED_FRAMES; frame++) {
    await new Promise(requestAnimationFrame);
    signal.throwIfAborted();
    surface.waitForGpu();
    stepTimes.push(measureMs(() => world.step(DT, 1, DT, 1, ALPHA)));
    uploadTimes.push(measureGpuMs(() => surface.upload(picture)));
    drawTimes.push(measureGpuMs(() => surface.draw(picture)));
  }
  return {
    bodies: options.bodies,
    plain: withoutGlow,
    stepMs: median(stepTimes),
    uploadMs: median(uploadTimes),
    drawMs: median(drawTimes),
  };
}
