// FLIP: particles carry the water, and lend their velocities to a grid that can keep it from compressing.
//
// The grid is staggered. A cell has the sideways speed of its left face and the upward speed of its
// bottom face, each as one of a pair of floats, so that two faces in a row load as one record.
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
  toBits,
} from "../runtime";
import { NearWalls, wallDistance, wallNormalX, wallNormalY } from "../walls";

/** In m/s. Faster water could pass through a wall in one substep. */
const FASTEST_WATER: f32 = 40;
/** In metres: how deep a layer the floor drags on. */
const FLOOR_LAYER: f32 = 0.3;
/** The squared speed between a particle and the water round it above which it froths. */
const FROTHS_ABOVE: f32 = 0.15;

// Where the particles at hand are among four faces: the first one's word, and how far right of it and above.
let faceWord: Bits;
let faceRight: Real;
let faceUp: Real;

abstract class Transfer extends Pass {
  cellsPerUnit: Real;
  tankColumns: Real;
  tankRows: Real;
  stride: i32;
  /** The first cell inside the tank. */
  origin: i32;
  sideFaces: Reals;
  bottomFaces: Reals;

  /** The faces lie `inX` and `inY` of a cell in from its corner. */
  locate(x: Real, y: Real, inX: f32, inY: f32): void {
    const across = clamp(x * this.cellsPerUnit - splat(inX), splat(0), this.tankColumns - splat(2 * inX));
    const up = clamp(y * this.cellsPerUnit - splat(inY), splat(0), this.tankRows - splat(2 * inY));
    const cell = floor(up) * splat(<f32>this.stride) + floor(across) + splat(<f32>this.origin);
    faceWord = toBits(cell + cell);
    faceRight = across - floor(across);
    faceUp = up - floor(up);
  }
}

/**
 * Gives each face (momentum, weight). Its range counts every second band of the tank, from `firstBand`:
 * those share no faces, so each sum has one order on any number of threads.
 */
@kernel
@barrier(1)
export class SpreadOnGrid extends Transfer {
  x: Floats;
  y: Floats;
  vx: Floats;
  vy: Floats;
  order: Ints;
  starts: Ints;
  tilesAcross: i32;
  firstBand: i32;

  run(from: i32, to: i32): void {
    for (let band = this.firstBand + 2 * from; band < 2 * to; band += 2)
      eachBody(this, this.starts[band * this.tilesAcross], this.starts[(band + 1) * this.tilesAcross]);
  }

  each(): void {
    const particles = this.order.from(bodyIndex());
    const x = pick(this.x, particles);
    const y = pick(this.y, particles);
    this.locate(x, y, 0, 0.5);
    this.spread(this.sideFaces, pick(this.vx, particles));
    this.locate(x, y, 0.5, 0);
    this.spread(this.bottomFaces, pick(this.vy, particles));
  }

  spread(faces: Reals, speed: Real): void {
    const d = faceRight * faceUp;
    const c = faceUp - d;
    const b = faceRight - d;
    const a = splat(1) - faceUp - b;
    addRecords(faces, faceWord, 2 * this.stride, a * speed, a, b * speed, b, c * speed, c, d * speed, d);
  }
}

/** Each face now has (its speed, how much that changed). The particles take theirs back, and move. */
@kernel(eachBody)
@barrier(2048)
export class TakeFromGrid extends Transfer {
  x: Column;
  y: Column;
  vx: Column;
  vy: Column;
  foam: Column;
  dt: Real;
  /** How far a particle's velocity goes toward the grid's (PIC), after it has taken the grid's change (FLIP). */
  blend: Real;
  frothing: Real;
  foamKept: Real;
  /** The share of its sideways speed that water keeps against the floor. */
  floorKept: Real;

  each(): void {
    this.locate(this.x, this.y, 0, 0.5);
    const gridVx = this.sample(this.sideFaces, 0);
    const vx = this.vx + this.sample(this.sideFaces, 1);
    this.locate(this.x, this.y, 0.5, 0);
    const gridVy = this.sample(this.bottomFaces, 0);
    const vy = this.vy + this.sample(this.bottomFaces, 1);
    const slip = (vx - gridVx) * (vx - gridVx) + (vy - gridVy) * (vy - gridVy);
    const froth = this.frothing * pmax(splat(0), slip - splat(FROTHS_ABOVE));
    this.foam = pmin(this.foam * this.foamKept + froth, splat(1));
    this.vx = lerp(vx, gridVx, this.blend) * choose(this.y < splat(FLOOR_LAYER), this.floorKept, splat(1));
    this.vy = lerp(vy, gridVy, this.blend);
    this.x += gridVx * this.dt;
    this.y += gridVy * this.dt;
  }

  sample(faces: Reals, field: i32): Real {
    const above = faces.from(2 * this.stride);
    const low = lerp(fieldAt(faces, faceWord, field), fieldAt(faces, faceWord, field + 2), faceRight);
    const high = lerp(fieldAt(above, faceWord, field), fieldAt(above, faceWord, field + 2), faceRight);
    return lerp(low, high, faceUp);
  }
}

/** Puts particles back outside the walls and inside the tank. */
@kernel(eachBody)
@barrier(8192)
export class Confine extends NearWalls {
  x: Column;
  y: Column;
  vx: Column;
  vy: Column;
  walled: bool;
  /** The box that their centres stay in, from (`edge`, `edge`). */
  edge: Real;
  farX: Real;
  farY: Real;

  each(): void {
    const zero = splat(0);
    let x = this.x;
    let y = this.y;
    let vx = clamp(this.vx, splat(-FASTEST_WATER), splat(FASTEST_WATER));
    let vy = clamp(this.vy, splat(-FASTEST_WATER), splat(FASTEST_WATER));
    if (this.walled) {
      this.findWall(x, y);
      const depth = pmax(zero, zero - wallDistance);
      const inward = choose(depth > zero, pmin(zero, vx * wallNormalX + vy * wallNormalY), zero);
      x += depth * wallNormalX;
      y += depth * wallNormalY;
      vx -= inward * wallNormalX;
      vy -= inward * wallNormalY;
    }
    this.x = clamp(x, this.edge, this.farX);
    // The lid mirrors. Clamping would fold a jet up a side onto one point, and particles that meet never part.
    this.y = pmax(pmin(y, this.farY + this.farY - y), this.edge);
    this.vx = vx;
    // The grid stops water at the floor and the sides. To the grid the lid is open, or water would cling to it.
    this.vy = choose(y > this.farY, pmin(vy, zero), vy);
  }
}
