// Each kernel works on the bodies from `from` up to `to`: four at a time in the SIMD build, then
// one at a time for what is left. web/sim/twins holds the same kernels in JavaScript.
import { copyLanes, digestLanes, flushLanes } from "./columns";
import { Flight, Mutual, Spring, Star } from "./fields";
import { emitLanes } from "./fountain";
import { attractShare, nearnessLanes, totalLanes } from "./gravity";
import { integrate } from "./integrators";
import { keplerLanes } from "./kepler";
import { kickLanes } from "./kick";
import { substepLanes, weighLanes } from "./pile-solver";
import { easeLanes, shapeLanes } from "./swarm";
import { crossLanes } from "./tunnel";

export function copy(pass: usize, from: i32, to: i32): void {
  copyLanes<f32>(pass, ASC_FEATURE_SIMD ? copyLanes<v128>(pass, from, to) : from, to);
}

export function flush(pass: usize, from: i32, to: i32): void {
  flushLanes<f32>(pass, ASC_FEATURE_SIMD ? flushLanes<v128>(pass, from, to) : from, to);
}

export function digest(pass: usize, from: i32, to: i32): void {
  digestLanes<f32>(pass, ASC_FEATURE_SIMD ? digestLanes<v128>(pass, from, to) : from, to);
}

export function kick(pass: usize, from: i32, to: i32): void {
  kickLanes<f32>(pass, ASC_FEATURE_SIMD ? kickLanes<v128>(pass, from, to) : from, to);
}

export function ease(pass: usize, from: i32, to: i32): void {
  easeLanes<f32>(pass, ASC_FEATURE_SIMD ? easeLanes<v128>(pass, from, to) : from, to);
}

export function shape(pass: usize, from: i32, to: i32): void {
  shapeLanes<f32>(pass, ASC_FEATURE_SIMD ? shapeLanes<v128>(pass, from, to) : from, to);
}

export function emit(pass: usize, from: i32, to: i32): void {
  emitLanes<f32>(pass, ASC_FEATURE_SIMD ? emitLanes<v128>(pass, from, to) : from, to);
}

export function fly(pass: usize, from: i32, to: i32): void {
  integrate<f32, Flight<f32>>(
    pass,
    ASC_FEATURE_SIMD ? integrate<v128, Flight<v128>>(pass, from, to) : from,
    to,
  );
}

export function oscillate(pass: usize, from: i32, to: i32): void {
  integrate<f32, Spring<f32>>(
    pass,
    ASC_FEATURE_SIMD ? integrate<v128, Spring<v128>>(pass, from, to) : from,
    to,
  );
}

export function orbit(pass: usize, from: i32, to: i32): void {
  integrate<f32, Star<f32>>(pass, ASC_FEATURE_SIMD ? integrate<v128, Star<v128>>(pass, from, to) : from, to);
}

export function interact(pass: usize, from: i32, to: i32): void {
  integrate<f32, Mutual<f32>>(
    pass,
    ASC_FEATURE_SIMD ? integrate<v128, Mutual<v128>>(pass, from, to) : from,
    to,
  );
}

export function kepler(pass: usize, from: i32, to: i32): void {
  keplerLanes<f32>(pass, ASC_FEATURE_SIMD ? keplerLanes<v128>(pass, from, to) : from, to);
}

export function cross(pass: usize, from: i32, to: i32): void {
  crossLanes<f32>(pass, ASC_FEATURE_SIMD ? crossLanes<v128>(pass, from, to) : from, to);
}

export function total(pass: usize, from: i32, to: i32): void {
  totalLanes<f32>(pass, ASC_FEATURE_SIMD ? totalLanes<v128>(pass, from, to) : from, to);
}

export function nearness(pass: usize, from: i32, to: i32): void {
  nearnessLanes<f32>(pass, ASC_FEATURE_SIMD ? nearnessLanes<v128>(pass, from, to) : from, to);
}

/** Its range counts shares of the pairs, not bodies. */
export function attract(pass: usize, from: i32, to: i32): void {
  for (let share = from; share < to; share++) {
    if (ASC_FEATURE_SIMD) attractShare<v128>(pass, share);
    else attractShare<f32>(pass, share);
  }
}

export { findFastest, listNeighbours, packDiscs, sortDiscs, unpackDiscs } from "./pile-grid";

// The pile pads its records to whole vectors, so these leave nothing over.

export function weighContacts(pass: usize, from: i32, to: i32): void {
  if (ASC_FEATURE_SIMD) weighLanes<v128>(pass, from, to);
  else weighLanes<f32>(pass, from, to);
}

export function solveContacts(pass: usize, from: i32, to: i32): void {
  if (ASC_FEATURE_SIMD) substepLanes<v128>(pass, from, to);
  else substepLanes<f32>(pass, from, to);
}
