// The cloth's pointer tools: grab, blow and cut.
import { expm1 } from "../../maths/index.ts";
import type { ApplyAirDrag } from "../../runtime/index.ts";
import { findEventIndex, type InputEvent } from "../../world/index.ts";
import { distanceToSegment } from "../shared/segments.ts";
import { forEachStrokeSegment, type InputRange } from "../shared/strokes.ts";
import type { ClothArrays } from "./arrays.ts";
import type { Weave } from "./weave.ts";

/** The grab tool takes the points within this many metres, or within this many link lengths if that is further. */
const GRAB_RADIUS = 0.25;
const GRAB_RADIUS_IN_LINKS = 0.75;
/** In 1/s. Pointer events arrive in jumps, so grabbed points ease towards the pointer at this rate. */
const GRAB_FOLLOW_RATE = 25;
/** In metres. It is also the shortest pointer move that cuts. */
const BLADE_RADIUS = 0.02;
const NO_INPUT: InputEvent = [0, "none", 0, 0, 0, 0];

/** The fields of the `grab` array. */
enum Grab {
  /** 1 while the tool is held, and otherwise 0. */
  IsActive,
  /** The smoothed position of the pointer. */
  X,
  Y,
}

/** The arguments through which the grab and blow tools act. */
type PointerArgs = Pick<ApplyAirDrag, "pointerX" | "pointerY" | "pointerVx" | "pointerVy" | "blowing">;

function grabPoints(arrays: ClothArrays, centreX: number, centreY: number, radius: number): void {
  const { x, y, inverseMass, grabbed, grab } = arrays;
  for (let i = 0; i < x.length; i++) {
    const dx = x[i] - centreX;
    const dy = y[i] - centreY;
    if (inverseMass[i] && dx * dx + dy * dy < radius * radius) {
      inverseMass[i] = 0;
      grabbed[i] = 1;
    }
  }
  grab[Grab.IsActive] = 1;
  grab[Grab.X] = centreX;
  grab[Grab.Y] = centreY;
}

function releasePoints({ inverseMass, grabbed, grab }: ClothArrays): void {
  for (let i = 0; i < grabbed.length; i++) inverseMass[i] += grabbed[i];
  grabbed.fill(0);
  grab.fill(0);
}

/** Applies the grab or blow tool that is held at `inputTime` for the next `dt` seconds, by filling in `args`. */
export function applyPointer(
  arrays: ClothArrays,
  weave: Weave,
  args: PointerArgs,
  input: readonly InputEvent[],
  inputTime: number,
  dt: number,
): void {
  const { grab } = arrays;
  // With no input, the pointer has no effect unless a tool has yet to be released.
  if (input.length === 0 && !grab[Grab.IsActive] && !args.blowing) return;

  const [, tool, x, y, vx, vy] = input[findEventIndex(input, inputTime)] ?? NO_INPUT;
  args.pointerX = x;
  args.pointerY = y;
  args.blowing = Number(tool === "blow");
  if (tool !== "grab") {
    if (grab[Grab.IsActive]) releasePoints(arrays);
    args.pointerVx = vx;
    args.pointerVy = vy;
    return;
  }

  if (!grab[Grab.IsActive])
    grabPoints(arrays, x, y, Math.max(GRAB_RADIUS, GRAB_RADIUS_IN_LINKS * weave.verticalRestLength));
  const speedPerMetre = -expm1(-GRAB_FOLLOW_RATE * dt) / dt;
  args.pointerVx = speedPerMetre * (x - grab[Grab.X]);
  args.pointerVy = speedPerMetre * (y - grab[Grab.Y]);
  grab[Grab.X] += args.pointerVx * dt;
  grab[Grab.Y] += args.pointerVy * dt;
}

/** Removes the links that the cut tool crosses in a range of input, as seen from the front. */
export function cutLinks(
  arrays: ClothArrays,
  { rows }: Weave,
  input: readonly InputEvent[],
  range: InputRange,
): void {
  const { x, y, linkedDown, linkedRight, pen } = arrays;
  forEachStrokeSegment(pen, input, range, BLADE_RADIUS, (_tool, blade) => {
    const [x0, y0, x1, y1] = blade;
    const isLeftOfBlade = (i: number): boolean => (x1 - x0) * (y[i] - y0) > (y1 - y0) * (x[i] - x0);

    function crossesBlade(first: number, second: number): boolean {
      if (isLeftOfBlade(first) === isLeftOfBlade(second)) return false;
      // The link crosses the blade's infinite line, so check that it is also near the blade itself.
      const midX = (x[first] + x[second]) / 2;
      const midY = (y[first] + y[second]) / 2;
      const halfExtent = (Math.abs(x[second] - x[first]) + Math.abs(y[second] - y[first])) / 2;
      return distanceToSegment(blade, midX, midY) < BLADE_RADIUS + halfExtent;
    }

    for (let i = 0; i < x.length; i++) {
      if (linkedDown[i] && crossesBlade(i, i + 1)) linkedDown[i] = 0;
      if (linkedRight[i] && crossesBlade(i, i + rows)) linkedRight[i] = 0;
    }
  });
}
