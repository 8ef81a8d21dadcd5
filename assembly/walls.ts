// The distance to the nearest wall and the way out of it, read from a field that the host makes.
import { clamp, fieldAt, floor, lerp, Pass, Real, Reals, splat, sqrt, toBits } from "./runtime";

/** What `findWall` found. The distance is negative inside a wall. */
export let wallDistance: Real;
export let wallNormalX: Real;
export let wallNormalY: Real;

export abstract class NearWalls extends Pass {
  distances: Reals;
  nodesAcross: i32;
  nodesUp: i32;
  nodesPerUnit: Real;

  findWall(x: Real, y: Real): void {
    const across = clamp(x * this.nodesPerUnit, splat(0), splat(<f32>(this.nodesAcross - 2)));
    const up = clamp(y * this.nodesPerUnit, splat(0), splat(<f32>(this.nodesUp - 2)));
    const node = toBits(floor(up) * splat(<f32>this.nodesAcross) + floor(across));
    const above = this.distances.from(this.nodesAcross);
    const lowLeft = fieldAt(this.distances, node, 0);
    const lowRight = fieldAt(this.distances, node, 1);
    const highLeft = fieldAt(above, node, 0);
    const highRight = fieldAt(above, node, 1);
    const low = lerp(lowLeft, lowRight, across - floor(across));
    const high = lerp(highLeft, highRight, across - floor(across));
    const slopeX = lerp(lowRight - lowLeft, highRight - highLeft, up - floor(up));
    const slopeY = high - low;
    const inverse = splat(1) / sqrt(slopeX * slopeX + slopeY * slopeY + splat(1e-12));
    wallDistance = lerp(low, high, up - floor(up));
    wallNormalX = slopeX * inverse;
    wallNormalY = slopeY * inverse;
  }
}
