// Follows the transform and the current path of a 2D context, in the canvas's own pixels.
import { getOrCreate } from "../../../util/objects.ts";
import { afterCalls, afterSetting } from "./patch.ts";

export type Context = CanvasRenderingContext2D;
type PathOwner = Context | Path2D;
/** The six numbers of `setTransform`. */
type Matrix = readonly number[];

/** One subpath. For a polygon, x and y are the mean of its points. */
interface Outline {
  shape: string;
  points: number;
  x: number;
  y: number;
  readonly firstX: number;
  readonly firstY: number;
  width: number;
  height: number;
  angle: number;
  /** The angles at which an arc begins and ends, and an ellipse's rotation. */
  readonly arc?: readonly number[];
}

interface PathState {
  /** It is read again only after it may have changed. */
  matrix?: Matrix;
  outlines: Outline[];
  /** Whether the next point continues the last outline. */
  isOpen: boolean;
}

/** A path that is never restarted would otherwise grow without end. */
const MAX_OUTLINES = 5000;
/** A smaller polygon has no angle that could be seen. In pixels. */
const MIN_TURNING_SIZE = 2;
const IDENTITY = [1, 0, 0, 1, 0, 0];
const states = new WeakMap<object, PathState>();

/** A context's state is kept by its canvas, because resizing the canvas resets it. */
function getState(owner: PathOwner): PathState {
  return getOrCreate(states, "canvas" in owner ? owner.canvas : owner, () => ({
    outlines: [],
    isOpen: false,
  }));
}

export const getOutlines = (owner: PathOwner): readonly Outline[] => getState(owner).outlines;

function getMatrix(owner: PathOwner): Matrix {
  if (!("canvas" in owner)) return IDENTITY;
  const state = getState(owner);
  if (!state.matrix) {
    const { a, b, c, d, e, f } = owner.getTransform();
    state.matrix = [a, b, c, d, e, f];
  }
  return state.matrix;
}

/** The position, size and angle on the canvas of a box with this centre. */
export function placeBox(owner: PathOwner, x: number, y: number, width: number, height: number): number[] {
  const m = getMatrix(owner);
  const isUpright = m[1] === 0 && m[2] === 0;
  return [
    m[0] * x + m[2] * y + m[4],
    m[1] * x + m[3] * y + m[5],
    Math.abs(width * (isUpright ? m[0] : Math.hypot(m[0], m[1]))),
    Math.abs(height * (isUpright ? m[3] : Math.hypot(m[2], m[3]))),
    isUpright ? 0 : Math.atan2(m[1], m[0]),
  ];
}

/** The same for a rectangle that is given by its corner. Games sometimes pass its numbers as strings. */
export function placeRectangle(owner: PathOwner, [x, y, width, height]: readonly number[]): number[] {
  return placeBox(owner, Number(x) + width / 2, Number(y) + height / 2, width, height);
}

function addOutline(
  owner: PathOwner,
  shape: string,
  [x, y, width, height, angle]: number[],
  arc?: number[],
): void {
  const state = getState(owner);
  if (state.outlines.length < MAX_OUTLINES)
    state.outlines.push({ shape, points: 1, x, y, firstX: x, firstY: y, width, height, angle, arc });
  state.isOpen = shape === "point";
}

function addPoint(owner: PathOwner, x: number, y: number, startsOutline = false): void {
  const { outlines, isOpen } = getState(owner);
  const point = placeBox(owner, x, y, 0, 0);
  const outline = outlines[outlines.length - 1];
  if (startsOutline || !isOpen || !outline) {
    addOutline(owner, "point", point);
    return;
  }
  outline.points++;
  outline.x += (point[0] - outline.x) / outline.points;
  outline.y += (point[1] - outline.y) / outline.points;
  outline.shape = outline.points === 2 ? "line" : "shape";
  // The size and the angle come from the first point, so that both stay right as the polygon turns.
  const dx = outline.firstX - outline.x;
  const dy = outline.firstY - outline.y;
  outline.width = outline.height = 2 * Math.hypot(dx, dy);
  outline.angle = outline.width > MIN_TURNING_SIZE ? Math.atan2(dy, dx) : 0;
}

function watchPath(owner: PathOwner): void {
  afterCalls(owner, "moveTo", (self, [x, y]: number[]) => addPoint(self, x, y, true));
  afterCalls(owner, "lineTo arcTo", (self, [x, y]: number[]) => addPoint(self, x, y));
  afterCalls(owner, "quadraticCurveTo bezierCurveTo", (self, numbers: number[]) => {
    for (let i = 0; i < numbers.length; i += 2) addPoint(self, numbers[i], numbers[i + 1]);
  });
  afterCalls(owner, "rect roundRect", (self, numbers: number[]) =>
    addOutline(self, "rectangle", placeRectangle(self, numbers)),
  );
  afterCalls(owner, "arc", (self, [x, y, radius, from, to]: number[]) =>
    addOutline(self, "circle", placeBox(self, x, y, 2 * radius, 2 * radius), [from, to, 0]),
  );
  afterCalls(owner, "ellipse", (self, [x, y, radiusX, radiusY, rotation, from, to]: number[]) =>
    addOutline(self, "ellipse", placeBox(self, x, y, 2 * radiusX, 2 * radiusY), [from, to, rotation]),
  );
}

export function watchPaths(contexts: readonly Context[]): void {
  watchPath(Path2D.prototype);
  for (const owner of contexts) {
    watchPath(owner);
    afterCalls(
      owner,
      "translate rotate scale transform setTransform resetTransform restore reset",
      (self) => {
        getState(self).matrix = undefined;
      },
    );
    afterCalls(owner, "beginPath reset", (self) =>
      Object.assign(getState(self), { outlines: [], isOpen: false }),
    );
  }
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas])
    afterSetting<object>(prototype, "width height", (canvas) => states.delete(canvas));
}
