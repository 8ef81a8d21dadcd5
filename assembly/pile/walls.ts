import { Reals, WIDTH } from "../runtime";
import { WallSampler, wallDistance, wallNormalX, wallNormalY } from "../walls";
import { DISCS_PER_BATCH, DiscState, getDiscState } from "./layout";

/**
 * Approximates each disc's nearest drawn wall by a plane, which stays fixed until the neighbour lists are rebuilt.
 * It waits for the earlier passes to finish, and then each thread takes one batch of discs at a time.
 */
@kernel
@barrier(DISCS_PER_BATCH)
export class PrepareWallContacts extends WallSampler {
  blocks: Reals;
  wallNormalsX: Reals;
  wallNormalsY: Reals;
  /** The distance from each disc's edge to its plane, in metres. It is negative if they overlap. */
  wallGaps: Reals;

  run(from: i32, to: i32): void {
    for (let slot = from; slot < to; slot += WIDTH) {
      const state = getDiscState(this.blocks, slot);
      this.sampleSdf(state[DiscState.X], state[DiscState.Y]);
      this.wallNormalsX[slot] = wallNormalX;
      this.wallNormalsY[slot] = wallNormalY;
      this.wallGaps[slot] = wallDistance - state[DiscState.Radius];
    }
  }
}
