import { Reals, WIDTH } from "../runtime";
import { NearWalls, wallDistance, wallNormalX, wallNormalY } from "../walls";
import { blockOf, DISCS_A_RUN, Own } from "./layout";

/** Gives each disc its nearest drawn wall, as a plane that holds for as long as its list of neighbours. */
@kernel
@barrier(DISCS_A_RUN)
export class FindWalls extends NearWalls {
  blocks: Reals;
  wallX: Reals;
  wallY: Reals;
  wallGap: Reals;

  run(from: i32, to: i32): void {
    for (let place = from; place < to; place += WIDTH) {
      const own = blockOf(this.blocks, place);
      this.findWall(own[Own.X], own[Own.Y]);
      this.wallX[place] = wallNormalX;
      this.wallY[place] = wallNormalY;
      this.wallGap[place] = wallDistance - own[Own.Radius];
    }
  }
}
