import { deltaTime } from "./content/01-delta-time.ts";
import { perFrameLerp } from "./content/02-per-frame-lerp.ts";
import { exponentialDecay } from "./content/03-exponential-decay.ts";
import { decayLimits } from "./content/04-decay-limits.ts";
import { frictionAndJumps } from "./content/05-friction-and-jumps.ts";
import { longFrames } from "./content/06-long-frames.ts";
import { slowMotion } from "./content/07-slow-motion.ts";
import { accumulator } from "./content/08-accumulator.ts";
import { interpolation } from "./content/09-interpolation.ts";
import { spiralOfDeath } from "./content/10-spiral-of-death.ts";
import { integrators } from "./content/11-integrators.ts";
import { engineHitches } from "./content/12-engine-hitches.ts";
import { waterViscosity } from "./content/13-water-viscosity.ts";
import { clothStiffness } from "./content/14-cloth-stiffness.ts";
import type { Lesson } from "./lesson.ts";

/** The built-in lessons. Links name a lesson and a part by number, so reordering either breaks shared links. */
export const LESSONS: readonly Lesson[] = [
  deltaTime,
  perFrameLerp,
  exponentialDecay,
  decayLimits,
  frictionAndJumps,
  longFrames,
  slowMotion,
  accumulator,
  interpolation,
  spiralOfDeath,
  integrators,
  engineHitches,
  waterViscosity,
  clothStiffness,
];
