import { Motion } from "../integrators";
import { choose, eachBodyUnrolled, Real, splat } from "../runtime";

/** Straight flight toward a wall whose face is at x = 0. */
@kernel(eachBodyUnrolled)
export class Cross extends Motion {
  /**
   * How far past the face a body is still caught. The usual test asks "is it inside the wall now?",
   * so this is the wall's thickness. A swept test asks "did it cross the face?", which has no limit.
   */
  depth: Real;

  each(): void {
    const x = this.x;
    const vx = this.vx;
    const next = x + vx * this.dt;
    const crossed = choose(x > splat(0), splat(1), choose(next < this.depth, splat(-1), splat(1)));
    const sign = choose(next > splat(0), crossed, splat(1));
    this.y += this.vy * this.dt;
    this.x = next * sign;
    this.vx = vx * sign;
  }
}
