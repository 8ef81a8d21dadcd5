// Links that hold a cloth's points at their distances. The points lie thread by thread, from the top.
// A pass takes every second link of one direction. Those share no point, so any order gives the same bits.
//
// Position-based dynamics moves the points. This changes their velocities by as much, over dt, which is
// the same method, and keeps corrections that are too small to show in a 32-bit position.
//
// A substep starts from the pulls of the one before, so one visit to each link is enough: at rest they are exact.
import {
  choose,
  firsts,
  Pass,
  pmax,
  Real,
  Reals,
  seconds,
  setPairs,
  splat,
  sqrt,
  unzipFirst,
  unzipSecond,
  WIDTH,
  zipHigh,
  zipLow,
} from "../runtime";

// What `solve` found: the change in the first point's velocity if it is free, and whether the link holds.
let tugX: Real;
let tugY: Real;
let tugZ: Real;
let stillJoined: Real;

abstract class Links extends Pass {
  x: Reals;
  y: Reals;
  z: Reals;
  vx: Reals;
  vy: Reals;
  vz: Reals;
  /** 1 for a point that can move, and for one that has this link. Otherwise 0. */
  free: Reals;
  joined: Reals;
  /** Each link's last pull on its first point, as a change of velocity. */
  pullX: Reals;
  pullY: Reals;
  pullZ: Reals;
  /** How much of that `LoadCloth` has applied again. */
  carried: Real;
  /** 0 or 1. */
  parity: i32;
  tears: bool;
  dt: Real;
  length: Real;
  /** The share of its error that a link undoes in one visit, over dt. */
  stiffnessRate: Real;
  /** XPBD's compliance × mass / dt². With 0, this is plain position-based dynamics. */
  softness: Real;
  /** A link that pulls more than this tears. */
  strongest: Real;

  /** Its ends will be (x, y, z) apart, and `free` of them can move. */
  solve(link: i32, x: Real, y: Real, z: Real, free: Real, joined: Real): void {
    const zero = splat(0);
    const oldX = this.carried * this.pullX[link];
    const oldY = this.carried * this.pullY[link];
    const oldZ = this.carried * this.pullZ[link];
    // How far apart they would be without this link.
    const reach = free * this.dt;
    const dx = x + oldX * reach;
    const dy = y + oldY * reach;
    const dz = z + oldZ * reach;
    const distance = sqrt(dx * dx + dy * dy + dz * dz + splat(1e-12));
    const wanted = (distance - this.length) * this.stiffnessRate * joined;
    const along = wanted / ((pmax(free, splat(1)) + this.softness) * distance);
    this.pullX[link] = along * dx;
    this.pullY[link] = along * dy;
    this.pullZ[link] = along * dz;
    tugX = along * dx - oldX;
    tugY = along * dy - oldY;
    tugZ = along * dz - oldZ;
    stillJoined = choose(along * distance > this.strongest, zero, joined);
  }
}

/** Begins a substep with gravity, and with the links' last pulls. Its range counts pairs of points. */
@kernel
@barrier(4096)
export class LoadCloth extends Pass {
  vx: Reals;
  vy: Reals;
  vz: Reals;
  free: Reals;
  /** For each axis, `span` apart: the pulls of the even links down, of the odd ones, and of those across. */
  even: Reals;
  odd: Reals;
  sideways: Reals;
  span: i32;
  rows: i32;
  carried: Real;
  /** gravity × dt */
  fall: Real;

  run(from: i32, to: i32): void {
    for (let pair = from; pair < to; pair += WIDTH) {
      this.load(this.vx, pair, 0, splat(0));
      this.load(this.vy, pair, this.span, this.fall);
      this.load(this.vz, pair, 2 * this.span, splat(0));
    }
  }

  load(velocities: Reals, pair: i32, axis: i32, fall: Real): void {
    const between = this.even[axis + pair];
    const first = between - this.odd[axis + pair - 1];
    const second = this.odd[axis + pair] - between;
    this.add(velocities, 2 * pair, axis, zipLow(first, second), fall);
    this.add(velocities, 2 * pair + WIDTH, axis, zipHigh(first, second), fall);
  }

  add(velocities: Reals, a: i32, axis: i32, down: Real, fall: Real): void {
    const across = this.sideways[axis + a] - this.sideways[axis + a - this.rows];
    velocities[a] += this.free[a] * (this.carried * (down + across) - fall);
  }
}

/** The links within threads. Its range counts pairs of points, which start at point `parity`. */
@kernel
@barrier(4096)
export class PullDown extends Links {
  run(from: i32, to: i32): void {
    const joined = this.joined.from(this.parity);
    for (let pair = from; pair < to; pair += WIDTH) {
      const a = 2 * pair + this.parity;
      const b = a + WIDTH;
      const dx = this.apart(this.x, this.vx, a, b);
      const dy = this.apart(this.y, this.vy, a, b);
      const dz = this.apart(this.z, this.vz, a, b);
      const low = this.free[a];
      const high = this.free[b];
      this.solve(pair, dx, dy, dz, unzipFirst(low, high) + unzipSecond(low, high), firsts(joined, pair));
      this.tug(this.vx, a, low, high, tugX);
      this.tug(this.vy, a, low, high, tugY);
      this.tug(this.vz, a, low, high, tugZ);
      if (this.tears) setPairs(joined, pair, stillJoined, seconds(joined, pair));
    }
  }

  /** How far apart each pair will be on one axis after this substep. */
  apart(positions: Reals, velocities: Reals, a: i32, b: i32): Real {
    const low = positions[a] + velocities[a] * this.dt;
    const high = positions[b] + velocities[b] * this.dt;
    return unzipSecond(low, high) - unzipFirst(low, high);
  }

  tug(velocities: Reals, a: i32, lowFree: Real, highFree: Real, tug: Real): void {
    velocities[a] += lowFree * zipLow(tug, splat(0) - tug);
    velocities[a + WIDTH] += highFree * zipHigh(tug, splat(0) - tug);
  }
}

/** The links between threads. Its range counts pairs of threads, which start at thread `parity`. */
@kernel
@barrier(16)
export class PullAcross extends Links {
  rows: i32;
  /** The count of points, rounded up to whole vectors. */
  padded: i32;

  run(from: i32, to: i32): void {
    for (let pair = from; pair < to; pair++) {
      const top = (2 * pair + this.parity) * this.rows;
      for (let a = top; a < min(top + this.rows, this.padded - this.rows); a += WIDTH) {
        const b = a + this.rows;
        const left = this.free[a];
        const right = this.free[b];
        const dx = this.apart(this.x, this.vx, a, b);
        const dy = this.apart(this.y, this.vy, a, b);
        const dz = this.apart(this.z, this.vz, a, b);
        this.solve(a, dx, dy, dz, left + right, this.joined[a]);
        this.tug(this.vx, a, b, left * tugX, right * tugX);
        this.tug(this.vy, a, b, left * tugY, right * tugY);
        this.tug(this.vz, a, b, left * tugZ, right * tugZ);
        if (this.tears) this.joined[a] = stillJoined;
      }
    }
  }

  apart(positions: Reals, velocities: Reals, a: i32, b: i32): Real {
    return positions[b] - positions[a] + (velocities[b] - velocities[a]) * this.dt;
  }

  tug(velocities: Reals, a: i32, b: i32, left: Real, right: Real): void {
    velocities[a] += left;
    velocities[b] -= right;
  }
}
