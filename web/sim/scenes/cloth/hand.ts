// The cloth's own tools.
import { expm1 } from "../../maths/index.ts";
import type { BlowOnCloth } from "../../runtime/index.ts";
import { findEventIndex, type InputEvent, type StepSlice } from "../../world/index.ts";
import { distanceTo, eachStroke } from "../shared/strokes.ts";
import type { ClothArrays } from "./weave.ts";

/** In metres: how far from the pointer the hand takes hold, and how wide the blade is. */
const GRASP = 0.25;
const BLADE = 0.02;
/** Per second. The hand eases after the pointer, whose reports come in jumps. */
const CHASE = 25;

enum Hand {
  Closed,
  X,
  Y,
}

type Air = Pick<BlowOnCloth, "handX" | "handY" | "handVx" | "handVy" | "blowing">;

/** Takes hold of the free points that are in reach. */
function grasp({ x, y, free, held }: ClothArrays, atX: number, atY: number, reach: number): void {
  for (let i = 0; i < x.length; i++) {
    const [dx, dy] = [x[i] - atX, y[i] - atY];
    if (free[i] && dx * dx + dy * dy < reach * reach) [free[i], held[i]] = [0, 1];
  }
}

function letGo({ free, held }: ClothArrays): void {
  for (let i = 0; i < held.length; i++) free[i] += held[i];
  held.fill(0);
}

/** Follows the pointer for `dt` from an input time, and tells the air kernel what the hand does. */
export function moveHand(
  arrays: ClothArrays,
  air: Air,
  input: readonly InputEvent[],
  { time, dt, spacing }: { time: number; dt: number; spacing: number },
): void {
  const { hand } = arrays;
  const [, tool, x, y, vx, vy] = input[findEventIndex(input, time)] ?? [0, "none", 0, 0, 0, 0];
  if (tool === "grab" && !hand[Hand.Closed]) {
    grasp(arrays, x, y, Math.max(GRASP, 0.75 * spacing));
    hand.set([1, x, y]);
  } else if (tool !== "grab" && hand[Hand.Closed]) {
    letGo(arrays);
    hand.fill(0);
  }
  Object.assign(air, { handX: x, handY: y, handVx: vx, handVy: vy, blowing: Number(tool === "blow") });
  if (tool !== "grab") return;
  const chased = -expm1(-CHASE * dt) / dt;
  air.handVx = chased * (x - hand[Hand.X]);
  air.handVy = chased * (y - hand[Hand.Y]);
  hand[Hand.X] += air.handVx * dt;
  hand[Hand.Y] += air.handVy * dt;
}

/** Cuts the links that the blade crosses in a step. */
export function cut(arrays: ClothArrays, rows: number, input: readonly InputEvent[], span: StepSlice): void {
  const { x, y, down, across, pen } = arrays;
  eachStroke(pen, input, span, BLADE, (_tool, line) => {
    const [x0, y0, x1, y1] = line;
    const side = (i: number): boolean => (x1 - x0) * (y[i] - y0) > (y1 - y0) * (x[i] - x0);
    const crosses = (a: number, b: number): boolean =>
      side(a) !== side(b) &&
      distanceTo(line, (x[a] + x[b]) / 2, (y[a] + y[b]) / 2) <
        BLADE + (Math.abs(x[b] - x[a]) + Math.abs(y[b] - y[a])) / 2;
    for (let i = 0; i < x.length; i++) {
      if (down[i] && crosses(i, i + 1)) down[i] = 0;
      if (across[i] && crosses(i, i + rows)) across[i] = 0;
    }
  });
}
