// Takes the discs from their columns into cell order, and back.
import { Floats, Ints, Pass, RECORD_WORDS } from "../runtime";
import { blockOf, DISCS_A_RUN, Disc, Own } from "./layout";

@kernel
@barrier
export class FindFastest extends Pass {
  vx: Floats;
  vy: Floats;
  /** Gets the largest squared speed. */
  fastest: Floats;

  run(from: i32, to: i32): void {
    let fastest: f32 = 0;
    for (let i = from; i < to; i++) {
      const squared = this.vx[i] * this.vx[i] + this.vy[i] * this.vy[i];
      if (squared > fastest) fastest = squared;
    }
    this.fastest[0] = fastest;
  }
}

abstract class Packing extends Pass {
  x: Floats;
  y: Floats;
  vx: Floats;
  vy: Floats;
  recentVx: Floats;
  recentVy: Floats;
  order: Ints;
  blocks: Floats;
}

@kernel
@barrier(DISCS_A_RUN)
export class PackDiscs extends Packing {
  radius: Floats;
  discs: Floats;

  run(from: i32, to: i32): void {
    for (let place = from; place < to; place++) {
      const i = this.order[place];
      const before = this.order[max(place - 1, 0)];
      const x = this.x[i];
      const y = this.y[i];
      // Discs at the very same point have no direction to part in, so one is nudged.
      const coincident = x === this.x[before] && y === this.y[before] && i !== before;
      const disc = this.discs.from(place * RECORD_WORDS);
      disc[Disc.X] = coincident ? x + <f32>(((place * 5) & 15) - 7) / 1024 : x;
      disc[Disc.Y] = coincident ? y + <f32>((place % 13) + 1) / 1024 : y;
      disc[Disc.Radius] = this.radius[i];
      const own = blockOf(this.blocks, place);
      own[Own.VX] = this.vx[i];
      own[Own.VY] = this.vy[i];
      own[Own.RecentVX] = this.recentVx[i];
      own[Own.RecentVY] = this.recentVy[i];
    }
  }
}

@kernel
@barrier(DISCS_A_RUN)
export class UnpackDiscs extends Packing {
  run(from: i32, to: i32): void {
    for (let place = from; place < to; place++) {
      const i = this.order[place];
      const own = blockOf(this.blocks, place);
      this.x[i] = own[Own.X] + own[Own.MovedX];
      this.y[i] = own[Own.Y] + own[Own.MovedY];
      this.vx[i] = own[Own.VX];
      this.vy[i] = own[Own.VY];
      this.recentVx[i] = own[Own.RecentVX];
      this.recentVy[i] = own[Own.RecentVY];
    }
  }
}
