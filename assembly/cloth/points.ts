// What acts on a cloth's points besides its links: the air, the hand and the floor.
import {
  approxSin,
  bodyIndex,
  Column,
  choose,
  clamp,
  eachBody,
  Pass,
  pmax,
  Real,
  Reals,
  splat,
} from "../runtime";

/** In m/s and m. They keep a step of any length finite. */
const FASTEST_CLOTH: f32 = 200;
const FARTHEST_CLOTH: f32 = 100;

/** Air drags on every point, and much harder through the face of the cloth. Held points go with the hand. */
@kernel(eachBody)
@barrier(4096)
export class BlowOnCloth extends Pass {
  x: Reals;
  y: Reals;
  z: Reals;
  down: Reals;
  across: Reals;
  vx: Column;
  vy: Column;
  vz: Column;
  free: Column;
  held: Column;
  rows: i32;
  /** The shares of its speed against the air that a point loses: in any direction, and then through the face. */
  drag: Real;
  faceDrag: Real;
  wind: Real;
  /** How far the gusts have come, in turns. */
  gusts: Real;
  /** The pointer, how hard it blows, and the velocity of the hand or the puff. */
  handX: Real;
  handY: Real;
  blowing: Real;
  handVx: Real;
  handVy: Real;

  each(): void {
    const i = bodyIndex();
    const zero = splat(0);
    const x = this.x[i];
    const y = this.y[i];
    const swell = approxSin(x * splat(0.11) + y * splat(0.05) - this.gusts);
    const flutter = approxSin(x * splat(0.37) - y * splat(0.23) - this.gusts * splat(3));
    const dx = x - this.handX;
    const dy = y - this.handY;
    const puff = this.blowing * pmax(zero, splat(1) - (dx * dx + dy * dy) * splat(0.6));
    const airX =
      this.wind * (splat(0.35) + splat(0.45) * swell) + puff * (this.handVx + dx * splat(8)) - this.vx;
    const airY = puff * (this.handVy + dy * splat(8)) - this.vy;
    const airZ = this.wind * (splat(0.5) * swell + splat(0.35) * flutter) + puff * splat(14) - this.vz;

    const ax = this.edge(this.x, this.down, i, 1);
    const ay = this.edge(this.y, this.down, i, 1);
    const az = this.edge(this.z, this.down, i, 1);
    const bx = this.edge(this.x, this.across, i, this.rows);
    const by = this.edge(this.y, this.across, i, this.rows);
    const bz = this.edge(this.z, this.across, i, this.rows);
    const nx = ay * bz - az * by;
    const ny = az * bx - ax * bz;
    const nz = ax * by - ay * bx;
    const through =
      (this.faceDrag * (nx * airX + ny * airY + nz * airZ)) / (nx * nx + ny * ny + nz * nz + splat(1e-20));

    this.vx = this.free * (this.vx + this.drag * airX + through * nx) + this.held * this.handVx;
    this.vy = this.free * (this.vy + this.drag * airY + through * ny) + this.held * this.handVy;
    this.vz = this.free * (this.vz + this.drag * airZ + through * nz);
  }

  /** From the point before to the point after, on one axis. A point stands in for a neighbour that it has lost. */
  edge(positions: Reals, joined: Reals, i: i32, apart: i32): Real {
    const zero = splat(0);
    const after = choose(joined[i] > zero, positions[i + apart], positions[i]);
    return after - choose(joined[i - apart] > zero, positions[i - apart], positions[i]);
  }
}

/** In m/s, toward the viewer. Without it a thread that falls dead straight would stand on its end. */
const FLOOR_CREEP: f32 = 0.05;

@kernel(eachBody)
export class MoveCloth extends Pass {
  x: Column;
  y: Column;
  z: Column;
  vx: Column;
  vy: Column;
  vz: Column;
  dt: Real;
  /** The share of its speed that a point keeps as it slides on the floor. */
  sliding: Real;

  each(): void {
    const zero = splat(0);
    const y = this.y + this.vy * this.dt;
    const kept = choose(y > zero, splat(1), this.sliding);
    this.vx = within(this.vx * kept, FASTEST_CLOTH);
    this.vy = within(choose(y > zero, this.vy, zero), FASTEST_CLOTH);
    this.vz = within(this.vz * kept + (splat(1) - kept) * splat(FLOOR_CREEP), FASTEST_CLOTH);
    this.x = within(this.x + this.vx * this.dt, FARTHEST_CLOTH);
    this.y = clamp(y, zero, splat(FARTHEST_CLOTH));
    this.z = within(this.z + this.vz * this.dt, FARTHEST_CLOTH);
  }
}

function within(value: Real, most: f32): Real {
  return clamp(value, splat(-most), splat(most));
}
