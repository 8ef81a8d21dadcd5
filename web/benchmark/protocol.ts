// The messages between the harness and a contender's worker thread. Each request gets exactly one reply.

import type { BenchmarkCase } from "./case.ts";
import type { ContenderConfig } from "./contenders.ts";

/** Every contender takes this many steps before it is timed, and the harness checks that they all agree. */
export const VERIFICATION_STEPS = 3;

/** A contender's state after the verification steps. */
export interface VerificationSample {
  /** The hash of the whole state. A baseline has none, because it is not bit-identical to the kernels. */
  hash: string | undefined;
  /** The coordinates of evenly spaced bodies, in metres. */
  positions: number[];
}

export interface PreparedReply {
  /** A module has none, because its own thread checks it against the kernel. */
  sample?: VerificationSample;
  /** The number of threads that the contender really got, which can be fewer than it asked for. */
  threads: number;
  /** Warnings for the user, such as that this runtime has no SIMD. */
  warnings: string[];
}

export interface TimedReply {
  msPerStep: number;
}

export type ContenderRequest = { prepare: BenchmarkCase & ContenderConfig } | { roundMs: number };

export type ContenderReply = PreparedReply | TimedReply | { error: string };
