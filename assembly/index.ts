// Each kernel works on the bodies from `from` up to `to`: four at a time in the SIMD build, then
// one at a time for what is left. web/sim/twins holds the same kernels in JavaScript.
import { copyLanes, digestLanes, flushLanes } from "./columns";
import { Flight } from "./fields";
import { emitLanes } from "./fountain";
import { integrate } from "./integrators";
import { kickLanes } from "./kick";
import { easeLanes, shapeLanes } from "./swarm";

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
