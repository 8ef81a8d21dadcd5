// The host calls a kernel with the address of a *pass*: PASS_WORDS 32-bit words of arguments in
// linear memory. Only small integers cross the boundary, so a call allocates nothing, and a worker
// can read the same pass. This file is plain enums and constants, so the TypeScript host imports it too.
// A column's slot holds the index of its first word.

export const PASS_WORDS = 48;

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
  /** Any odd number with well mixed bits. */
  Mixer,
  Low,
  High,
}

export enum Ease {
  ShapeX = 8,
  ShapeY,
  ShapeZ,
  Keep,
  /** Two rows of four: the shape's x, y and z, then an offset. The first row's z is always 0. */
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
  /** Minus the drag. */
  Slowing,
  /** Gravity, stiffness or mass, by field. */
  Strength,
  Floor,
  /** Minus the bounce, and the floor's height × (1 + bounce). */
  Rebound,
  Lift,
  /** A uniform field's kick, multiplied out: 1 - drag·dt and strength·dt. */
  Keep,
  Fall,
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

// The next two are a field's own slots, in the same pass as Motion's.

export enum Anchor {
  X = 24,
  Y,
}

export enum Staged {
  /** The evaluation whose positions are wanted, or -1 once every acceleration is known. */
  Wanted = 24,
  /** x, then y a stride later. */
  Query,
  /** An x and a y column for each stage, a stride apart. */
  Accelerations,
  Stride,
}

/** All-pairs gravity is cut into this many shares whatever the thread count, so its sums have one order. */
export const GRAVITY_SHARES = 16;

export enum Gravity {
  Count = 8,
  Stride,
  Query,
  /** An x and a y column for each share. */
  Partials,
  Result,
  Mass,
  SofteningSquared,
}

export enum Cross {
  Dt = 8,
  /** How far past the wall's face a body is still caught. */
  Depth,
}

/** The most neighbours that a disc keeps, and the most that it examines in one row of cells. */
export const MOST_NEIGHBOURS = 20;
export const MOST_CANDIDATES = 48;

/** The lists of this many discs lie end to end, so a thread takes discs in multiples of it. */
export const DISCS_A_RUN = 512;

/** Overlap beyond this pushes no harder, so that discs forced into one another part without a blast. */
export const DEEPEST = 0.1;

/** Slower approaches do not bounce, so that resting contacts rest. */
export const BOUNCES_ABOVE = 0.5;

/** In cell order, what a disc's neighbours read of it comes in records of four words, which load as one vector. */
export const RECORD_WORDS = 4;

export enum Disc {
  X,
  Y,
  Radius,
  Neighbours,
}

/** What a disc alone reads. Four discs share a block, which holds each of these for each of the four. */
export enum Own {
  X = 0,
  Y = 4,
  VX = 8,
  VY = 12,
  RecentVX = 16,
  RecentVY = 20,
  Radius = 24,
  MovedX = 28,
  MovedY = 32,
  Words = 36,
}

/** Four discs share a list, and each entry holds these for each of the four. */
export enum Entry {
  Record = 0,
  NormalX = 4,
  NormalY = 8,
  Overlap = 12,
  Weight = 16,
  Words = 20,
}

export enum Pile {
  Count = 8,
  RecentVX,
  RecentVY,
  Radii,
  Cells,
  Starts,
  Order,
  Discs,
  Blocks,
  Lists,
  /** For each four discs, the byte addresses at which their list starts and ends. */
  Extents,
  Columns,
  Rows,
  /** Records of signals and then, `Padded` records on, of velocities. A substep reads one set and writes the other. */
  Padded,
  Source,
  Target,
  CellsPerUnit,
  Margin,
  /** Written by `findFastest`: the largest squared speed. */
  Fastest,
  Dt,
  Rate,
  Stiffness,
  Memory,
  Forgetting,
  LeastShare,
  Fall,
  Width,
  Friction,
  Restitution,
}
