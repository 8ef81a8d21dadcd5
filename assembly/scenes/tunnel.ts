import { Motion } from "../integrators";
import { choose, eachBody, Real, splat } from "../runtime";

/** Straight flight toward a wall whose face is at x = 0. */
@kernel(eachBody)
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
    const inside = (next > splat(0)) & (next < this.depth);
    const sign = choose(inside, choose(x > splat(0), splat(1), splat(-1)), splat(1));
    this.x = next * sign;
    this.vx = vx * sign;
    this.y += this.vy * this.dt;
  }
}
