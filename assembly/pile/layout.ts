// The memory layout of the pile's discs during a step.
//
// Discs are sorted by grid cell, and a disc's position in that order is its slot. Four consecutive slots form
// a block, stored as a struct of arrays: each field has four words, one for each SIMD lane.
import { Ints, Reals, Words } from "../runtime";

/** The capacity of a neighbour list. Only discs that are crushed into one another have more neighbours. */
export const MAX_NEIGHBOURS = 20;

/** The neighbour lists of this many discs are packed end to end, so threads take discs in multiples of it. */
export const DISCS_PER_BATCH = 512;

/** The fields of the four-float record that other discs read during the neighbour search. */
export enum DiscRecord {
  X,
  Y,
  Radius,
  NeighbourCount,
}

/** Word offsets within a block, which holds the solver's state. No disc reads another disc's state. */
export enum DiscState {
  /** The position when the neighbour lists were built. */
  X = 0,
  Y = 4,
  VX = 8,
  VY = 12,
  /** An exponential moving average of the velocity. */
  AverageVX = 16,
  AverageVY = 20,
  Radius = 24,
  /** The displacement since the neighbour lists were built. */
  DeltaX = 28,
  DeltaY = 32,
  /** The size of a block. */
  WordCount = 36,
}

/** Word offsets within an entry of a block's neighbour list. An entry holds one contact for each of the four discs. */
export enum Contact {
  /** The byte offset of the neighbour's record. */
  Neighbour = 0,
  /** The unit normal, which points from the neighbour to this disc. */
  NormalX = 4,
  NormalY = 8,
  /** The penetration depth when the list was built. It is negative if there was a gap. */
  Overlap = 12,
  /** The fraction of the pair's velocity correction that is applied to this disc. */
  Weight = 16,
  /** The size of an entry. */
  WordCount = 20,
}

/** Returns a view of a disc's state, to be indexed by `DiscState`. */
export function getDiscState<T>(blocks: Words<T>, slot: i32): Words<T> {
  return blocks.from((slot >> 2) * DiscState.WordCount + (slot & 3));
}

/** Returns a view of a disc's first contact. `listBounds` holds the start and end address of each block's list. */
export function getListStart(listBounds: Ints, slot: i32): Reals {
  return changetype<Reals>(listBounds[2 * (slot >> 2)]).from(slot & 3);
}

export function getListEnd(listBounds: Ints, slot: i32): Reals {
  return changetype<Reals>(listBounds[2 * (slot >> 2) + 1]);
}
