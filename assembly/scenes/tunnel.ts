import { Motion } from "../integrators";
import { choose, eachBodyUnrolled, Real, splat, toBitmask, WIDTH } from "../runtime";

/** Moves bodies in straight lines, and bounces them off a wall whose near face is at x = 0. */
@kernel(eachBodyUnrolled)
export class Cross extends Motion {
  /**
   * How far past the face a body can end a step and still collide. A discrete test asks "is it inside the wall
   * now?", so this is the wall's thickness. A swept test asks "did it cross the face?", so this is infinite.
   */
  depth: Real;

  each(): void {
    const x = this.x;
    const vx = this.vx;
    const nextX = x + vx * this.dt;
    this.y += this.vy * this.dt;
    // Few bodies reach the face in any one step, so this branch is easy to predict, and it saves a store.
    if (toBitmask(x * nextX > splat(0)) === (1 << WIDTH) - 1) {
      this.x = nextX;
      return;
    }
    // The sign is -1, a reflection, if the body starts in front of the face and ends within the collision depth.
    const signIfCrossing = choose(nextX < this.depth, splat(-1), splat(1));
    const signIfPastFace = choose(x > splat(0), splat(1), signIfCrossing);
    const sign = choose(nextX > splat(0), signIfPastFace, splat(1));
    this.x = nextX * sign;
    this.vx = vx * sign;
  }
}
