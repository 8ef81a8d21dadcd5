// close: a critically damped spring, with an approximate exponential that is good enough at these rates.
import { damp } from "maath/easing";

interface Follower {
  x: number;
}

export default {
  init: (): Follower => ({ x: 0 }),
  update: (follower: Follower, dt: number): void => void damp(follower, "x", 10, 0.25, dt),
  // It keeps its own velocity on the object too.
  read: ({ x }: Follower): number => x,
};
