import {
  choose,
  gather,
  gatherLess,
  Ints,
  pmax,
  pmin,
  RECORD_WORDS,
  Real,
  Reals,
  splat,
  WIDTH,
} from "../runtime";
import { Contacts, Signal } from "./contacts";
import { blockOf, DISCS_A_RUN, Entry, endOfList, listOf, Own } from "./layout";

/** Slower approaches do not bounce, so that resting contacts rest. */
const BOUNCES_ABOVE: f32 = 0.5;
/** In m/s. */
const LIFTS_AT: f32 = 4;

/** How much of a sliding speed friction takes: all of it, up to `grip`. */
function rubbed(sliding: Real, grip: Real): Real {
  return pmin(pmax(sliding, splat(0) - grip), grip);
}

/** One substep: the contacts' impulses, then gravity and the walls, then the move. */
@kernel
@barrier(DISCS_A_RUN)
export class SolveContacts extends Contacts {
  signals: Reals;
  velocities: Reals;
  dt: Real;
  /** How far the recent velocity goes toward the present one. */
  forgetting: Real;
  /** However a contact has moved lately, it makes this fraction of the full correction. */
  leastFraction: Real;
  /** gravity × dt */
  fall: Real;
  width: Real;
  friction: Real;
  restitution: Real;
  /** The floor never gives back more than a disc came with, less this. */
  bounceLoss: Real;
  /** There are drawn walls, and `FindWalls` has run. */
  walled: bool;
  wallX: Reals;
  wallY: Reals;
  wallGap: Reals;

  run(from: i32, to: i32): void {
    // The plain case has a loop of its own, short enough to stay in registers.
    if (this.lively) for (let place = from; place < to; place += WIDTH) this.solve(place, true);
    else for (let place = from; place < to; place += WIDTH) this.solve(place, false);
  }

  solve(place: i32, lively: bool): void {
    const record = this.signals.from(place * RECORD_WORDS);
    const own = blockOf(this.blocks, place);
    const end = endOfList(this.extents, place);
    let kickX = splat(0);
    let kickY = splat(0);

    for (let entry = listOf(this.extents, place); entry < end; entry = entry.from(Entry.Words)) {
      const nx = entry[Entry.NormalX];
      const ny = entry[Entry.NormalY];
      const correction = this.correction(entry, record);
      if (lively) {
        const dvx = gather(this.velocities, changetype<Ints>(entry), 0) - own[Own.VX];
        const dvy = gather(this.velocities, changetype<Ints>(entry), 1) - own[Own.VY];
        const push = this.withBounce(correction, nx * dvx + ny * dvy);
        const rub = rubbed((dvx * ny - dvy * nx) * splat(0.5), this.friction * push);
        kickX += entry[Entry.Weight] * (push * nx + rub * ny);
        kickY += entry[Entry.Weight] * (push * ny - rub * nx);
      } else {
        const impulse = correction * entry[Entry.Weight];
        kickX += impulse * nx;
        kickY += impulse * ny;
      }
    }

    this.move(place, own, own[Own.VX] + kickX, own[Own.VY] + kickY, lively);
    this.publish(place, own, lively);
  }

  /** How much faster a pair should part: what the spring asks, kept between a fraction of the full correction and all of it. */
  correction(entry: Reals, record: Reals): Real {
    const others = changetype<Ints>(entry);
    const firmDx = gatherLess(this.signals, others, record, Signal.FirmX);
    const firmDy = gatherLess(this.signals, others, record, Signal.FirmY);
    const fullDx = gatherLess(this.signals, others, record, Signal.FullX);
    const fullDy = gatherLess(this.signals, others, record, Signal.FullY);
    const nx = entry[Entry.NormalX];
    const ny = entry[Entry.NormalY];
    const overlap = entry[Entry.Overlap];
    const firm = nx * firmDx + ny * firmDy + overlap * this.stiffness;
    const full = pmax(nx * fullDx + ny * fullDy + overlap * this.rate, splat(0));
    return pmin(pmax(firm, full * this.leastFraction), full);
  }

  withBounce(correction: Real, closing: Real): Real {
    const bounced = pmax(correction, closing + closing * this.restitution);
    const ifTouching = choose(closing > splat(BOUNCES_ABOVE), bounced, correction);
    return choose(correction * this.restitution > splat(0), ifTouching, correction);
  }

  /** The velocity away from a wall `gap` away: no more toward it than just arrives, or else a bounce. */
  offWall(velocity: Real, gap: Real, loss: Real, lively: bool): Real {
    const zero = splat(0);
    const arriving = pmin(zero - gap, zero) * this.rate;
    if (!lively) return pmax(velocity, arriving);
    const rebound = pmin(this.restitution * (zero - velocity), zero - velocity - loss);
    const bounced = choose(velocity < splat(-BOUNCES_ABOVE), rebound, arriving);
    return choose(velocity < arriving, choose(this.restitution > zero, bounced, arriving), velocity);
  }

  /** Applies gravity and the walls to a disc whose contacts have left it this velocity, and moves it. */
  move(place: i32, own: Reals, vx: Real, vy: Real, lively: bool): void {
    let movedX = own[Own.MovedX];
    let movedY = own[Own.MovedY];
    const radius = own[Own.Radius];
    // How far the disc could move from where its list was made before it met each wall.
    const left = radius - own[Own.X];
    const right = this.width - radius - own[Own.X];
    const down = radius - own[Own.Y];

    let falling = vy - this.fall;
    if (this.walled) {
      const nx = this.wallX[place];
      const ny = this.wallY[place];
      const gap = this.wallGap[place] + nx * movedX + ny * movedY;
      const away = nx * vx + ny * falling;
      const push = this.offWall(away, gap, this.bounceLoss, lively) - away;
      const rub = rubbed(falling * nx - vx * ny, this.friction * push);
      vx += push * nx + rub * ny;
      falling += push * ny - rub * nx;
      // A disc inside a wall is lifted out with no speed, or a wall drawn across the pile would blast it.
      const lift = pmin(pmax(splat(0), splat(0) - gap), splat(LIFTS_AT) * this.dt);
      movedX += lift * nx;
      movedY += lift * ny;
    }
    vy = this.offWall(falling, movedY - down, this.bounceLoss, lively);
    if (lively) vx -= rubbed(vx, this.friction * (vy - falling));
    vx = this.offWall(vx, movedX - left, splat(0), lively);
    vx = splat(0) - this.offWall(splat(0) - vx, right - movedX, splat(0), lively);

    const recentX = own[Own.RecentVX];
    const recentY = own[Own.RecentVY];
    own[Own.VX] = vx;
    own[Own.VY] = vy;
    own[Own.MovedX] = pmin(pmax(movedX + vx * this.dt, left), right);
    own[Own.MovedY] = pmax(movedY + vy * this.dt, down);
    own[Own.RecentVX] = recentX + (vx - recentX) * this.forgetting;
    own[Own.RecentVY] = recentY + (vy - recentY) * this.forgetting;
  }
}
