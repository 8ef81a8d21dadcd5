// Walls that the pointer draws and erases. The saved state is a list of short segments, each thickened into
// a capsule. Kernels collide with a signed distance field (SDF) that is rebuilt whenever the list changes.
import { type Arrays, floats, ints, saved, type WallSampler, type Work } from "../../runtime/index.ts";
import type { InputEvent, WallLines } from "../../world/index.ts";
import { clipSegment, distanceToSegment, measureSegment, type Segment, sliceSegment } from "./segments.ts";
import { forEachStrokeSegment, type InputRange, PEN_ARRAY } from "./strokes.ts";

/** A world's memory has a fixed size, so the list has a fixed capacity. */
const MAX_SEGMENTS = 4096;
/** In wall radii. The eraser removes whole segments, so they are kept short. */
const MAX_SEGMENT_LENGTH = 2;
/** In wall radii. The eraser removes each segment whose midpoint is this close to its path. */
const ERASER_RADIUS = 3;
/** In wall radii. Shorter pointer moves are merged, so that a slow stroke does not fill the list. */
const MIN_STROKE_LENGTH = 0.5;

/** The dimensions of a scene's walls and their SDF, in metres. */
export interface WallConfig {
  /** Walls are clipped to the rectangle from (0, 0) to (width, height). */
  readonly width: number;
  readonly height: number;
  /** Half the thickness of a wall. */
  readonly radius: number;
  /** The spacing of the SDF's nodes. */
  readonly cellSize: number;
  /** The SDF is clamped to this distance. */
  readonly maxDistance: number;
}

/** The SDF extends past the highest possible wall, so a body above it samples a row that is clear of walls. */
export function countSdfNodes(config: WallConfig): { columns: number; rows: number } {
  const { width, height, radius, cellSize, maxDistance } = config;
  return {
    columns: Math.ceil(width / cellSize) + 2,
    rows: Math.ceil((height + radius + maxDistance) / cellSize) + 3,
  };
}

export function declareWallArrays(config: WallConfig) {
  const { columns, rows } = countSdfNodes(config);
  return {
    pen: PEN_ARRAY,
    segmentCount: saved(ints(1)),
    segments: saved(floats(4 * MAX_SEGMENTS)),
    sdf: floats(columns * rows),
  };
}

type WallArrays = Arrays<ReturnType<typeof declareWallArrays>>;

/** The saved wall arrays, or a copy of them. `segments` holds x0, y0, x1, y1 for each segment. */
interface WallList {
  readonly pen: Float64Array;
  readonly segmentCount: Int32Array;
  readonly segments: Float32Array;
}

function readSegment(segments: Float32Array, index: number): Segment {
  const offset = 4 * index;
  return [segments[offset], segments[offset + 1], segments[offset + 2], segments[offset + 3]];
}

/** Clips a wall, splits it into short segments, and appends as many as fit. */
function addWall({ segmentCount, segments }: WallList, config: WallConfig, path: Segment): void {
  const wall = clipSegment(path, config.width, config.height);
  if (!wall) return;
  const pieces = Math.max(1, Math.ceil(measureSegment(wall) / (MAX_SEGMENT_LENGTH * config.radius)));
  for (let piece = 0; piece < pieces && segmentCount[0] < MAX_SEGMENTS; piece++) {
    segments.set(sliceSegment(wall, piece / pieces, (piece + 1) / pieces), 4 * segmentCount[0]);
    segmentCount[0]++;
  }
}

function eraseWalls({ segmentCount, segments }: WallList, { radius }: WallConfig, path: Segment): void {
  let keptCount = 0;
  for (let index = 0; index < segmentCount[0]; index++) {
    const [midX, midY] = sliceSegment(readSegment(segments, index), 0.5, 0.5);
    if (distanceToSegment(path, midX, midY) > ERASER_RADIUS * radius) {
      segments.copyWithin(4 * keptCount, 4 * index, 4 * index + 4);
      keptCount++;
    }
  }
  segmentCount[0] = keptCount;
}

function applyStrokes(
  list: WallList,
  config: WallConfig,
  input: readonly InputEvent[],
  range: InputRange,
): void {
  forEachStrokeSegment(list.pen, input, range, MIN_STROKE_LENGTH * config.radius, (tool, path) => {
    if (tool === "wall") addWall(list, config, path);
    else eraseWalls(list, config, path);
  });
}

/**
 * Returns the walls to render, for `Appearance.walls`. Strokes in `pending`, which no step has reached yet,
 * are applied to a copy, so that they show at once, even while the world is paused.
 */
export function previewWalls(
  list: WallList,
  config: WallConfig,
  input: readonly InputEvent[],
  pending: InputRange,
): WallLines {
  let shown = list;
  if (pending.inputTo > pending.inputFrom) {
    shown = {
      pen: list.pen.slice(),
      segmentCount: list.segmentCount.slice(),
      segments: list.segments.slice(),
    };
    applyStrokes(shown, config, input, pending);
  }
  const count = shown.segmentCount[0];
  return {
    lines: shown.segments.subarray(0, 4 * count),
    radius: config.radius,
    full: count === MAX_SEGMENTS,
  };
}

/** The walls of one world. */
export class Walls {
  /** The arguments for a kernel that extends `WallSampler`. */
  readonly samplerArgs: WallSampler;
  readonly #arrays: WallArrays;
  readonly #config: WallConfig;
  /** The segments that the SDF was built from. A dirty flag would not do, since a rewind can replace the list. */
  #sdfSegments: Float32Array | undefined;

  constructor(arrays: WallArrays, config: WallConfig) {
    const { columns, rows } = countSdfNodes(config);
    this.samplerArgs = {
      sdf: arrays.sdf,
      sdfColumns: columns,
      sdfRows: rows,
      sdfInverseCellSize: 1 / config.cellSize,
    };
    this.#arrays = arrays;
    this.#config = config;
  }

  get isEmpty(): boolean {
    return this.#arrays.segmentCount[0] === 0;
  }

  /** Adds the walls that a scene starts with. */
  add(walls: readonly Segment[]): void {
    for (const wall of walls) addWall(this.#arrays, this.#config, wall);
  }

  /**
   * Applies the strokes in a step's range of input, and rebuilds the SDF if the walls have changed.
   *
   * @param rebuildDependants Rebuilds whatever the scene derives from the SDF.
   */
  *update(input: readonly InputEvent[], range: InputRange, rebuildDependants?: () => Work): Work {
    const { segmentCount, segments } = this.#arrays;
    if (input.length > 0) applyStrokes(this.#arrays, this.#config, input, range);
    if (this.#isSdfCurrent()) return;
    // It is set last, since this work may be abandoned.
    this.#sdfSegments = undefined;
    yield* this.#buildSdf();
    if (rebuildDependants) yield* rebuildDependants();
    this.#sdfSegments = segments.slice(0, 4 * segmentCount[0]);
  }

  #isSdfCurrent(): boolean {
    const { segmentCount, segments } = this.#arrays;
    const built = this.#sdfSegments;
    if (built?.length !== 4 * segmentCount[0]) return false;
    for (let i = 0; i < built.length; i++) {
      if (built[i] !== segments[i]) return false;
    }
    return true;
  }

  *#buildSdf(): Work {
    const { segmentCount, segments, sdf } = this.#arrays;
    const { radius, cellSize, maxDistance } = this.#config;
    const { sdfColumns, sdfRows } = this.samplerArgs;

    /** Returns the first and last node, along one axis, that a segment from `a` to `b` can affect. */
    const findNodeRange = (a: number, b: number, nodeCount: number): [first: number, last: number] => [
      Math.max(Math.ceil((Math.min(a, b) - radius - maxDistance) / cellSize), 0),
      Math.min((Math.max(a, b) + radius + maxDistance) / cellSize, nodeCount - 1),
    ];

    sdf.fill(maxDistance);
    for (let index = 0; index < segmentCount[0]; index++) {
      yield;
      const segment = readSegment(segments, index);
      const [x0, y0, x1, y1] = segment;
      const [firstColumn, lastColumn] = findNodeRange(x0, x1, sdfColumns);
      const [firstRow, lastRow] = findNodeRange(y0, y1, sdfRows);
      for (let row = firstRow; row <= lastRow; row++) {
        for (let column = firstColumn; column <= lastColumn; column++) {
          const node = row * sdfColumns + column;
          const distance = distanceToSegment(segment, column * cellSize, row * cellSize) - radius;
          sdf[node] = Math.min(sdf[node], distance);
        }
      }
    }
  }
}
