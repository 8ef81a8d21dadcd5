// Walls that the pointer draws and erases. A list of short lines is the state; kernels read a field of distances made from it.
import { type Arrays, floats, ints, saved } from "../../runtime/index.ts";
import type { InputEvent, StepSlice, WallLines } from "../../world/index.ts";
import { distanceTo, eachStroke, type Line, PEN } from "./strokes.ts";

const MOST_WALL_LINES = 4096;
/** In wall radii. The eraser takes whole lines, so they are kept short. */
const LONGEST_LINE = 2;
const ERASER = 3;

/** Where walls can be: from the origin to a width and height. The field has a node at every `cell`. */
export interface WallPlan {
  readonly width: number;
  readonly height: number;
  readonly radius: number;
  readonly cell: number;
  /** Distances beyond this are not needed. */
  readonly far: number;
}

/** The field goes on above the highest wall, so that a body above the field finds none. */
export function nodesOf({ width, height, radius, cell, far }: WallPlan): { across: number; up: number } {
  return { across: Math.ceil(width / cell) + 2, up: Math.ceil((height + radius + far) / cell) + 3 };
}

export function wallMemory(plan: WallPlan) {
  const { across, up } = nodesOf(plan);
  return {
    pen: PEN,
    wallCount: saved(ints(1)),
    wallLines: saved(floats(4 * MOST_WALL_LINES)),
    distances: floats(across * up),
  };
}

type WallArrays = Arrays<ReturnType<typeof wallMemory>>;
type WallList = { pen: Float64Array; wallCount: Int32Array; wallLines: Float32Array };
type Stretch = Pick<StepSlice, "inputFrom" | "inputTo">;

const lineAt = (lines: Float32Array, at: number): Line => [
  lines[at],
  lines[at + 1],
  lines[at + 2],
  lines[at + 3],
];

/** The part of a line that is inside the plan, if any is. */
function clipped([x0, y0, x1, y1]: Line, { width, height }: WallPlan): Line | undefined {
  let [from, to] = [0, 1];
  for (const [start, change, end] of [
    [x0, x1 - x0, width],
    [y0, y1 - y0, height],
  ]) {
    if (change === 0 && (start < 0 || start > end)) return undefined;
    if (change === 0) continue;
    from = Math.max(from, Math.min(-start / change, (end - start) / change));
    to = Math.min(to, Math.max(-start / change, (end - start) / change));
  }
  return from <= to ? partOf([x0, y0, x1, y1], from, to) : undefined;
}

function partOf([x0, y0, x1, y1]: Line, from: number, to: number): Line {
  return [x0 + from * (x1 - x0), y0 + from * (y1 - y0), x0 + to * (x1 - x0), y0 + to * (y1 - y0)];
}

function add({ wallCount, wallLines }: WallList, plan: WallPlan, drawn: Line): void {
  const line = clipped(drawn, plan);
  if (!line) return;
  const length = distanceTo(partOf(line, 0, 0), line[2], line[3]);
  const pieces = Math.max(1, Math.ceil(length / (LONGEST_LINE * plan.radius)));
  for (let piece = 0; piece < pieces && wallCount[0] < MOST_WALL_LINES; piece++)
    wallLines.set(partOf(line, piece / pieces, (piece + 1) / pieces), 4 * wallCount[0]++);
}

function erase({ wallCount, wallLines }: WallList, { radius }: WallPlan, path: Line): void {
  let kept = 0;
  for (let at = 0; at < 4 * wallCount[0]; at += 4) {
    const [x, y] = partOf(lineAt(wallLines, at), 0.5, 0.5);
    if (distanceTo(path, x, y) > ERASER * radius) wallLines.copyWithin(4 * kept++, at, at + 4);
  }
  wallCount[0] = kept;
}

function draw(list: WallList, plan: WallPlan, input: readonly InputEvent[], stretch: Stretch): void {
  eachStroke(list.pen, input, stretch, plan.radius / 2, (tool, line) =>
    (tool === "wall" ? add : erase)(list, plan, line),
  );
}

/** For `Look.walls`. */
export function wallsToDraw(
  list: WallList,
  plan: WallPlan,
  input: readonly InputEvent[],
  stretch: Stretch,
): WallLines {
  const { pen, wallCount, wallLines } = list;
  let shown = list;
  if (stretch.inputTo > stretch.inputFrom) {
    shown = { pen: pen.slice(), wallCount: wallCount.slice(), wallLines: wallLines.slice() };
    draw(shown, plan, input, stretch);
  }
  const [count] = shown.wallCount;
  return {
    lines: shown.wallLines.subarray(0, 4 * count),
    radius: plan.radius,
    full: count === MOST_WALL_LINES,
  };
}

/** One world's walls. Its public fields are the arguments of a kernel that extends `NearWalls`. */
export class Walls {
  readonly field;
  readonly #arrays: WallArrays;
  readonly #plan: WallPlan;
  /** The lines that the field was made from. A rewind may bring back any others. */
  #built: Float32Array | undefined;

  constructor(arrays: WallArrays, plan: WallPlan) {
    const { across, up } = nodesOf(plan);
    this.field = {
      distances: arrays.distances,
      nodesAcross: across,
      nodesUp: up,
      nodesPerUnit: 1 / plan.cell,
    };
    this.#arrays = arrays;
    this.#plan = plan;
  }

  get any(): boolean {
    return this.#arrays.wallCount[0] > 0;
  }

  /** Adds the walls that a scene starts with. */
  build(lines: readonly Line[]): void {
    for (const line of lines) add(this.#arrays, this.#plan, line);
  }

  /** Follows the pointer through a step. True if the field has changed. */
  follow(input: readonly InputEvent[], span: StepSlice): boolean {
    if (input.length > 0) draw(this.#arrays, this.#plan, input, span);
    const { wallCount, wallLines } = this.#arrays;
    const built = this.#built;
    let same = built?.length === 4 * wallCount[0];
    for (let at = 0; built && same && at < built.length; at++) same = built[at] === wallLines[at];
    if (!same) this.#makeField();
    return !same;
  }

  #makeField(): void {
    const { wallCount, wallLines, distances } = this.#arrays;
    const { radius, cell, far } = this.#plan;
    const { nodesAcross, nodesUp } = this.field;
    const nodes = (a: number, b: number, count: number): number[] => [
      Math.max(Math.ceil((Math.min(a, b) - radius - far) / cell), 0),
      Math.min((Math.max(a, b) + radius + far) / cell, count - 1),
    ];
    this.#built = wallLines.slice(0, 4 * wallCount[0]);
    distances.fill(far);
    for (let at = 0; at < this.#built.length; at += 4) {
      const line = lineAt(wallLines, at);
      const [left, right] = nodes(line[0], line[2], nodesAcross);
      const [bottom, top] = nodes(line[1], line[3], nodesUp);
      for (let j = bottom; j <= top; j++) {
        for (let i = left, node = j * nodesAcross + i; i <= right; i++, node++)
          distances[node] = Math.min(distances[node], distanceTo(line, i * cell, j * cell) - radius);
      }
    }
  }
}
