import { Column, choose, clamp, eachBody, Pass, Real, splat } from "../runtime";

/** Limits along each axis, in m/s and metres, which keep the state finite after a step of any length. */
const MAX_CLOTH_SPEED: f32 = 200;
const MAX_CLOTH_COORDINATE: f32 = 100;
/** In m/s. Points on the floor creep towards the viewer, or a strand that fell straight down would stand on its end. */
const FLOOR_CREEP_SPEED: f32 = 0.05;

function clampMagnitude(value: Real, limit: f32): Real {
  return clamp(value, splat(-limit), splat(limit));
}

/** Ends a substep: moves the cloth's points, and collides them with the floor at y = 0. It is a barrier so that each thread keeps the points that it solved. */
@kernel(eachBody)
@barrier(8192)
export class IntegrateCloth extends Pass {
  x: Column;
  y: Column;
  z: Column;
  vx: Column;
  vy: Column;
  vz: Column;
  dt: Real;
  /** The fraction of its velocity that a point on the floor keeps in this substep. */
  floorRetention: Real;

  each(): void {
    const zero = splat(0);
    const y = this.y + this.vy * this.dt;
    const retention = choose(y > zero, splat(1), this.floorRetention);
    this.vx = clampMagnitude(this.vx * retention, MAX_CLOTH_SPEED);
    this.vy = clampMagnitude(choose(y > zero, this.vy, zero), MAX_CLOTH_SPEED);
    this.vz = clampMagnitude(
      this.vz * retention + (splat(1) - retention) * splat(FLOOR_CREEP_SPEED),
      MAX_CLOTH_SPEED,
    );
    this.x = clampMagnitude(this.x + this.vx * this.dt, MAX_CLOTH_COORDINATE);
    this.y = clamp(y, zero, splat(MAX_CLOTH_COORDINATE));
    this.z = clampMagnitude(this.z + this.vz * this.dt, MAX_CLOTH_COORDINATE);
  }
}
