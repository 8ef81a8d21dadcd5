// Geometry of line segments, which make up walls and pointer strokes.

export type Segment = readonly [x0: number, y0: number, x1: number, y1: number];

/** Returns the distance from a point to the nearest point of a segment. */
export function distanceToSegment(segment: Segment, x: number, y: number): number {
  const dx = segment[2] - segment[0];
  const dy = segment[3] - segment[1];
  const offsetX = x - segment[0];
  const offsetY = y - segment[1];
  // A segment of zero length gives 0 / 0, and its nearest point is its start.
  const projection = (offsetX * dx + offsetY * dy) / (dx * dx + dy * dy) || 0;
  const t = Math.min(Math.max(projection, 0), 1);
  const gapX = offsetX - t * dx;
  const gapY = offsetY - t * dy;
  return Math.sqrt(gapX * gapX + gapY * gapY);
}

export function measureSegment([x0, y0, x1, y1]: Segment): number {
  const dx = x1 - x0;
  const dy = y1 - y0;
  return Math.sqrt(dx * dx + dy * dy);
}

/** Returns the piece of a segment between two parameters, where 0 is its start and 1 is its end. */
export function sliceSegment([x0, y0, x1, y1]: Segment, from: number, to: number): Segment {
  return [x0 + from * (x1 - x0), y0 + from * (y1 - y0), x0 + to * (x1 - x0), y0 + to * (y1 - y0)];
}

/** Clips a segment to the rectangle from (0, 0) to (width, height), by Liang-Barsky. Returns undefined if it lies outside. */
export function clipSegment(segment: Segment, width: number, height: number): Segment | undefined {
  const [x0, y0, x1, y1] = segment;
  const axes = [
    { start: x0, delta: x1 - x0, limit: width },
    { start: y0, delta: y1 - y0, limit: height },
  ];
  let enter = 0;
  let exit = 1;
  for (const { start, delta, limit } of axes) {
    if (delta === 0) {
      if (start < 0 || start > limit) return undefined;
      continue;
    }
    const atZero = -start / delta;
    const atLimit = (limit - start) / delta;
    enter = Math.max(enter, Math.min(atZero, atLimit));
    exit = Math.min(exit, Math.max(atZero, atLimit));
  }
  return enter <= exit ? sliceSegment(segment, enter, exit) : undefined;
}
