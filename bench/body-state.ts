/** The bodies' positions in metres and velocities in metres per second, from our engine or from another. */
export interface BodyState {
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  vx: ArrayLike<number>;
  vy: ArrayLike<number>;
}
