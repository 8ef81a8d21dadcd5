import { Motion } from "../integrators";
import {
  abs,
  approxCos,
  approxSin,
  bodyIndex,
  Column,
  countFrom,
  eachBody,
  floor,
  hashRandom,
  pmax,
  Real,
  splat,
  toReal,
} from "../runtime";

/** Spawns a range of bodies. Each is advanced from its own spawn time to the step's end, so long steps cause no clumps. */
@kernel(eachBody)
export class Emit extends Motion {
  previousX: Column;
  previousY: Column;
  /** Seeds the random launch velocities. */
  salt: i32;
  /** The index of the last body to spawn. */
  newest: Real;
  /** That body's age at the end of the step, in seconds. */
  newestAge: Real;
  /** The seconds between consecutive spawns. */
  spacing: Real;
  gravity: Real;
  drag: Real;
  speed: Real;
  spread: Real;
  /** The phase of the nozzles' sway at the end of the step, in turns. */
  sway: Real;
  /** In turns per second. */
  swayRate: Real;

  each(): void {
    const salt = this.salt;
    const age = this.newestAge + (this.newest - toReal(countFrom(bodyIndex()))) * this.spacing;

    // Seven nozzles, numbered -3 to 3, fan out and sway. The outer ones launch more slowly. Angles are in turns.
    const nozzle = floor(hashRandom(salt, 0) * splat(7)) - splat(3);
    const nozzleAngle = nozzle * (splat(0.015) + splat(0.005) * approxSin(this.sway - age * this.swayRate));
    const angle = this.spread * (nozzleAngle + (hashRandom(salt, 1) - hashRandom(salt, 2)) * splat(0.004));
    const speedLoss = abs(nozzle) * splat(0.06) + hashRandom(salt, 3) * splat(0.05);
    const speed = this.speed * (splat(1) - this.spread * speedLoss);
    const launchVx = speed * approxSin(angle);
    const launchVy = speed * approxCos(angle);

    // This is the closed form for flight with drag. A Padé approximant replaces exp(-z): it is accurate to
    // fourth order, and stays bounded at any age.
    const z = this.drag * age;
    const pade = splat(0.5) + z * splat(1.0 / 12);
    // The velocity and the displacement that are gained per unit of initial acceleration.
    const vFromA = age / (splat(1) + z * pade);
    const xFromA = vFromA * age * pade;
    const ax = splat(0) - this.drag * launchVx;
    const ay = -this.gravity - this.drag * launchVy;
    const x = launchVx * age + ax * xFromA;
    const y = pmax(launchVy * age + ay * xFromA, splat(0));
    const vx = launchVx + ax * vFromA;
    const vy = launchVy + ay * vFromA;
    this.storeState(x, y, vx, vy);

    // Interpolating from the position before the respawn would draw a streak across the scene.
    this.previousX = x - vx * this.dt;
    this.previousY = pmax(y - vy * this.dt, splat(0));
  }
}
