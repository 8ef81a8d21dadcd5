// The two transfers of a FLIP fluid. Particles carry the water. Each substep copies their velocities to a
// grid, makes the grid's flow incompressible (projection.ts), and copies the result back.
//
// The grid is staggered (a MAC grid): a cell stores the horizontal velocity u on its left face and the vertical
// velocity v on its bottom face. A face holds two floats, so two adjacent faces load as one four-float record.
import {
  addRecords,
  Bits,
  bodyIndex,
  Column,
  choose,
  clamp,
  eachBody,
  Floats,
  fieldAt,
  floor,
  Ints,
  lerp,
  Pass,
  pick,
  pmax,
  pmin,
  Real,
  Reals,
  splat,
  toInteger,
} from "../runtime";

/** In metres. The floor slows the water that is below this height. */
const FLOOR_LAYER_HEIGHT: f32 = 0.3;
/** In m²/s². A particle foams when its squared speed relative to the grid exceeds this, so calm water stays clear. */
const FOAM_THRESHOLD: f32 = 0.15;
const WORDS_PER_FACE = 2;

// `locateFaces` returns its results in these variables, because a kernel cannot allocate an object.
/** The word offset of the bottom-left one of the four faces around a particle. */
let faceWord: Bits;
/** The particle's position between those faces, from 0 to 1. */
let fractionX: Real;
let fractionY: Real;

abstract class FluidTransfer extends Pass {
  inverseCellSize: Real;
  tankColumns: Real;
  tankRows: Real;
  /** The index distance between rows of cells. */
  stride: i32;
  /** The index of the tank's bottom-left cell. */
  origin: i32;
  uFaces: Reals;
  vFaces: Reals;

  /** Finds the four faces around a point. The offsets give a face's position within its cell, in cells. */
  locateFaces(x: Real, y: Real, offsetX: f32, offsetY: f32): void {
    const maxGridX = this.tankColumns - splat(2 * offsetX);
    const maxGridY = this.tankRows - splat(2 * offsetY);
    const gridX = clamp(x * this.inverseCellSize - splat(offsetX), splat(0), maxGridX);
    const gridY = clamp(y * this.inverseCellSize - splat(offsetY), splat(0), maxGridY);
    const cell = floor(gridY) * splat(<f32>this.stride) + floor(gridX) + splat(<f32>this.origin);
    faceWord = toInteger(cell + cell);
    fractionX = gridX - floor(gridX);
    fractionY = gridY - floor(gridY);
  }
}

/**
 * Accumulates (momentum, weight) on each face. The range counts every second row of tiles, starting at
 * `tileRowParity`. Those rows share no faces, so the order of each sum is the same on any number of threads.
 */
@kernel
@barrier(1)
export class ParticlesToGrid extends FluidTransfer {
  x: Floats;
  y: Floats;
  vx: Floats;
  vy: Floats;
  /** The particles, sorted into tiles by the kernels of grid.ts. */
  order: Ints;
  starts: Ints;
  tileColumns: i32;
  /** 0 for the even rows of tiles, and 1 for the odd rows. */
  tileRowParity: i32;

  run(from: i32, to: i32): void {
    for (let row = this.tileRowParity + 2 * from; row < 2 * to; row += 2)
      eachBody(this, this.starts[row * this.tileColumns], this.starts[(row + 1) * this.tileColumns]);
  }

  each(): void {
    const particles = this.order.from(bodyIndex());
    const x = pick(this.x, particles);
    const y = pick(this.y, particles);
    this.locateFaces(x, y, 0, 0.5);
    this.addToFaces(this.uFaces, pick(this.vx, particles));
    this.locateFaces(x, y, 0.5, 0);
    this.addToFaces(this.vFaces, pick(this.vy, particles));
  }

  /** Shares one velocity component among the four located faces, with bilinear weights. */
  addToFaces(faces: Reals, velocity: Real): void {
    const topRight = fractionX * fractionY;
    const topLeft = fractionY - topRight;
    const bottomRight = fractionX - topRight;
    const bottomLeft = splat(1) - fractionY - bottomRight;
    // biome-ignore format: each line is one record
    addRecords(
      faces, faceWord, WORDS_PER_FACE * this.stride,
      bottomLeft * velocity, bottomLeft, bottomRight * velocity, bottomRight,
      topLeft * velocity, topLeft, topRight * velocity, topRight,
    );
  }
}

/** Updates the particles' velocities from faces that hold (velocity, change in velocity), and advects them. */
@kernel(eachBody)
@barrier(2048)
export class GridToParticles extends FluidTransfer {
  x: Column;
  y: Column;
  vx: Column;
  vy: Column;
  /** From 0 to 1. It affects only the rendering. */
  foam: Column;
  dt: Real;
  /**
   * 1 − flipRatio. FLIP adds the grid's change to a particle's own velocity, which is lively but noisy.
   * PIC replaces it with the grid's velocity, which is smooth but viscous.
   */
  picRatio: Real;
  /** The foam added in this substep for each m²/s² above `FOAM_THRESHOLD`. */
  foamGain: Real;
  /** The fraction of foam that survives this substep. */
  foamRetention: Real;
  /** The fraction of its horizontal velocity that water near the floor keeps in this substep. */
  floorRetention: Real;

  each(): void {
    this.locateFaces(this.x, this.y, 0, 0.5);
    const picVx = this.sampleFaces(this.uFaces, 0);
    const flipVx = this.vx + this.sampleFaces(this.uFaces, 1);
    this.locateFaces(this.x, this.y, 0.5, 0);
    const picVy = this.sampleFaces(this.vFaces, 0);
    const flipVy = this.vy + this.sampleFaces(this.vFaces, 1);

    const relativeSpeedSquared = (flipVx - picVx) * (flipVx - picVx) + (flipVy - picVy) * (flipVy - picVy);
    const newFoam = this.foamGain * pmax(splat(0), relativeSpeedSquared - splat(FOAM_THRESHOLD));
    this.foam = pmin(this.foam * this.foamRetention + newFoam, splat(1));

    const retention = choose(this.y < splat(FLOOR_LAYER_HEIGHT), this.floorRetention, splat(1));
    this.vx = lerp(flipVx, picVx, this.picRatio) * retention;
    this.vy = lerp(flipVy, picVy, this.picRatio);
    this.x += picVx * this.dt;
    this.y += picVy * this.dt;
  }

  /** Interpolates the first (0) or second (1) float of the four located faces. */
  sampleFaces(faces: Reals, field: i32): Real {
    const rowAbove = faces.from(WORDS_PER_FACE * this.stride);
    const bottom = lerp(
      fieldAt(faces, faceWord, field),
      fieldAt(faces, faceWord, field + WORDS_PER_FACE),
      fractionX,
    );
    const top = lerp(
      fieldAt(rowAbove, faceWord, field),
      fieldAt(rowAbove, faceWord, field + WORDS_PER_FACE),
      fractionX,
    );
    return lerp(bottom, top, fractionY);
  }
}
