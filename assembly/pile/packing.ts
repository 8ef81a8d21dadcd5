// Copies the discs from their columns into the solver's cell-sorted blocks (see layout.ts), and back.
import { Floats, Ints, Pass, RECORD_WORDS } from "../runtime";
import { DISCS_PER_BATCH, DiscRecord, DiscState, getDiscState } from "./layout";

/** Coincident discs are nudged apart by whole multiples of 1/1024 m, which is about a millimetre. */
const NUDGES_PER_METRE: f32 = 1024;

/** The host uses the result to decide how many substeps the next neighbour lists can last. */
@kernel
@barrier
export class FindMaxSpeed extends Pass {
  vx: Floats;
  vy: Floats;
  /** The result is written to element 0. */
  maxSpeedSquared: Floats;

  run(from: i32, to: i32): void {
    let largest: f32 = 0;
    for (let i = from; i < to; i++) {
      const speedSquared = this.vx[i] * this.vx[i] + this.vy[i] * this.vy[i];
      if (speedSquared > largest) largest = speedSquared;
    }
    this.maxSpeedSquared[0] = largest;
  }
}

abstract class DiscPacking extends Pass {
  x: Floats;
  y: Floats;
  vx: Floats;
  vy: Floats;
  averageVx: Floats;
  averageVy: Floats;
  /** The index of the body in each slot. */
  order: Ints;
  blocks: Floats;
}

@kernel
@barrier(DISCS_PER_BATCH)
export class PackDiscs extends DiscPacking {
  radius: Floats;
  discs: Floats;
  /** The same as in `discs`, as columns, from which the neighbour search loads four discs at once. */
  sortedX: Floats;
  sortedY: Floats;
  sortedRadii: Floats;

  run(from: i32, to: i32): void {
    for (let slot = from; slot < to; slot++) {
      const i = this.order[slot];
      const previous = this.order[max(slot - 1, 0)];
      const x = this.x[i];
      const y = this.y[i];
      // Discs at exactly the same point have no contact normal, so one is nudged. The nudge varies with the
      // slot, so that a whole stack of them scatters.
      const coincident = x === this.x[previous] && y === this.y[previous] && i !== previous;
      const disc = this.discs.from(slot * RECORD_WORDS);
      disc[DiscRecord.X] = coincident ? x + <f32>(((slot * 5) & 15) - 7) / NUDGES_PER_METRE : x;
      disc[DiscRecord.Y] = coincident ? y + <f32>((slot % 13) + 1) / NUDGES_PER_METRE : y;
      disc[DiscRecord.Radius] = this.radius[i];
      this.sortedX[slot] = disc[DiscRecord.X];
      this.sortedY[slot] = disc[DiscRecord.Y];
      this.sortedRadii[slot] = disc[DiscRecord.Radius];
      const state = getDiscState(this.blocks, slot);
      state[DiscState.VX] = this.vx[i];
      state[DiscState.VY] = this.vy[i];
      state[DiscState.AverageVX] = this.averageVx[i];
      state[DiscState.AverageVY] = this.averageVy[i];
    }
  }
}

@kernel
@barrier(DISCS_PER_BATCH)
export class UnpackDiscs extends DiscPacking {
  run(from: i32, to: i32): void {
    for (let slot = from; slot < to; slot++) {
      const i = this.order[slot];
      const state = getDiscState(this.blocks, slot);
      this.x[i] = state[DiscState.X] + state[DiscState.DeltaX];
      this.y[i] = state[DiscState.Y] + state[DiscState.DeltaY];
      this.vx[i] = state[DiscState.VX];
      this.vy[i] = state[DiscState.VY];
      this.averageVx[i] = state[DiscState.AverageVX];
      this.averageVy[i] = state[DiscState.AverageVY];
    }
  }
}
