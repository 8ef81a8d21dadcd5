// Packs a world's bodies into the points that the renderer uploads: a 16-bit x and y, and one byte of shade.
import {
  type Arrays,
  COLUMN,
  type Floats,
  type Ints,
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

/**
 * Packing both ends of a step doubles the upload, but then a frame with no step needs none. So both are packed from
 * the first such frame on, until this many frames in a row have had a step.
 */
const FRAMES_TO_KEEP_BOTH_ENDS = 8;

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
  /** If present, these are from before the last step and `places` from after it, and the GPU interpolates. */
  readonly previousPlaces: Uint16Array | undefined;
  readonly shades: Uint8Array;
  /** Returns each point's value in a column. The next call may overwrite it. */
  pick(column: Floats, stride: number): Float32Array;
}

/** Returns the body that a point shows. It mirrors `pickBody` in assembly/points.ts. */
export function getBodyIndex(point: number, stride: number): number {
  return point * stride + Math.floor(((Math.imul(point, PICKER) >>> 0) * stride) / 2 ** 32);
}

/** A world that is never drawn never touches these arrays, so they take no physical memory. */
export function getPointLayout(count: number) {
  return {
    pointCoordinates: ints(count),
    previousCoordinates: ints(count),
    pointShades: ints(Math.ceil(count / 4)),
    pointValues: COLUMN,
  };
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
  previousPlaces: Uint16Array | undefined;
  readonly #previousPlaces: Uint16Array;
  #lastFraming: Framing | undefined;
  #lastAlpha = NaN;
  #lastWorldRevision = NaN;
  #framesLeftWithBothEnds = 0;
  readonly #arrays: PointArrays;
  readonly #queue: Queue;
  readonly #args: PackPoints;

  constructor(positions: Positions, queue: Queue) {
    const arrays = positions as PointArrays;
    const { x, y, previousX, previousY, pointCoordinates, previousCoordinates, pointShades } = arrays;
    this.#arrays = arrays;
    this.#queue = queue;
    this.places = new Uint16Array(pointCoordinates.buffer, pointCoordinates.address, 2 * x.length);
    this.#previousPlaces = new Uint16Array(
      previousCoordinates.buffer,
      previousCoordinates.address,
      2 * x.length,
    );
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

  /** Makes the points show the bodies `alpha` of the way through the last step, of `dt` seconds. */
  update(framing: Framing, alpha: number, dt: number, worldRevision: number): void {
    const isSameStep = worldRevision === this.#lastWorldRevision;
    const isSameAlpha = alpha === this.#lastAlpha;
    // An alpha of 1 means that the next step is late, as on a busy machine, where doubling the upload would only hurt.
    if (isSameStep && !isSameAlpha && alpha < 1) this.#framesLeftWithBothEnds = FRAMES_TO_KEEP_BOTH_ENDS;
    this.#lastAlpha = alpha;
    const isPacked = isSameStep && this.#lastFraming && isSameFraming(framing, this.#lastFraming);
    if (isPacked && (isSameAlpha || this.previousPlaces)) return;
    // Passes in the queue are those of a paused step. It may be packing too, so what it leaves is packed again.
    this.#pack(framing, alpha, dt, this.#queue.empty ? worldRevision : NaN, "runAtOnce");
  }

  /** Queues the packing behind a step, with the framing that was last used. */
  queueWithStep(alpha: number, dt: number, worldRevision: number): void {
    if (this.#lastFraming) this.#pack(this.#lastFraming, alpha, dt, worldRevision, "add");
  }

  pick(column: Floats, stride: number): Float32Array {
    const { x, pointValues } = this.#arrays;
    if (stride === 1) return column;
    this.#queue.runAtOnce(SubsampleColumn, {
      source: column,
      destination: pointValues,
      strideLog2: log2(stride),
      lastBody: x.length - 1,
    });
    return pointValues;
  }

  #pack(
    framing: Framing,
    alpha: number,
    dt: number,
    worldRevision: number,
    method: "add" | "runAtOnce",
  ): void {
    const args = this.#args;
    if (worldRevision !== this.#lastWorldRevision) this.#framesLeftWithBothEnds--;
    const packsBothEnds = this.#framesLeftWithBothEnds > 0;
    args.biasedOffsetX = framing.offsetX + ROUNDING_BIAS;
    args.biasedOffsetY = framing.offsetY + ROUNDING_BIAS;
    args.strideLog2 = log2(framing.stride);
    args.teleportDistanceSquared = framing.leap * framing.leap;
    args.inverseFastDistance = 1 / (framing.fastSpeed * dt || 1);
    if (packsBothEnds) {
      this.#aim(framing, 0, Shade.None, this.#arrays.previousCoordinates);
      this.#queue[method](PackPoints, args);
    }
    this.#aim(framing, packsBothEnds ? 1 : alpha, framing.shade, this.#arrays.pointCoordinates);
    this.#queue[method](PackPoints, args);
    this.previousPlaces = packsBothEnds ? this.#previousPlaces : undefined;
    this.#lastFraming = framing;
    this.#lastAlpha = alpha;
    this.#lastWorldRevision = worldRevision;
    this.revision++;
  }

  /** Sets the arguments that differ between the two ends of a step. */
  #aim(framing: Framing, alpha: number, shade: Shade, coordinates: Ints): void {
    const args = this.#args;
    const arrays = this.#arrays;
    // Reading the current positions twice saves memory bandwidth when the previous ones are not needed.
    const needsPrevious = alpha < 1 || shade === Shade.Speed;
    args.previousX = needsPrevious ? arrays.previousX : arrays.x;
    args.previousY = needsPrevious ? arrays.previousY : arrays.y;
    args.previousWeight = framing.scale * (1 - alpha);
    args.currentWeight = framing.scale * alpha;
    args.detectsTeleports = alpha < 1 && framing.leap < Infinity;
    args.shade = shade;
    args.coordinates = coordinates;
  }
}
