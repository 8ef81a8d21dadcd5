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

/** Launches bodies, each as far along its path as the time since its own birth within the step. */
@kernel(eachBody)
export class Emit extends Motion {
  previousX: Column;
  previousY: Column;
  salt: i32;
  /** The youngest body, its age, and how much older each one before it is. */
  newest: Real;
  newestAge: Real;
  spacing: Real;
  gravity: Real;
  drag: Real;
  speed: Real;
  spread: Real;
  /** The nozzles' sway now, in turns, and its rate. */
  sway: Real;
  swayRate: Real;

  each(): void {
    const salt = this.salt;
    const age = this.newestAge + (this.newest - toReal(countFrom(bodyIndex()))) * this.spacing;

    // Seven nozzles, numbered -3 to 3, fan out and sway. The outer ones are weaker.
    const nozzle = floor(hashRandom(salt, 0) * splat(7)) - splat(3);
    const fan = nozzle * (splat(0.015) + splat(0.005) * approxSin(this.sway - age * this.swayRate));
    const angle = this.spread * (fan + (hashRandom(salt, 1) - hashRandom(salt, 2)) * splat(0.004));
    const weakening = abs(nozzle) * splat(0.06) + hashRandom(salt, 3) * splat(0.05);
    const speed = this.speed * (splat(1) - this.spread * weakening);
    const launchX = speed * approxSin(angle);
    const launchY = speed * approxCos(angle);

    // Flight under drag, with exp(-z) as its Padé approximant: fourth order, and bounded for any age.
    const z = this.drag * age;
    const bend = splat(0.5) + z * splat(1.0 / 12);
    const vFromA = age / (splat(1) + z * bend);
    const xFromA = vFromA * age * bend;
    const ax = splat(0) - this.drag * launchX;
    const ay = -this.gravity - this.drag * launchY;
    const x = launchX * age + ax * xFromA;
    const y = pmax(launchY * age + ay * xFromA, splat(0));
    const vx = launchX + ax * vFromA;
    const vy = launchY + ay * vFromA;
    this.place(x, y, vx, vy);

    // Interpolating from where the body died would draw a streak across the scene.
    this.previousX = x - vx * this.dt;
    this.previousY = pmax(y - vy * this.dt, splat(0));
  }
}
