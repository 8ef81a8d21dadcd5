import { Column, choose, clamp, eachBody, pmax, pmin, Real, splat } from "../runtime";
import { WallSampler, wallDistance, wallNormalX, wallNormalY } from "../walls";

/** In m/s along each axis. Faster water could tunnel through a wall in one substep. */
const MAX_WATER_SPEED: f32 = 40;

/** Pushes particles out of the drawn walls, and keeps them inside the tank. */
@kernel(eachBody)
@barrier(8192)
export class ConfineParticles extends WallSampler {
  x: Column;
  y: Column;
  vx: Column;
  vy: Column;
  hasWalls: bool;
  /** Particles stay in the box from (minPosition, minPosition) to (maxX, maxY), in metres. */
  minPosition: Real;
  maxX: Real;
  maxY: Real;

  each(): void {
    const zero = splat(0);
    let x = this.x;
    let y = this.y;
    let vx = clamp(this.vx, splat(-MAX_WATER_SPEED), splat(MAX_WATER_SPEED));
    let vy = clamp(this.vy, splat(-MAX_WATER_SPEED), splat(MAX_WATER_SPEED));
    if (this.hasWalls) {
      this.sampleSdf(x, y);
      const penetration = pmax(zero, zero - wallDistance);
      const velocityIntoWall = choose(
        penetration > zero,
        pmin(zero, vx * wallNormalX + vy * wallNormalY),
        zero,
      );
      x += penetration * wallNormalX;
      y += penetration * wallNormalY;
      vx -= velocityIntoWall * wallNormalX;
      vy -= velocityIntoWall * wallNormalY;
    }
    this.x = clamp(x, this.minPosition, this.maxX);
    // Particles are reflected off the lid. Clamping would collapse a jet that runs up a side onto one point,
    // and particles at the same point never separate.
    this.y = pmax(pmin(y, this.maxY + this.maxY - y), this.minPosition);
    this.vx = vx;
    // The grid already stops water at the floor and the sides. It treats the lid as open, or water would stick to it.
    this.vy = choose(y > this.maxY, pmin(vy, zero), vy);
  }
}
