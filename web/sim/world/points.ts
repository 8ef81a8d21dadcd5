// Packs a world's bodies into the points that the renderer uploads: a 16-bit x and y, and one byte of shade.
import {
  type Arrays,
  COLUMN,
  ints,
  PackPoints,
  PICKER,
  type Queue,
  ROUNDING_BIAS,
  Shade,
  SubsampleColumn,
} from "../runtime/index.ts";
import type { Positions } from "./bodies.ts";

/** Packed coordinates are clamped between 0 and this. A point at either limit is out of view. */
export const MAX_PACKED_COORDINATE = 65_535;
/** Each of the queue's blocks of bodies must give whole SIMD vectors of points, which limits the stride. */
export const MAX_STRIDE = 512;

/** How bodies are packed into points. */
export interface Framing {
  /** A packed coordinate is position × `scale` + offset. The offsets are whole numbers. */
  readonly scale: number;
  readonly offsetX: number;
  readonly offsetY: number;
  /** One body in this many is drawn. It is a power of two. */
  readonly stride: number;
  readonly shade: Shade;
  /** The speed that gets the highest shade. */
  readonly fastSpeed: number;
  /** A body that moves this far in one step has teleported, and is not interpolated. */
  readonly leap: number;
}

/** The packed bodies. Point i shows body `getBodyIndex(i, stride)`. */
export interface Points {
  /** Incremented whenever the points change. */
  readonly revision: number;
  /** The packed x and y of each point. */
  readonly places: Uint16Array;
  readonly shades: Uint8Array;
  /** Returns the radius of each point, in a scene that has a `radius` column. */
  radii(stride: number): Float32Array;
}

/** Returns the body that a point shows. It mirrors `pickBody` in assembly/points.ts. */
export function getBodyIndex(point: number, stride: number): number {
  return point * stride + Math.floor(((Math.imul(point, PICKER) >>> 0) * stride) / 2 ** 32);
}

/** A world that is never drawn never touches these arrays, so they take no physical memory. */
export function getPointLayout(count: number) {
  return { pointCoordinates: ints(count), pointShades: ints(Math.ceil(count / 4)), pointRadii: COLUMN };
}

type PointArrays = Positions & Arrays<ReturnType<typeof getPointLayout>>;

function isSameFraming(a: Framing, b: Framing): boolean {
  return (Object.keys(a) as (keyof Framing)[]).every((key) => a[key] === b[key]);
}

function log2(powerOfTwo: number): number {
  return 31 - Math.clz32(powerOfTwo);
}

export class PointPacker implements Points {
  revision = 0;
  readonly places: Uint16Array;
  readonly shades: Uint8Array;
  lastFraming: Framing | undefined;
  #lastAlpha = NaN;
  #lastWorldRevision = NaN;
  readonly #arrays: PointArrays;
  readonly #queue: Queue;
  readonly #args: PackPoints;

  constructor(positions: Positions, queue: Queue) {
    const arrays = positions as PointArrays;
    const { x, y, previousX, previousY, pointCoordinates, pointShades } = arrays;
    this.#arrays = arrays;
    this.#queue = queue;
    this.places = new Uint16Array(pointCoordinates.buffer, pointCoordinates.address, 2 * x.length);
    this.shades = new Uint8Array(pointShades.buffer, pointShades.address, x.length);
    this.#args = {
      x,
      y,
      previousX,
      previousY,
      coordinates: pointCoordinates,
      shades: pointShades,
      // A scene with no tint never reads this argument, so any column will do.
      tint: arrays.colour ?? arrays.tint ?? x,
      lastBody: x.length - 1,
      roundingBias: ROUNDING_BIAS,
      strideLog2: 0,
      shade: Shade.None,
      previousWeight: 0,
      currentWeight: 0,
      biasedOffsetX: 0,
      biasedOffsetY: 0,
      detectsTeleports: false,
      teleportDistanceSquared: 0,
      inverseFastDistance: 0,
    };
  }

  isUpToDate(framing: Framing, alpha: number, worldRevision: number): boolean {
    return (
      worldRevision === this.#lastWorldRevision &&
      alpha === this.#lastAlpha &&
      this.lastFraming !== undefined &&
      isSameFraming(framing, this.lastFraming)
    );
  }

  /** Queues a pass that packs the bodies as they were `alpha` of the way through the last step, of `dt` seconds. */
  queuePacking(framing: Framing, alpha: number, dt: number, worldRevision: number): void {
    const args = this.#args;
    const arrays = this.#arrays;
    // Reading the current positions twice saves memory bandwidth when the previous ones are not needed.
    const needsPrevious = alpha < 1 || framing.shade === Shade.Speed;
    args.previousX = needsPrevious ? arrays.previousX : arrays.x;
    args.previousY = needsPrevious ? arrays.previousY : arrays.y;
    args.previousWeight = framing.scale * (1 - alpha);
    args.currentWeight = framing.scale * alpha;
    args.biasedOffsetX = framing.offsetX + ROUNDING_BIAS;
    args.biasedOffsetY = framing.offsetY + ROUNDING_BIAS;
    args.strideLog2 = log2(framing.stride);
    args.detectsTeleports = alpha < 1 && framing.leap < Infinity;
    args.teleportDistanceSquared = framing.leap * framing.leap;
    args.shade = framing.shade;
    args.inverseFastDistance = 1 / (framing.fastSpeed * dt || 1);
    this.#queue.add(PackPoints, args);
    this.lastFraming = framing;
    this.#lastAlpha = alpha;
    this.#lastWorldRevision = worldRevision;
    this.revision++;
  }

  radii(stride: number): Float32Array {
    const { x, radius = x, pointRadii } = this.#arrays;
    if (stride === 1) return radius;
    this.#queue.add(SubsampleColumn, {
      source: radius,
      destination: pointRadii,
      strideLog2: log2(stride),
      lastBody: x.length - 1,
    });
    this.#queue.run();
    return pointRadii;
  }
}
