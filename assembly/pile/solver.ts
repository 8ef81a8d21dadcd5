// One substep of the pile. contacts.ts explains the contact model, and layout.ts the memory layout.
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
import { ContactPass, ContactTerm } from "./contacts";
import { Contact, DISCS_PER_BATCH, DiscState, getDiscState, getListEnd, getListStart } from "./layout";

/** In m/s. Slower impacts do not bounce, so that resting contacts stay at rest. */
const RESTITUTION_THRESHOLD: f32 = 0.5;
/** The fastest that a disc is pushed out of a drawn wall, in m/s. */
const MAX_PUSH_OUT_SPEED: f32 = 4;

/** Coulomb friction: the impulse cancels all of the sliding speed, up to `maxImpulse` in either direction. */
function clampFriction(slidingSpeed: Real, maxImpulse: Real): Real {
  return pmin(pmax(slidingSpeed, splat(0) - maxImpulse), maxImpulse);
}

/** Applies the contact impulses, then gravity and the walls, and then integrates the position. Impulses are per unit mass. */
@kernel
@barrier(DISCS_PER_BATCH)
export class SolveContacts extends ContactPass {
  /** The front buffers, which the previous pass wrote. */
  terms: Reals;
  velocities: Reals;
  dt: Real;
  /** The lerp factor that moves the average velocity towards the current one. */
  averageBlend: Real;
  /** A contact always applies at least this fraction of the rigid correction. */
  minRigidFraction: Real;
  /** gravity × dt, in m/s. */
  gravityDt: Real;
  /** The box's sides are at x = 0 and x = boxWidth, and its floor is at y = 0. */
  boxWidth: Real;
  friction: Real;
  restitution: Real;
  /** A bounce off the floor or a drawn wall loses at least this much speed, in m/s. */
  minBounceLoss: Real;
  /** If true, `PrepareWallContacts` has filled the three arrays below. */
  hasWalls: bool;
  wallNormalsX: Reals;
  wallNormalsY: Reals;
  wallGaps: Reals;

  run(from: i32, to: i32): void {
    // Passing a constant gives the frictionless case a loop of its own, short enough to stay in registers.
    if (this.hasFrictionOrBounce) {
      for (let slot = from; slot < to; slot += WIDTH) this.solveDisc(slot, true);
    } else {
      for (let slot = from; slot < to; slot += WIDTH) this.solveDisc(slot, false);
    }
  }

  solveDisc(slot: i32, hasFrictionOrBounce: bool): void {
    const ownTerms = this.terms.from(slot * RECORD_WORDS);
    const state = getDiscState(this.blocks, slot);
    const end = getListEnd(this.listBounds, slot);
    let impulseX = splat(0);
    let impulseY = splat(0);

    for (
      let contact = getListStart(this.listBounds, slot);
      contact < end;
      contact = contact.from(Contact.WordCount)
    ) {
      const nx = contact[Contact.NormalX];
      const ny = contact[Contact.NormalY];
      const correction = this.computeCorrection(contact, ownTerms);
      if (hasFrictionOrBounce) {
        const relativeVx = gather(this.velocities, changetype<Ints>(contact), 0) - state[DiscState.VX];
        const relativeVy = gather(this.velocities, changetype<Ints>(contact), 1) - state[DiscState.VY];
        const normalImpulse = this.applyRestitution(correction, nx * relativeVx + ny * relativeVy);
        const slidingSpeed = relativeVx * ny - relativeVy * nx;
        const tangentImpulse = clampFriction(slidingSpeed * splat(0.5), this.friction * normalImpulse);
        impulseX += contact[Contact.Weight] * (normalImpulse * nx + tangentImpulse * ny);
        impulseY += contact[Contact.Weight] * (normalImpulse * ny - tangentImpulse * nx);
      } else {
        const impulse = correction * contact[Contact.Weight];
        impulseX += impulse * nx;
        impulseY += impulse * ny;
      }
    }

    const vx = state[DiscState.VX] + impulseX;
    const vy = state[DiscState.VY] + impulseY;
    this.integrateDisc(slot, state, vx, vy, hasFrictionOrBounce);
    this.writeTerms(slot, state, hasFrictionOrBounce);
  }

  /** Returns the separating speed to add to a pair: the spring correction, clamped to [minRigidFraction × rigid, rigid]. */
  computeCorrection(contact: Reals, ownTerms: Reals): Real {
    const neighbours = changetype<Ints>(contact);
    const springDx = gatherLess(this.terms, neighbours, ownTerms, ContactTerm.SpringX);
    const springDy = gatherLess(this.terms, neighbours, ownTerms, ContactTerm.SpringY);
    const rigidDx = gatherLess(this.terms, neighbours, ownTerms, ContactTerm.RigidX);
    const rigidDy = gatherLess(this.terms, neighbours, ownTerms, ContactTerm.RigidY);
    const nx = contact[Contact.NormalX];
    const ny = contact[Contact.NormalY];
    const overlap = contact[Contact.Overlap];
    const spring = nx * springDx + ny * springDy + overlap * this.stiffness;
    const rigid = pmax(nx * rigidDx + ny * rigidDy + overlap * this.inverseDt, splat(0));
    return pmin(pmax(spring, rigid * this.minRigidFraction), rigid);
  }

  /** Raises the correction to (1 + restitution) × closing speed, for a pair that touches and is closing fast enough. */
  applyRestitution(correction: Real, closingSpeed: Real): Real {
    const bounce = pmax(correction, closingSpeed + closingSpeed * this.restitution);
    const withBounce = choose(closingSpeed > splat(RESTITUTION_THRESHOLD), bounce, correction);
    // One product tests both that the pair touches (correction > 0) and that there is any restitution.
    return choose(correction * this.restitution > splat(0), withBounce, correction);
  }

  /**
   * Solves a speculative contact with a plane that is `gap` metres away, and returns the new velocity along
   * the plane's normal. A disc that would cross the plane in this substep bounces, or slows to just reach it.
   */
  solvePlane(normalVelocity: Real, gap: Real, minLoss: Real, hasFrictionOrBounce: bool): Real {
    const zero = splat(0);
    const minVelocity = pmin(zero - gap, zero) * this.inverseDt;
    if (!hasFrictionOrBounce) return pmax(normalVelocity, minVelocity);
    const rebound = pmin(this.restitution * (zero - normalVelocity), zero - normalVelocity - minLoss);
    const afterBounce = choose(normalVelocity < splat(-RESTITUTION_THRESHOLD), rebound, minVelocity);
    const afterImpact = choose(this.restitution > zero, afterBounce, minVelocity);
    return choose(normalVelocity < minVelocity, afterImpact, normalVelocity);
  }

  /** Takes the velocity after the contact impulses, applies gravity and the walls, and moves the disc. */
  integrateDisc(slot: i32, state: Reals, vx: Real, vy: Real, hasFrictionOrBounce: bool): void {
    let deltaX = state[DiscState.DeltaX];
    let deltaY = state[DiscState.DeltaY];
    const radius = state[DiscState.Radius];
    // These are the displacements at which the disc touches the box's left side, right side and floor.
    const minDeltaX = radius - state[DiscState.X];
    const maxDeltaX = this.boxWidth - radius - state[DiscState.X];
    const minDeltaY = radius - state[DiscState.Y];

    let vyBeforeFloor = vy - this.gravityDt;
    if (this.hasWalls) {
      const nx = this.wallNormalsX[slot];
      const ny = this.wallNormalsY[slot];
      const gap = this.wallGaps[slot] + nx * deltaX + ny * deltaY;
      const normalVelocity = nx * vx + ny * vyBeforeFloor;
      const normalImpulse =
        this.solvePlane(normalVelocity, gap, this.minBounceLoss, hasFrictionOrBounce) - normalVelocity;
      const tangentImpulse = clampFriction(vyBeforeFloor * nx - vx * ny, this.friction * normalImpulse);
      vx += normalImpulse * nx + tangentImpulse * ny;
      vyBeforeFloor += normalImpulse * ny - tangentImpulse * nx;
      // Penetration is resolved by position alone. Otherwise a wall drawn across the pile would blow it apart.
      const penetration = pmax(splat(0), splat(0) - gap);
      const pushOut = pmin(penetration, splat(MAX_PUSH_OUT_SPEED) * this.dt);
      deltaX += pushOut * nx;
      deltaY += pushOut * ny;
    }
    vy = this.solvePlane(vyBeforeFloor, deltaY - minDeltaY, this.minBounceLoss, hasFrictionOrBounce);
    if (hasFrictionOrBounce) vx -= clampFriction(vx, this.friction * (vy - vyBeforeFloor));
    vx = this.solvePlane(vx, deltaX - minDeltaX, splat(0), hasFrictionOrBounce);
    // The right side's normal points along -x.
    vx = splat(0) - this.solvePlane(splat(0) - vx, maxDeltaX - deltaX, splat(0), hasFrictionOrBounce);

    const averageVx = state[DiscState.AverageVX];
    const averageVy = state[DiscState.AverageVY];
    state[DiscState.VX] = vx;
    state[DiscState.VY] = vy;
    state[DiscState.DeltaX] = pmin(pmax(deltaX + vx * this.dt, minDeltaX), maxDeltaX);
    state[DiscState.DeltaY] = pmax(deltaY + vy * this.dt, minDeltaY);
    state[DiscState.AverageVX] = averageVx + (vx - averageVx) * this.averageBlend;
    state[DiscState.AverageVY] = averageVy + (vy - averageVy) * this.averageBlend;
  }
}
