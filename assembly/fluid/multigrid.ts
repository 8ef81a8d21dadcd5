// The multigrid hierarchy of the pressure equation. Each level has one cell for every 2 × 2 cells of the finer
// level before it, and all levels lie end to end in the same arrays.
//
// Most of the tank is air, so each level keeps a list of the strips (short runs of cells in a row) that hold
// water, and kernels visit only those.
import { choose, Floats, firsts, Ints, Pass, Real, Reals, seconds, splat, WIDTH } from "../runtime";

export const CELLS_PER_STRIP = 8;
/** Ranges count batches of strips. Each batch has its own partial sums, so totals do not depend on the thread count. */
export const STRIPS_PER_BATCH = 32;
/** The weight at which damped Jacobi iteration best smooths the error of a 2D Poisson equation. */
const JACOBI_DAMPING: f32 = 0.8;

/** Word offsets within an entry of the strip list. */
export enum Strip {
  /** The index of the strip's first cell. */
  Cell,
  /** The index of the cell at the same position in the finer level, and in the coarser level. */
  FinerCell,
  CoarserCell,
  /** The size of an entry. */
  Words,
}

/** Calls `kernel.visitCell` with each listed cell, its strip, and its offset within that strip. */
export function eachWaterCell<Kernel>(kernel: Kernel, from: i32, to: i32): void {
  const end = min(to * STRIPS_PER_BATCH, kernel.stripCount);
  for (let index = from * STRIPS_PER_BATCH; index < end; index++) {
    const strip = kernel.strips.from(index * Strip.Words);
    for (let offset = 0; offset < CELLS_PER_STRIP; offset += WIDTH)
      kernel.visitCell(strip[Strip.Cell] + offset, strip, offset);
  }
}

/** Calls `kernel.visitCell` with each listed cell, and adds up the results in `kernel.partialSums`. */
export function sumOverWaterCells<Kernel>(kernel: Kernel, from: i32, to: i32): void {
  for (let batch = from; batch < to; batch++) {
    const end = min((batch + 1) * STRIPS_PER_BATCH, kernel.stripCount);
    for (let offset = 0; offset < CELLS_PER_STRIP; offset += WIDTH) {
      let sum = splat(0);
      for (let index = batch * STRIPS_PER_BATCH; index < end; index++)
        sum += kernel.visitCell(kernel.strips[index * Strip.Words + Strip.Cell] + offset);
      kernel.partialSums[batch * CELLS_PER_STRIP + offset] = sum;
    }
  }
}

/** One level of the hierarchy, with its matrix A. Every coefficient is 0 in air. */
export abstract class MultigridLevel extends Pass {
  strips: Ints;
  stripCount: i32;
  /** The index distance between rows of cells, in this level and in the finer one. */
  stride: i32;
  finerStride: i32;
  /** The flow per unit of pressure difference to the water cell on the right, to the one above, and to the air. */
  couplingX: Reals;
  couplingY: Reals;
  airCoupling: Reals;
  /** The sum of all of a cell's couplings. */
  diagonal: Reals;
  /** JACOBI_DAMPING / diagonal. */
  jacobiScale: Reals;

  /** Returns one cell of A·pressure, which is the outflow that the pressure causes there. */
  applyMatrix(pressure: Reals, cell: i32): Real {
    const below = cell - this.stride;
    const horizontal =
      this.couplingX[cell] * pressure[cell + 1] + this.couplingX[cell - 1] * pressure[cell - 1];
    const vertical =
      this.couplingY[cell] * pressure[cell + this.stride] + this.couplingY[below] * pressure[below];
    return this.diagonal[cell] * pressure[cell] - horizontal - vertical;
  }

  /** Returns the sum of the 2 × 2 finer cells that a cell covers. */
  sumFinerCells(values: Reals, strip: Ints, offset: i32): Real {
    const lower = values.from(strip[Strip.FinerCell]);
    const upper = lower.from(this.finerStride);
    return firsts(lower, offset) + seconds(lower, offset) + firsts(upper, offset) + seconds(upper, offset);
  }
}

/** Lists the strips of one level that hold water. The range counts rows. */
@kernel
@barrier
export class ListWaterStrips extends Pass {
  /** This is nonzero exactly in water cells. A coarse level has none yet, so it reads the finer level's. */
  airCoupling: Floats;
  isFinest: bool;
  /** The index of the bottom-left cell and the distance between rows, for this level and the two beside it. */
  origin: i32;
  stride: i32;
  finerOrigin: i32;
  finerStride: i32;
  coarserOrigin: i32;
  coarserStride: i32;
  columns: i32;
  strips: Ints;
  /** The length of the list is written to element 0. */
  listedStripCount: Ints;

  run(_from: i32, rows: i32): void {
    let count = 0;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < this.columns; column += CELLS_PER_STRIP) {
        const cell = this.origin + row * this.stride + column;
        const finerCell = this.finerOrigin + 2 * (row * this.finerStride + column);
        const hasWater = this.isFinest
          ? this.stripHasWater(cell)
          : this.stripHasWater(finerCell) ||
            this.stripHasWater(finerCell + CELLS_PER_STRIP) ||
            this.stripHasWater(finerCell + this.finerStride) ||
            this.stripHasWater(finerCell + this.finerStride + CELLS_PER_STRIP);
        if (!hasWater) continue;
        const strip = this.strips.from(count++ * Strip.Words);
        strip[Strip.Cell] = cell;
        strip[Strip.FinerCell] = finerCell;
        strip[Strip.CoarserCell] = this.coarserOrigin + (row >> 1) * this.coarserStride + (column >> 1);
      }
    }
    this.listedStripCount[0] = count;
  }

  stripHasWater(firstCell: i32): bool {
    const bits = changetype<Ints>(this.airCoupling).from(firstCell);
    return (bits[0] | bits[1] | bits[2] | bits[3] | bits[4] | bits[5] | bits[6] | bits[7]) !== 0;
  }
}

/** Builds a level's couplings from the finer level's. A coarse face spans two fine faces, over twice the distance. */
@kernel(eachWaterCell)
@barrier(16)
export class CoarsenMatrix extends MultigridLevel {
  visitCell(cell: i32, strip: Ints, offset: i32): void {
    const half = splat(0.5);
    const finerX = this.couplingX.from(strip[Strip.FinerCell]);
    const finerY = this.couplingY.from(strip[Strip.FinerCell] + this.finerStride);
    this.couplingX[cell] = half * (seconds(finerX, offset) + seconds(finerX.from(this.finerStride), offset));
    this.couplingY[cell] = half * (firsts(finerY, offset) + seconds(finerY, offset));
    this.airCoupling[cell] = half * this.sumFinerCells(this.airCoupling, strip, offset);
  }
}

@kernel(eachWaterCell)
@barrier(16)
export class ComputeDiagonal extends MultigridLevel {
  visitCell(cell: i32, _strip: Ints, _offset: i32): void {
    const waterCoupling =
      this.couplingX[cell] +
      this.couplingX[cell - 1] +
      this.couplingY[cell] +
      this.couplingY[cell - this.stride];
    const diagonal = this.airCoupling[cell] + waterCoupling;
    this.diagonal[cell] = diagonal;
    this.jacobiScale[cell] = choose(diagonal > splat(0), splat(JACOBI_DAMPING) / diagonal, splat(0));
  }
}
