// The air's effect on the cloth: drag, a gusty wind, and the blow tool. The z axis points towards the viewer.
import { approxSin, bodyIndex, Column, choose, eachBody, Pass, pmax, Real, Reals, splat } from "../runtime";

/** 1 / radius² of the blow tool, in 1/m². The radius is about 1.3 m. */
const BLOW_FALLOFF: f32 = 0.6;
/** The blow tool's air spreads outwards at this many m/s for each metre from the pointer. */
const BLOW_SPREAD: f32 = 8;
/** The blow tool's air speed along z, in m/s. */
const BLOW_SPEED: f32 = 14;
/** Added to a squared length, so that a point with no surface normal, as in a rope, gets no normal drag instead of NaN. */
const EPSILON: f32 = 1e-20;

/** Drags each point towards the air's velocity, most strongly along the cloth's normal. Grabbed points follow the pointer. */
@kernel(eachBody)
@barrier(4096)
export class ApplyAirDrag extends Pass {
  x: Reals;
  y: Reals;
  z: Reals;
  /** 1 where a point is linked to the one below it, or to the one on its right. Otherwise 0. */
  linkedDown: Reals;
  linkedRight: Reals;
  vx: Column;
  vy: Column;
  vz: Column;
  /** 1 for a point that can move, and 0 for one that is pinned or grabbed. */
  inverseMass: Column;
  /** 1 for a point that the grab tool holds, and otherwise 0. */
  grabbed: Column;
  /** The number of points in a strand. */
  rows: i32;
  /** The fraction of its velocity relative to the air that a point loses in every direction. */
  drag: Real;
  /** The further fraction that it loses along the cloth's normal. */
  normalDrag: Real;
  /** In m/s. */
  windSpeed: Real;
  /** The phase of the gusts, in turns. */
  gustPhase: Real;
  pointerX: Real;
  pointerY: Real;
  /** 1 while the blow tool is held, and otherwise 0. */
  blowing: Real;
  pointerVx: Real;
  pointerVy: Real;

  each(): void {
    const i = bodyIndex();
    const zero = splat(0);
    const x = this.x[i];
    const y = this.y[i];

    // The wind is a steady breeze along x plus two travelling waves. Their coefficients only set how it looks.
    const gust = approxSin(x * splat(0.11) + y * splat(0.05) - this.gustPhase);
    const flutter = approxSin(x * splat(0.37) - y * splat(0.23) - this.gustPhase * splat(3));
    const windX = this.windSpeed * (splat(0.35) + splat(0.45) * gust);
    const windZ = this.windSpeed * (splat(0.5) * gust + splat(0.35) * flutter);

    const dx = x - this.pointerX;
    const dy = y - this.pointerY;
    const blowStrength = this.blowing * pmax(zero, splat(1) - (dx * dx + dy * dy) * splat(BLOW_FALLOFF));

    // This is the air's velocity relative to the point.
    const airX = windX + blowStrength * (this.pointerVx + dx * splat(BLOW_SPREAD)) - this.vx;
    const airY = blowStrength * (this.pointerVy + dy * splat(BLOW_SPREAD)) - this.vy;
    const airZ = windZ + blowStrength * splat(BLOW_SPEED) - this.vz;

    // The normal is the cross product of the two tangents. It is not normalised.
    const downX = this.computeTangent(this.x, this.linkedDown, i, 1);
    const downY = this.computeTangent(this.y, this.linkedDown, i, 1);
    const downZ = this.computeTangent(this.z, this.linkedDown, i, 1);
    const rightX = this.computeTangent(this.x, this.linkedRight, i, this.rows);
    const rightY = this.computeTangent(this.y, this.linkedRight, i, this.rows);
    const rightZ = this.computeTangent(this.z, this.linkedRight, i, this.rows);
    const nx = downY * rightZ - downZ * rightY;
    const ny = downZ * rightX - downX * rightZ;
    const nz = downX * rightY - downY * rightX;
    const alongNormal =
      (this.normalDrag * (nx * airX + ny * airY + nz * airZ)) /
      (nx * nx + ny * ny + nz * nz + splat(EPSILON));

    this.vx =
      this.inverseMass * (this.vx + this.drag * airX + alongNormal * nx) + this.grabbed * this.pointerVx;
    this.vy =
      this.inverseMass * (this.vy + this.drag * airY + alongNormal * ny) + this.grabbed * this.pointerVy;
    this.vz = this.inverseMass * (this.vz + this.drag * airZ + alongNormal * nz);
  }

  /** Returns the central difference along one axis. Where a link is missing, the point stands in for its neighbour. */
  computeTangent(positions: Reals, linked: Reals, i: i32, stride: i32): Real {
    const zero = splat(0);
    const next = choose(linked[i] > zero, positions[i + stride], positions[i]);
    const previous = choose(linked[i - stride] > zero, positions[i - stride], positions[i]);
    return next - previous;
  }
}
