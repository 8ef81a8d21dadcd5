// Contacts between discs, solved by Jacobi iteration. Each disc sums the impulses on itself from the state
// before the substep, so discs can be processed in any order, four at a time and on any thread. Both discs
// of a pair compute the same impulse with opposite signs, which conserves momentum.
//
// A contact's normal n stays fixed until the neighbour lists are rebuilt. The solver chooses between two
// corrections to a pair's separating speed, and both are linear in one vector per disc, its contact term:
//
//   spring = n · (neighbour's term − own term) + stiffness · overlap     a damped spring
//            where term = velocity + stiffness · displacement + averageDamping · average velocity
//   rigid  = n · (neighbour's term − own term) + overlap / dt            ends the substep just touching
//            where term = velocity + displacement / dt
//
// The two terms fit in one four-float record, so a contact costs one load, and no square root or division.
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
import {
  Contact,
  DISCS_PER_BATCH,
  DiscRecord,
  DiscState,
  getDiscState,
  getListEnd,
  getListStart,
} from "./layout";

/** In metres. Deeper overlap pushes no harder, so discs that are forced together separate without exploding. */
const MAX_OVERLAP: f32 = 0.1;
/** Added to a squared distance, so that a zero offset normalises to zero instead of NaN. */
const EPSILON: f32 = 1e-12;
/**
 * A disc's contacts are all solved at once, so their full corrections would overshoot. Each is divided by
 * max(neighbour count, MIN_CROWD_SIZE) × RELAXATION_PER_NEIGHBOUR. Larger values are more stable but softer.
 */
const MIN_CROWD_SIZE: f32 = 6;
const RELAXATION_PER_NEIGHBOUR: f32 = 0.48;

/** The fields of the record that holds a disc's two contact terms. */
export enum ContactTerm {
  SpringX,
  SpringY,
  RigidX,
  RigidY,
}

export abstract class ContactPass extends Pass {
  blocks: Reals;
  listBounds: Ints;
  /** The back buffers, which this pass writes and the next substep reads. */
  nextTerms: Reals;
  nextVelocities: Reals;
  inverseDt: Real;
  /** Separating speed per metre of overlap, in 1/s. */
  stiffness: Real;
  /** How strongly a contact resists the pair's average closing velocity. */
  averageDamping: Real;
  /** Friction and restitution are the only features that need the neighbours' velocities. */
  hasFrictionOrBounce: bool;

  /** Writes what a disc's neighbours will read in the next substep. */
  writeTerms(slot: i32, state: Reals, hasFrictionOrBounce: bool): void {
    const vx = state[DiscState.VX];
    const vy = state[DiscState.VY];
    const deltaX = state[DiscState.DeltaX];
    const deltaY = state[DiscState.DeltaY];
    const springX = vx + this.stiffness * deltaX + this.averageDamping * state[DiscState.AverageVX];
    const springY = vy + this.stiffness * deltaY + this.averageDamping * state[DiscState.AverageVY];
    const rigidX = vx + this.inverseDt * deltaX;
    const rigidY = vy + this.inverseDt * deltaY;
    const record = slot * RECORD_WORDS;
    scatter(this.nextTerms.from(record), springX, springY, rigidX, rigidY);
    if (hasFrictionOrBounce) scatter(this.nextVelocities.from(record), vx, vy, vx, vy);
  }
}

/** Computes each contact's normal, overlap and weight, which stay fixed until the neighbour lists are rebuilt. */
@kernel
@barrier(DISCS_PER_BATCH)
export class PrepareContacts extends ContactPass {
  discs: Reals;

  run(from: i32, to: i32): void {
    const one = splat(1);
    for (let slot = from; slot < to; slot += WIDTH) {
      const disc = this.discs.from(slot * RECORD_WORDS);
      const x = fieldOf(disc, DiscRecord.X);
      const y = fieldOf(disc, DiscRecord.Y);
      const radius = fieldOf(disc, DiscRecord.Radius);
      const neighbourCount = fieldOf(disc, DiscRecord.NeighbourCount);
      const state = getDiscState(this.blocks, slot);
      state[DiscState.X] = x;
      state[DiscState.Y] = y;
      state[DiscState.Radius] = radius;
      state[DiscState.DeltaX] = splat(0);
      state[DiscState.DeltaY] = splat(0);
      this.writeTerms(slot, state, this.hasFrictionOrBounce);

      const end = getListEnd(this.listBounds, slot);
      for (
        let contact = getListStart(this.listBounds, slot);
        contact < end;
        contact = contact.from(Contact.WordCount)
      ) {
        const neighbours = changetype<Ints>(contact);
        // Lists are padded with the disc itself. Such an entry gets a zero normal, and so has no effect.
        const dx = x - gather(this.discs, neighbours, DiscRecord.X);
        const dy = y - gather(this.discs, neighbours, DiscRecord.Y);
        const otherRadius = gather(this.discs, neighbours, DiscRecord.Radius);
        const crowdSize = pmax(neighbourCount, gather(this.discs, neighbours, DiscRecord.NeighbourCount));
        const distance = sqrt(dx * dx + dy * dy + splat(EPSILON));
        const crowdDivisor = pmax(crowdSize, splat(MIN_CROWD_SIZE)) * splat(RELAXATION_PER_NEIGHBOUR);
        // An isolated pair cannot overshoot, so it gets the full correction.
        const divisor = choose(crowdSize > one, crowdDivisor, one);
        // Mass is proportional to area.
        const otherMass = otherRadius * otherRadius;
        contact[Contact.NormalX] = dx * (one / distance);
        contact[Contact.NormalY] = dy * (one / distance);
        contact[Contact.Overlap] = pmin(radius + otherRadius - distance, splat(MAX_OVERLAP));
        contact[Contact.Weight] = otherMass / ((otherMass + radius * radius) * divisor);
      }
    }
  }
}
