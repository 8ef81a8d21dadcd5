// Solves for the pressure by conjugate gradients. Each direction comes from one multigrid cycle, which
// carries news across the whole tank at once, so a few iterations do for a grid of any size.
import { choose, doubled, Ints, Real, Reals, splat } from "../runtime";
import { eachWetCell, Level, Strip, sumOverWetCells } from "./levels";

abstract class Cycle extends Level {
  /** The outflow still to be made. */
  wanted: Reals;
  /** A first guess at the pressure that would make it, what that leaves over, and a better guess. */
  guess: Reals;
  leftOver: Reals;
  better: Reals;

  want(cell: i32, outflow: Real): void {
    this.wanted[cell] = outflow;
    this.guess[cell] = outflow * this.relaxation[cell];
  }
}

/** Takes off what the last substep's pressure does already. */
@kernel(eachWetCell)
@barrier(16)
export class StartFromLast extends Cycle {
  pressure: Reals;

  at(cell: i32, _strip: Ints, _k: i32): void {
    this.want(cell, this.wanted[cell] - this.driven(this.pressure, cell));
  }
}

@kernel(eachWetCell)
@barrier(16)
export class FindLeftOver extends Cycle {
  at(cell: i32, _strip: Ints, _k: i32): void {
    this.leftOver[cell] = this.wanted[cell] - this.driven(this.guess, cell);
  }
}

@kernel(eachWetCell)
@barrier(16)
export class TakeFromFiner extends Cycle {
  at(cell: i32, strip: Ints, k: i32): void {
    this.want(cell, this.ofFour(this.leftOver, strip, k));
  }
}

@kernel(eachWetCell)
@barrier(16)
export class TakeFromCoarser extends Cycle {
  at(cell: i32, strip: Ints, k: i32): void {
    const correction = doubled(this.better.from(strip[Strip.Coarser]), k);
    this.guess[cell] += choose(this.diagonal[cell] > splat(0), correction, splat(0));
  }
}

/** Its sum measures the error that is left. */
@kernel(sumOverWetCells)
@barrier(16)
export class SmoothGuess extends Cycle {
  sums: Reals;

  at(cell: i32): Real {
    const wanted = this.wanted[cell];
    const better = this.guess[cell] + this.relaxation[cell] * (wanted - this.driven(this.guess, cell));
    this.better[cell] = better;
    return better * wanted;
  }
}

@kernel(eachWetCell)
@barrier(16)
export class TurnDirection extends Cycle {
  direction: Reals;
  amount: Real;

  at(cell: i32, _strip: Ints, _k: i32): void {
    this.direction[cell] = this.better[cell] + this.amount * this.direction[cell];
  }
}

/** Its sum says how far to go. */
@kernel(sumOverWetCells)
@barrier(16)
export class TryDirection extends Cycle {
  direction: Reals;
  sums: Reals;

  at(cell: i32): Real {
    const outflow = this.driven(this.direction, cell);
    this.leftOver[cell] = outflow;
    return outflow * this.direction[cell];
  }
}

@kernel(eachWetCell)
@barrier(16)
export class FollowDirection extends Cycle {
  direction: Reals;
  pressure: Reals;
  amount: Real;

  at(cell: i32, _strip: Ints, _k: i32): void {
    this.pressure[cell] += this.amount * this.direction[cell];
    this.want(cell, this.wanted[cell] - this.amount * this.leftOver[cell]);
  }
}
