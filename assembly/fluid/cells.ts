// From the particles' sums to an equation for the pressure, and from the pressure back to speeds.
// These kernels go over every cell, and their ranges count rows.
import {
  abs,
  choose,
  clamp,
  firsts,
  Pass,
  pmax,
  pmin,
  Real,
  Reals,
  seconds,
  setPairs,
  splat,
  WIDTH,
} from "../runtime";

/** The surface is where the density is this share of still water's. */
const SURFACE: f32 = 0.5;
/** Water that is sealed in has no surface to measure its pressure from, so every cell leaks this much. */
const SEEPAGE: f32 = 1e-5;

function eachCellOfRows<Kernel>(kernel: Kernel, from: i32, to: i32): void {
  const first = kernel.origin + from * kernel.stride;
  const end = kernel.origin + to * kernel.stride;
  for (let cell = first; cell < end; cell += WIDTH) kernel.at(cell);
}

/** How much steeper the pressure is across a face for the surface lying nearer than the next cell's centre. */
function steepness(a: Real, b: Real): Real {
  const zero = splat(0);
  return pmin(splat(8), (abs(a) + abs(b)) / (pmax(zero, a) + pmax(zero, b) + splat(1e-9)));
}

abstract class Cells extends Pass {
  origin: i32;
  stride: i32;
  sideFaces: Reals;
  bottomFaces: Reals;
  /** How much of each face the walls leave open. It is negative for the tank's own, where water stops dead. */
  sideOpen: Reals;
  bottomOpen: Reals;
  /** Each cell's density, less the surface's: positive in water. */
  wetness: Reals;
  /** As the speed that it gives in this substep. */
  pressure: Reals;
  /** gravity × dt */
  fall: Real;
}

/** Turns momentum into speed, and weight into wetness. */
@kernel(eachCellOfRows)
@barrier(16)
export class WeighCells extends Cells {
  /** 1 / the weight that a cell's four faces have in still water. */
  inverseRoom: Reals;
  sideSpeed: Reals;
  bottomSpeed: Reals;

  at(cell: i32): void {
    const side = seconds(this.sideFaces, cell);
    const bottom = seconds(this.bottomFaces, cell);
    const others = seconds(this.sideFaces, cell + 1) + seconds(this.bottomFaces, cell + this.stride);
    this.wetness[cell] = (side + bottom + others) * this.inverseRoom[cell] - splat(SURFACE);
    this.sideSpeed[cell] = firsts(this.sideFaces, cell) / (side + splat(1e-9));
    this.bottomSpeed[cell] = firsts(this.bottomFaces, cell) / (bottom + splat(1e-9));
  }
}

/** Writes each wet cell's equation: what the pressure drives out of it must cancel what flows in. */
@kernel(eachCellOfRows)
@barrier(16)
export class PosePressure extends Cells {
  sideSpeed: Reals;
  bottomSpeed: Reals;
  /** A cell's links to the next and to the one above, and to the air, whose pressure is 0. */
  east: Reals;
  north: Reals;
  leak: Reals;
  wanted: Reals;
  /** The outflow that is asked of a cell with twice the right density. Without it the water would slowly shrink. */
  relief: Real;
  /** Scales the last substep's pressure into a first guess for this one. */
  carried: Real;

  at(cell: i32): void {
    const zero = splat(0);
    const up = cell + this.stride;
    const own = this.wetness[cell];
    const wet = own > zero;
    const toLeft = this.wetness[cell - 1];
    const toRight = this.wetness[cell + 1];
    const below = this.wetness[cell - this.stride];
    const above = this.wetness[up];
    const left = pmax(zero, this.sideOpen[cell]);
    const right = pmax(zero, this.sideOpen[cell + 1]);
    const bottom = pmax(zero, this.bottomOpen[cell]);
    const top = pmax(zero, this.bottomOpen[up]);
    const toAir =
      choose(toLeft > zero, zero, left * steepness(own, toLeft)) +
      choose(toRight > zero, zero, right * steepness(own, toRight)) +
      choose(below > zero, zero, bottom * steepness(own, below)) +
      choose(above > zero, zero, top * steepness(own, above));
    const outflow =
      right * this.sideSpeed[cell + 1] -
      left * this.sideSpeed[cell] +
      top * (this.bottomSpeed[up] - this.fall) -
      bottom * (this.bottomSpeed[cell] - this.fall);
    // A cell at the surface is thin because it is part air.
    const excess = clamp(own + splat(SURFACE - 1), choose(toAir > zero, zero, splat(-1)), splat(2));
    const open = (left + right + bottom + top) * splat(0.25);
    this.east[cell] = choose(wet, choose(toRight > zero, right, zero), zero);
    this.north[cell] = choose(wet, choose(above > zero, top, zero), zero);
    this.leak[cell] = choose(wet, toAir + splat(SEEPAGE), zero);
    this.wanted[cell] = choose(wet, this.relief * open * excess - outflow, zero);
    this.pressure[cell] = choose(
      wet,
      clamp(this.pressure[cell] * this.carried, splat(-500), splat(500)),
      zero,
    );
  }
}

/** Applies gravity and the pressure, and leaves each face with (its speed, how much that changed). */
@kernel(eachCellOfRows)
@barrier(16)
export class ApplyPressure extends Cells {
  sideSpeed: Reals;
  bottomSpeed: Reals;

  at(cell: i32): void {
    const sideways = this.push(cell - 1, cell);
    const upward = this.push(cell - this.stride, cell) - this.fall;
    this.change(this.sideFaces, cell, this.sideOpen[cell], this.sideSpeed[cell], sideways);
    this.change(this.bottomFaces, cell, this.bottomOpen[cell], this.bottomSpeed[cell], upward);
  }

  push(from: i32, to: i32): Real {
    return (this.pressure[from] - this.pressure[to]) * steepness(this.wetness[from], this.wetness[to]);
  }

  /** A face inside a drawn wall keeps its speed, so that water slides along the wall. */
  change(faces: Reals, cell: i32, open: Real, speed: Real, push: Real): void {
    const zero = splat(0);
    const change = choose(open > zero, push, choose(open < zero, zero - speed, zero));
    setPairs(faces, cell, speed + change, change);
  }
}
