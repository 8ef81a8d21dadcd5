// The kernels that run grid.ts for a custom scene. Their ranges count parts, rows or bodies.
import { Ints, Pass } from "../runtime";
import { collectSums, countRows, fillRows, findRowStarts, layOutGrid, planGroups, sortRow } from "./grid";

abstract class GridPass extends Pass {
  grid: Ints;

  get address(): i32 {
    return changetype<i32>(this.grid);
  }
}

@kernel
@barrier
export class LayOutGrid extends GridPass {
  run(_from: i32, _to: i32): void {
    layOutGrid(this.address);
  }
}

@kernel
@barrier(1)
export class CountRows extends GridPass {
  run(from: i32, to: i32): void {
    for (let part = from; part < to; part++) countRows(this.address, part);
  }
}

@kernel
@barrier
export class FindRowStarts extends GridPass {
  run(_from: i32, _to: i32): void {
    findRowStarts(this.address);
  }
}

@kernel
@barrier(1)
export class FillRows extends GridPass {
  run(from: i32, to: i32): void {
    for (let part = from; part < to; part++) fillRows(this.address, part);
  }
}

@kernel
@barrier(4)
export class SortRows extends GridPass {
  run(from: i32, to: i32): void {
    for (let row = from; row < to; row++) sortRow(this.address, row);
  }
}

@kernel
@barrier(4)
export class PlanGroups extends GridPass {
  run(from: i32, to: i32): void {
    for (let row = from; row < to; row++) planGroups(this.address, row);
  }
}

@kernel
export class CollectSums extends GridPass {
  run(from: i32, to: i32): void {
    collectSums(this.address, from, to);
  }
}
