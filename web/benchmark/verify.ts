// Checks that the contenders compute the same result, since a timing of different work would mean nothing.
import { getScene } from "../sim/index.ts";
import { formatInteger } from "../util/text/index.ts";
import type { BenchmarkCase } from "./case.ts";
import type { Contender } from "./contenders.ts";
import type { VerificationSample } from "./protocol.ts";

/**
 * The maximum error in a baseline's positions, as a fraction of the scene's size. Baselines compute in f64 and
 * the kernels in f32, so they cannot be bit-identical.
 */
const BASELINE_TOLERANCE = 1e-4;

/** Compares each contender's sample with that of `js`, and throws if one differs. */
export function verifyContenders(
  { scene, source, bodies }: BenchmarkCase,
  contenders: readonly Contender[],
  samples: readonly (VerificationSample | undefined)[],
): void {
  const reference = samples[contenders.indexOf("js")] as VerificationSample;
  const tolerance = BASELINE_TOLERANCE * getScene({ scene, source }).physics.size(bodies);
  for (const [index, sample] of samples.entries()) {
    if (!sample) continue;
    const matches =
      sample.hash === undefined
        ? sample.positions.every((value, i) => Math.abs(value - reference.positions[i]) <= tolerance)
        : sample.hash === reference.hash;
    if (matches) continue;
    throw new Error(
      `The ${contenders[index]} and js contenders computed different results for ${scene} with ` +
        `${formatInteger(bodies)} bodies, so the benchmark stopped.`,
    );
  }
}
