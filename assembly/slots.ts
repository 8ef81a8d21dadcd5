// The host calls a kernel with the address of a *pass*: PASS_WORDS 32-bit words of arguments in
// linear memory. Only small integers cross the boundary, so a call allocates nothing, and a worker
// can read the same pass. This file is plain enums, so the TypeScript host imports it too.
// A column's slot holds the index of its first word.

export const PASS_WORDS = 32;

/** The slots that every pass has. A kernel's own follow from 8. */
export enum Pass {
  Kernel,
  From,
  To,
  X,
  Y,
  VX,
  VY,
}

export enum Copy {
  Source = 8,
  Destination,
}

export enum Flush {
  Column = 8,
}

export enum Digest {
  Column = 8,
  Salt,
  Low,
  High,
}

export enum Ease {
  ShapeX = 8,
  ShapeY,
  ShapeZ,
  Blend,
  /** Two rows of four: the shape's x, y and z, then an offset. */
  Matrix,
}

export enum Shape {
  X = 8,
  Y,
  Z,
  Salt,
  Strands,
  AroundAlong,
  AroundAcross,
  CoilStart,
  CoilAlong,
  CoilAcross,
  Ring,
  Tube,
  Depth,
  Fuzz,
}

export enum Method {
  Euler,
  SemiImplicit,
  Verlet,
  RungeKutta,
  Exact,
}

export enum Motion {
  Method = 8,
  Dt,
  /** The exact step of a linear force, in terms of the starting velocity and acceleration. */
  XFromV,
  XFromA,
  VFromV,
  VFromA,
  Drag,
  /** Gravity, stiffness or mass, by field. */
  Strength,
  Floor,
  Bounce,
}

export enum Emit {
  PreviousX = 8,
  PreviousY,
  Salt,
  /** The youngest body, its age, and how much older each one before it is. */
  Newest,
  NewestAge,
  Spacing,
  Dt,
  Gravity,
  Drag,
  Speed,
  Spread,
  /** The nozzles' sway now, in turns, and its rate. */
  Sway,
  SwayRate,
}

export enum Kick {
  X = 8,
  Y,
  VX,
  VY,
  InverseReachSquared,
  Pull,
  Swirl,
  Grip,
}
