// How the pile keeps its discs during a step: in cell order, padded to whole vectors.
import { Ints, Reals, Words } from "../runtime";

export const MOST_NEIGHBOURS = 20;

/** The lists of this many discs lie end to end, so a thread takes discs in multiples of it. */
export const DISCS_A_RUN = 512;

/** The record that a disc's neighbours read while they list it. */
export enum Disc {
  X,
  Y,
  Radius,
  Neighbours,
}

/** What a disc alone reads. Four discs have one block, which holds each of these for each of the four. */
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

/** Four discs have one list, and each entry holds these for each of the four. */
export enum Entry {
  /** The byte offset of the neighbour's record. */
  Record = 0,
  NormalX = 4,
  NormalY = 8,
  Overlap = 12,
  Weight = 16,
  Words = 20,
}

export function blockOf<T>(blocks: Words<T>, place: i32): Words<T> {
  return blocks.from((place >> 2) * Own.Words + (place & 3));
}

/** `extents` has, for each four discs, the addresses at which their list starts and ends. */
export function listOf(extents: Ints, place: i32): Reals {
  return changetype<Reals>(extents[2 * (place >> 2)]).from(place & 3);
}

export function endOfList(extents: Ints, place: i32): Reals {
  return changetype<Reals>(extents[2 * (place >> 2) + 1]);
}
