// The pressure projection, which makes the grid's flow incompressible. These kernels set up the pressure
// equation and apply its solution, and solver.ts solves it. They visit every cell, and their ranges count rows.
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

/** The water's surface is where the density is this fraction of the rest density. */
const SURFACE_DENSITY: f32 = 0.5;
/** Enclosed water has no surface to fix its pressure, so every cell is coupled this weakly to the air. */
const MIN_AIR_COUPLING: f32 = 1e-5;
/** The cap on `computeGhostFluidScale`, which is otherwise unbounded as the surface nears a cell's centre. */
const MAX_GHOST_FLUID_SCALE: f32 = 8;
/** In rest densities. Denser water is not expanded any faster, so that a clump does not explode. */
const MAX_EXCESS_DENSITY: f32 = 2;
/** In m/s. The warm start is clamped to this, so that one extreme solution cannot spoil the next. */
const MAX_WARM_START_PRESSURE: f32 = 500;
/** Added to a divisor, so that an empty face or cell gives zero instead of NaN. */
const EPSILON: f32 = 1e-9;

function eachCellInRows<Kernel>(kernel: Kernel, from: i32, to: i32): void {
  const first = kernel.origin + from * kernel.stride;
  const end = kernel.origin + to * kernel.stride;
  for (let cell = first; cell < end; cell += WIDTH) kernel.visitCell(cell);
}

/**
 * The ghost fluid method: pressure falls to zero at the surface, not at the centre of the air cell beyond it.
 * Returns how much steeper that makes the gradient between two cells. It is 1 if both are water.
 */
function computeGhostFluidScale(levelSetA: Real, levelSetB: Real): Real {
  const zero = splat(0);
  const waterDepth = pmax(zero, levelSetA) + pmax(zero, levelSetB) + splat(EPSILON);
  return pmin(splat(MAX_GHOST_FLUID_SCALE), (abs(levelSetA) + abs(levelSetB)) / waterDepth);
}

abstract class ProjectionPass extends Pass {
  /** The index of the tank's bottom-left cell. */
  origin: i32;
  /** The index distance between rows of cells. */
  stride: i32;
  /** The faces that transfer.ts describes. */
  uFaces: Reals;
  vFaces: Reals;
  /** The fraction of each face that the drawn walls leave open. It is negative on the tank's sides and floor. */
  uOpenFraction: Reals;
  vOpenFraction: Reals;
  /** density / restDensity − SURFACE_DENSITY, which is positive in water and negative in air. */
  levelSet: Reals;
  /** Scaled so that a difference across a face is the change in velocity that it causes in this substep, in m/s. */
  pressure: Reals;
  /** gravity × dt, in m/s. */
  gravityDt: Real;
  /** The velocity on each cell's left and bottom face, before gravity and pressure. */
  u: Reals;
  v: Reals;
}

/** Turns each face's (momentum, weight) into a velocity, and the weights around each cell into its level set. */
@kernel(eachCellInRows)
@barrier(16)
export class NormaliseGrid extends ProjectionPass {
  /** The rest density is the total weight on a cell's four faces in still water. */
  inverseRestDensity: Reals;

  visitCell(cell: i32): void {
    const leftWeight = seconds(this.uFaces, cell);
    const bottomWeight = seconds(this.vFaces, cell);
    const rightAndTopWeight = seconds(this.uFaces, cell + 1) + seconds(this.vFaces, cell + this.stride);
    const density = leftWeight + bottomWeight + rightAndTopWeight;
    this.levelSet[cell] = density * this.inverseRestDensity[cell] - splat(SURFACE_DENSITY);
    this.u[cell] = firsts(this.uFaces, cell) / (leftWeight + splat(EPSILON));
    this.v[cell] = firsts(this.vFaces, cell) / (bottomWeight + splat(EPSILON));
  }
}

/** Writes the Poisson equation A·pressure = b: the outflow that pressure causes must cancel each water cell's inflow. */
@kernel(eachCellInRows)
@barrier(16)
export class BuildPressureEquation extends ProjectionPass {
  /** The matrix A. multigrid.ts describes it. */
  couplingX: Reals;
  couplingY: Reals;
  airCoupling: Reals;
  /** This receives b, which is the residual of zero pressure. */
  residual: Reals;
  /** The outflow required of a cell at twice the rest density, in m/s. Without it, the water would slowly lose volume. */
  driftCorrection: Real;
  /** Scales the previous substep's pressure into the initial guess for this one. */
  warmStartScale: Real;

  visitCell(cell: i32): void {
    const zero = splat(0);
    const cellAbove = cell + this.stride;
    const level = this.levelSet[cell];
    const isWater = level > zero;
    const levelLeft = this.levelSet[cell - 1];
    const levelRight = this.levelSet[cell + 1];
    const levelBelow = this.levelSet[cell - this.stride];
    const levelAbove = this.levelSet[cellAbove];
    const openLeft = pmax(zero, this.uOpenFraction[cell]);
    const openRight = pmax(zero, this.uOpenFraction[cell + 1]);
    const openBottom = pmax(zero, this.vOpenFraction[cell]);
    const openTop = pmax(zero, this.vOpenFraction[cellAbove]);
    const surfaceCoupling =
      choose(levelLeft > zero, zero, openLeft * computeGhostFluidScale(level, levelLeft)) +
      choose(levelRight > zero, zero, openRight * computeGhostFluidScale(level, levelRight)) +
      choose(levelBelow > zero, zero, openBottom * computeGhostFluidScale(level, levelBelow)) +
      choose(levelAbove > zero, zero, openTop * computeGhostFluidScale(level, levelAbove));
    const outflow =
      openRight * this.u[cell + 1] -
      openLeft * this.u[cell] +
      openTop * (this.v[cellAbove] - this.gravityDt) -
      openBottom * (this.v[cell] - this.gravityDt);
    // A cell at the surface has a low density because it is partly air, so it is never made to contract.
    const minExcess = choose(surfaceCoupling > zero, zero, splat(-1));
    const excessDensity = clamp(level + splat(SURFACE_DENSITY - 1), minExcess, splat(MAX_EXCESS_DENSITY));
    const meanOpen = (openLeft + openRight + openBottom + openTop) * splat(0.25);
    this.couplingX[cell] = choose(isWater, choose(levelRight > zero, openRight, zero), zero);
    this.couplingY[cell] = choose(isWater, choose(levelAbove > zero, openTop, zero), zero);
    this.airCoupling[cell] = choose(isWater, surfaceCoupling + splat(MIN_AIR_COUPLING), zero);
    this.residual[cell] = choose(isWater, this.driftCorrection * meanOpen * excessDensity - outflow, zero);
    const scaledPressure = this.pressure[cell] * this.warmStartScale;
    const warmStart = clamp(scaledPressure, splat(-MAX_WARM_START_PRESSURE), splat(MAX_WARM_START_PRESSURE));
    this.pressure[cell] = choose(isWater, warmStart, zero);
  }
}

/** Applies gravity and the pressure gradient, and leaves (velocity, change in velocity) on each face. */
@kernel(eachCellInRows)
@barrier(16)
export class ApplyPressure extends ProjectionPass {
  visitCell(cell: i32): void {
    const deltaU = this.computePressureImpulse(cell - 1, cell);
    const deltaV = this.computePressureImpulse(cell - this.stride, cell) - this.gravityDt;
    this.updateFace(this.uFaces, cell, this.uOpenFraction[cell], this.u[cell], deltaU);
    this.updateFace(this.vFaces, cell, this.vOpenFraction[cell], this.v[cell], deltaV);
  }

  /** Returns the change in velocity, from `fromCell` towards `toCell`, on the face between them. */
  computePressureImpulse(fromCell: i32, toCell: i32): Real {
    const difference = this.pressure[fromCell] - this.pressure[toCell];
    return difference * computeGhostFluidScale(this.levelSet[fromCell], this.levelSet[toCell]);
  }

  /** The tank's own faces are stopped. A face inside a drawn wall keeps its velocity, so that water slides along the wall. */
  updateFace(faces: Reals, cell: i32, openFraction: Real, velocity: Real, impulse: Real): void {
    const zero = splat(0);
    const changeIfClosed = choose(openFraction < zero, zero - velocity, zero);
    const change = choose(openFraction > zero, impulse, changeIfClosed);
    setPairs(faces, cell, velocity + change, change);
  }
}
