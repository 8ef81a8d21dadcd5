// A contender that steps a world: with its kernels, or with a built-in scene's baseline in their place.
import {
  Flush,
  type Framing,
  KeepPositions,
  type Kernel,
  PackPoints,
  Shade,
  type Simulation,
} from "../sim/index.ts";
import type { BaselineHost, KernelLoop, PointBuffer, PositionReader } from "./baselines/baseline.ts";
import { BASELINES } from "./baselines/index.ts";
import { type BenchmarkCase, DT } from "./case.ts";
import { type ContenderConfig, isBaseline } from "./contenders.ts";
import { VERIFICATION_STEPS, type VerificationSample } from "./protocol.ts";

/** A whole frame is drawn halfway between two steps. The baselines' frame loops assume this value. */
const INTERPOLATION_ALPHA = 0.5;
/** How many bodies' positions are compared between contenders. More would only lengthen the message. */
const SAMPLED_BODIES = 500;
/** Packed coordinates are 16-bit, so the origin goes in the middle of their range. */
const PACKED_ORIGIN = 32_768;
/** The scene's size in packed units. It leaves room for bodies twice that far from the origin. */
const PACKED_SCENE_SIZE = 16_000;

/**
 * The maximum number of bodies in one call of a baseline's loop. If a loop's first calls are long, then in
 * about one thread in three V8 settles on code that is three times slower. So the verification steps use
 * short calls, and the limit is lifted before timing.
 */
let maxBodiesPerCall = 64;

/** Redirects the world's kernel calls to the loops that `setUp` registers. */
function replaceKernels(world: Simulation, setUp: (host: BaselineHost) => PositionReader): PositionReader {
  const { queue } = world.bodies;
  const queueKernel = queue.add.bind(queue);
  const loops: KernelLoop<never>[] = [];
  const host: BaselineHost = {
    count: world.count,
    arrays: world.arrays as BaselineHost["arrays"],
    replaceKernel(kernel, loop) {
      loops[kernel.number] = loop;
    },
    runKernel(kernel, args, from, to) {
      queueKernel(kernel, args, from, to);
      queue.run();
    },
  };
  // Baselines compute in f64, which never gets near subnormal values here, so they skip the flush to zero.
  host.replaceKernel(Flush, () => {});
  const readPosition = setUp(host);
  queue.add = <Arguments>(kernel: Kernel<Arguments>, args: Arguments, from = 0, to = host.count): void => {
    const loop = loops[kernel.number] as KernelLoop<Arguments> | undefined;
    if (!loop) {
      host.runKernel(kernel, args, from, to);
      return;
    }
    for (let start = from; start < to; start += maxBodiesPerCall)
      loop(args, start, Math.min(start + maxBodiesPerCall, to));
  };
  // This makes the scene rebuild its derived data, such as the swarm's targets, in the baseline's own storage.
  world.dynamics.restored?.(0);
  return readPosition;
}

/** Switches the world to a baseline. Returns `undefined` if the contender runs the kernels instead. */
function installBaseline(
  world: Simulation,
  { scene, contender, floatBits }: BenchmarkCase & ContenderConfig,
  pointBuffer: PointBuffer | undefined,
): PositionReader | undefined {
  const baseline = BASELINES[scene];
  if (!baseline || !isBaseline(contender)) return undefined;
  const Column = floatBits === 32 ? Float32Array : Float64Array;
  return replaceKernels(world, (host) => {
    if (contender === "js-objects") return baseline.objects(host);
    if (contender === "js-arrays") return baseline.arrays(host);
    if (!pointBuffer || !baseline.tunedFrame) return baseline.tuned(host, Column);
    // The baseline's frame loop does the work of these two kernels itself.
    host.replaceKernel(KeepPositions, () => {});
    host.replaceKernel(PackPoints, () => {});
    return baseline.tunedFrame(host, Column, pointBuffer);
  });
}

/** Makes every step also save the previous positions and pack every body for drawing. */
function enableFrameWork(world: Simulation): PointBuffer {
  const scale = PACKED_SCENE_SIZE / world.scene.physics.size(world.count);
  const framing: Framing = {
    scale,
    offsetX: PACKED_ORIGIN,
    offsetY: PACKED_ORIGIN,
    stride: 1,
    shade: Shade.None,
    fastSpeed: 1,
    leap: Infinity,
  };
  const { buffer, byteOffset } = world.points(framing, INTERPOLATION_ALPHA).places;
  world.keepsPrevious = true;
  return { scale, offset: PACKED_ORIGIN, points: new Int32Array(buffer, byteOffset, world.count) };
}

/** Lists the coordinates of evenly spaced bodies. For a whole frame it includes their packed points too. */
function samplePositions(count: number, readPosition: PositionReader, pointBuffer?: PointBuffer): number[] {
  const positions: number[] = [];
  for (let sample = 0; sample < SAMPLED_BODIES; sample++) {
    const i = Math.floor((sample * count) / SAMPLED_BODIES);
    positions.push(...readPosition(i));
    if (!pointBuffer) continue;
    const { points, scale } = pointBuffer;
    positions.push((points[i] & 0xffff) / scale, (points[i] >>> 16) / scale);
  }
  return positions;
}

/** Takes the verification steps, and returns the contender's state after them. */
export async function prepareWorld(
  world: Simulation,
  config: BenchmarkCase & ContenderConfig,
): Promise<{ takeStep(): void; sample: VerificationSample }> {
  const { bodies, frame, contender } = config;
  if (!contender.startsWith("simd")) await world.executor.use(contender === "wasm" ? "wasm" : "js");
  const pointBuffer = frame ? enableFrameWork(world) : undefined;
  const readBaselinePosition = installBaseline(world, config, pointBuffer);
  const takeStep = (): void => world.step(DT, 1, DT, 1, pointBuffer ? INTERPOLATION_ALPHA : undefined);

  for (let step = 0; step < VERIFICATION_STEPS; step++) takeStep();
  maxBodiesPerCall = Math.max(maxBodiesPerCall, bodies);
  const { x, y } = world.arrays;
  const positions = samplePositions(bodies, readBaselinePosition ?? ((i) => [x[i], y[i]]), pointBuffer);
  return { takeStep, sample: { hash: readBaselinePosition ? undefined : world.bodies.hash(), positions } };
}
