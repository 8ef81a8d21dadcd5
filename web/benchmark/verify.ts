// Checks that the contenders compute the same result, since a timing of different work would mean nothing.
import { getScene } from "../sim/index.ts";
import { formatInteger } from "../util/text/index.ts";
import type { BenchmarkCase } from "./case.ts";
import type { Contender } from "./contenders.ts";
import { VERIFICATION_STEPS, type VerificationSample } from "./protocol.ts";

/**
 * The maximum error in a baseline's positions, as a fraction of the scene's size. Baselines compute in f64 and
 * the kernels in f32, so they cannot be bit-identical.
 */
const BASELINE_TOLERANCE = 1e-4;

const PRECISION_WARNING =
  `Within ${VERIFICATION_STEPS} steps, this scene's 64-bit JavaScript diverges from its 32-bit WebAssembly or ` +
  "reaches a value that is not finite. The contenders may therefore not be doing exactly the same work.";

/**
 * Compares each contender's sample with that of `js`, and throws if one differs. A custom scene can be
 * sensitive to precision by design (a hash built from `Math.sin` is), so there a baseline that differs only
 * causes a warning.
 *
 * @returns Warnings for the user.
 */
export function verifyContenders(
  { scene, source, bodies }: BenchmarkCase,
  contenders: readonly Contender[],
  samples: readonly VerificationSample[],
): string[] {
  const warnings: string[] = [];
  const reference = samples[contenders.indexOf("js")];
  const tolerance = BASELINE_TOLERANCE * getScene({ scene, source }).physics.size(bodies);
  for (const [index, { hash, positions }] of samples.entries()) {
    const isBaseline = hash === undefined;
    const matches = isBaseline
      ? positions.every((value, i) => Math.abs(value - reference.positions[i]) <= tolerance)
      : hash === reference.hash;
    if (matches) continue;
    if (!isBaseline || source === undefined) {
      throw new Error(
        `The ${contenders[index]} and js contenders computed different results for ${scene} with ` +
          `${formatInteger(bodies)} bodies, so the benchmark stopped.`,
      );
    }
    warnings.push(PRECISION_WARNING);
  }
  return warnings;
}
