// Verdict: close. maath's `damp` is a critically damped spring. It approximates the exponential, but closely
// enough at these frame rates.
import { damp } from "maath/easing";

interface Follower {
  x: number;
}

export default {
  init: (): Follower => ({ x: 0 }),
  update(follower: Follower, dt: number): void {
    damp(follower, "x", 10, 0.25, dt);
  },
  // maath stores its own velocity on the object, so this picks out the position to compare.
  read: ({ x }: Follower): number => x,
};
