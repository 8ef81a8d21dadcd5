// Contacts between discs. Each disc sums the impulses on itself from the state before the substep,
// so discs can be done in any order, four at a time and on any thread. Both discs of a pair work
// out the same impulse with opposite signs, which conserves momentum.
//
// A contact's normal n is held for as long as its list. Then the two speeds that it could ask for
// are each its first overlap plus n · (the difference of one vector per disc), its *signals*:
//   firm    stiffness·moved + memory·recent velocity + velocity     a damped spring
//   full    moved/dt + velocity                                     just touching after the substep
// So a substep needs one load per neighbour, and no root or division.
import {
  choose,
  fieldOf,
  gather,
  Ints,
  Pass,
  pmax,
  pmin,
  RECORD_WORDS,
  Real,
  Reals,
  scatter,
  splat,
  sqrt,
  WIDTH,
} from "../runtime";
import { blockOf, DISCS_A_RUN, Disc, Entry, endOfList, listOf, Own } from "./layout";

/** Overlap beyond this pushes no harder, so that discs forced into one another part without a blast. */
const DEEPEST: f32 = 0.1;

export enum Signal {
  FirmX,
  FirmY,
  FullX,
  FullY,
}

export abstract class Contacts extends Pass {
  blocks: Reals;
  extents: Ints;
  /** The records that this pass writes for the next to read. */
  newSignals: Reals;
  newVelocities: Reals;
  /** 1 / dt */
  rate: Real;
  stiffness: Real;
  memory: Real;
  /** There is friction or restitution, which need the neighbours' velocities too. */
  lively: bool;

  publish(place: i32, own: Reals, lively: bool): void {
    const vx = own[Own.VX];
    const vy = own[Own.VY];
    const movedX = own[Own.MovedX];
    const movedY = own[Own.MovedY];
    const firmX = vx + this.stiffness * movedX + this.memory * own[Own.RecentVX];
    const firmY = vy + this.stiffness * movedY + this.memory * own[Own.RecentVY];
    const record = place * RECORD_WORDS;
    scatter(this.newSignals.from(record), firmX, firmY, vx + this.rate * movedX, vy + this.rate * movedY);
    if (lively) scatter(this.newVelocities.from(record), vx, vy, vx, vy);
  }
}

/** Works out what holds for a whole list: each contact's normal and overlap, and this disc's part of its correction. */
@kernel
@barrier(DISCS_A_RUN)
export class WeighContacts extends Contacts {
  discs: Reals;

  run(from: i32, to: i32): void {
    const one = splat(1);
    for (let place = from; place < to; place += WIDTH) {
      const disc = this.discs.from(place * RECORD_WORDS);
      const x = fieldOf(disc, Disc.X);
      const y = fieldOf(disc, Disc.Y);
      const radius = fieldOf(disc, Disc.Radius);
      const crowd = fieldOf(disc, Disc.Neighbours);
      const own = blockOf(this.blocks, place);
      own[Own.X] = x;
      own[Own.Y] = y;
      own[Own.Radius] = radius;
      own[Own.MovedX] = splat(0);
      own[Own.MovedY] = splat(0);
      this.publish(place, own, this.lively);

      const end = endOfList(this.extents, place);
      for (let entry = listOf(this.extents, place); entry < end; entry = entry.from(Entry.Words)) {
        const others = changetype<Ints>(entry);
        // A list is padded with the disc itself, whose normal comes out as zero.
        const dx = x - gather(this.discs, others, Disc.X);
        const dy = y - gather(this.discs, others, Disc.Y);
        const otherRadius = gather(this.discs, others, Disc.Radius);
        const most = pmax(crowd, gather(this.discs, others, Disc.Neighbours));
        const distance = sqrt(dx * dx + dy * dy + splat(1e-12));
        // A lone pair is solved in full. In a crowd every contact acts at once, so each does less.
        const divisor = choose(most > one, pmax(most, splat(6)) * splat(0.48), one);
        const otherMass = otherRadius * otherRadius;
        entry[Entry.NormalX] = dx * (one / distance);
        entry[Entry.NormalY] = dy * (one / distance);
        entry[Entry.Overlap] = pmin(radius + otherRadius - distance, splat(DEEPEST));
        entry[Entry.Weight] = otherMass / ((otherMass + radius * radius) * divisor);
      }
    }
  }
}
