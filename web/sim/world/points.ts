// A world's bodies as the renderer takes them: four bytes for a place, and one for a shade.
import {
  type Arrays,
  COLUMN,
  ints,
  PackPoints,
  PICKER,
  PickColumn,
  type Queue,
  ROUNDER,
  Shade,
} from "../runtime/index.ts";
import type { Positions } from "./bodies.ts";

/** The places run from 0 to this. A point at either end is out of the frame. */
export const MAX_PACKED_COORDINATE = 65_535;
/** A block of the queue must hold whole vectors of points. */
export const MAX_STRIDE = 512;

/** How bodies become points. */
export interface Framing {
  /** A point's place is its position × `scale`, plus these. They are whole numbers. */
  readonly scale: number;
  readonly offsetX: number;
  readonly offsetY: number;
  /** One body in this many is drawn. It is a power of two. */
  readonly stride: number;
  readonly shade: Shade;
  /** The speed that gets the last shade. */
  readonly fastSpeed: number;
  /** A longer move in one step is not drawn on its way. */
  readonly leap: number;
}

export interface Points {
  /** Rises whenever they change. */
  readonly revision: number;
  /** x and y for each, and a byte for each. Point i is body `bodyOf(i, stride)`. */
  readonly places: Uint16Array;
  readonly shades: Uint8Array;
  /** The radii of one body in `stride`, in a scene where each has its own. */
  radii(stride: number): Float32Array;
}

export function getBodyIndex(point: number, stride: number): number {
  return point * stride + Math.floor(((Math.imul(point, PICKER) >>> 0) * stride) / 2 ** 32);
}

/** A world that is never drawn never touches these, so they cost it no memory. */
export const pointMemory = (count: number) => ({
  places: ints(count),
  shades: ints(Math.ceil(count / 4)),
  picked: COLUMN,
});

const sameFraming = (a: Framing, b: Framing): boolean =>
  (Object.keys(a) as (keyof Framing)[]).every((key) => a[key] === b[key]);

export class PointPacker implements Points {
  revision = 0;
  readonly places: Uint16Array;
  readonly shades: Uint8Array;
  /** As they were last packed. */
  framing: Framing | undefined;
  #alpha = NaN;
  #worldRevision = NaN;
  readonly #arrays: Positions & Arrays<ReturnType<typeof pointMemory>>;
  readonly #queue: Queue;
  readonly #pass: PackPoints;

  constructor(positions: Positions, queue: Queue) {
    const arrays = positions as Positions & Arrays<ReturnType<typeof pointMemory>>;
    const { x, places, shades } = arrays;
    this.#arrays = arrays;
    this.#queue = queue;
    this.places = new Uint16Array(places.buffer, places.address, 2 * x.length);
    this.shades = new Uint8Array(shades.buffer, shades.address, x.length);
    this.#pass = {
      ...arrays,
      ...{ tint: arrays.colour ?? arrays.tint ?? x, lastBody: x.length - 1, thinning: 0, shade: Shade.None },
      ...{
        fromPrevious: 0,
        fromPresent: 0,
        gridX: 0,
        gridY: 0,
        rounder: ROUNDER,
        leaps: false,
        leapSquared: 0,
        heat: 0,
      },
    };
  }

  holds(framing: Framing, alpha: number, worldRevision: number): boolean {
    return (
      worldRevision === this.#worldRevision &&
      alpha === this.#alpha &&
      !!this.framing &&
      sameFraming(framing, this.framing)
    );
  }

  /** Queues the packing, `alpha` of the way through a last step of `dt`. */
  add(framing: Framing, alpha: number, dt: number, worldRevision: number): void {
    const [pass, arrays] = [this.#pass, this.#arrays];
    const moves = alpha < 1 || framing.shade === Shade.Speed;
    // Columns that are not needed are not read.
    pass.previousX = moves ? arrays.previousX : arrays.x;
    pass.previousY = moves ? arrays.previousY : arrays.y;
    pass.fromPrevious = framing.scale * (1 - alpha);
    pass.fromPresent = framing.scale * alpha;
    pass.gridX = framing.offsetX + ROUNDER;
    pass.gridY = framing.offsetY + ROUNDER;
    pass.thinning = 31 - Math.clz32(framing.stride);
    pass.leaps = alpha < 1 && framing.leap < Infinity;
    pass.leapSquared = framing.leap * framing.leap;
    pass.shade = framing.shade;
    pass.heat = 1 / (framing.fastSpeed * dt || 1);
    this.#queue.add(PackPoints, pass);
    this.framing = framing;
    this.#alpha = alpha;
    this.#worldRevision = worldRevision;
    this.revision++;
  }

  radii(stride: number): Float32Array {
    const { x, radius: source = x, picked } = this.#arrays;
    if (stride === 1) return source;
    this.#queue.add(PickColumn, {
      source,
      picked,
      thinning: 31 - Math.clz32(stride),
      lastBody: x.length - 1,
    });
    this.#queue.run();
    return picked;
  }
}
