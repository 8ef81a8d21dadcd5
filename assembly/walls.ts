// Samples the walls' signed distance field (SDF), which the host builds in web/sim/scenes/shared/walls.ts.
import { clamp, fieldAt, floor, lerp, Pass, Real, Reals, splat, sqrt, toInteger } from "./runtime";

/** Added to a squared length, so that a zero gradient normalises to zero instead of NaN. */
const EPSILON: f32 = 1e-12;

// `sampleSdf` returns its results in these variables, because a kernel cannot allocate an object.
/** The distance to the nearest wall's surface, in metres. It is negative inside a wall. */
export let wallDistance: Real;
/** The unit normal, which points away from that wall. */
export let wallNormalX: Real;
export let wallNormalY: Real;

/** Extend this to collide bodies with the walls. */
export abstract class WallSampler extends Pass {
  /** The signed distance at each grid node, row by row, starting at the world's origin. */
  sdf: Reals;
  sdfColumns: i32;
  sdfRows: i32;
  sdfInverseCellSize: Real;

  /** Interpolates the distance bilinearly, and normalises its gradient to get the normal. */
  sampleSdf(x: Real, y: Real): void {
    const gridX = clamp(x * this.sdfInverseCellSize, splat(0), splat(<f32>(this.sdfColumns - 2)));
    const gridY = clamp(y * this.sdfInverseCellSize, splat(0), splat(<f32>(this.sdfRows - 2)));
    const node = toInteger(floor(gridY) * splat(<f32>this.sdfColumns) + floor(gridX));
    const rowAbove = this.sdf.from(this.sdfColumns);
    const bottomLeft = fieldAt(this.sdf, node, 0);
    const bottomRight = fieldAt(this.sdf, node, 1);
    const topLeft = fieldAt(rowAbove, node, 0);
    const topRight = fieldAt(rowAbove, node, 1);
    const bottom = lerp(bottomLeft, bottomRight, gridX - floor(gridX));
    const top = lerp(topLeft, topRight, gridX - floor(gridX));
    const gradientX = lerp(bottomRight - bottomLeft, topRight - topLeft, gridY - floor(gridY));
    const gradientY = top - bottom;
    const inverseLength = splat(1) / sqrt(gradientX * gradientX + gradientY * gradientY + splat(EPSILON));
    wallDistance = lerp(bottom, top, gridY - floor(gridY));
    wallNormalX = gradientX * inverseLength;
    wallNormalY = gradientY * inverseLength;
  }
}
