import { type Integrator, SCENE_NAMES, SCENES, type SceneName } from "../../sim/index.ts";
import { worldOptionsOf } from "../experiment/index.ts";
import { InputError } from "../text/index.ts";
import { BASELINES } from "./baselines/index.ts";

export const CONTENDERS = ["js-objects", "js", "js-tuned", "wasm", "simd", "simd-threads"] as const;
export type Contender = (typeof CONTENDERS)[number];

export interface Case {
  scene: SceneName;
  bodies: number;
  /** Absent where the scene has none. */
  integrator?: Integrator;
}

export interface Entrant {
  contender: Contender;
  threads: number;
  precision?: 32 | 64;
}

export interface Selection {
  scenes?: readonly string[];
  bodies?: readonly number[];
  integrators?: readonly string[];
  /** Every integrator at every count, which takes several minutes. */
  full?: boolean;
}

const COUNTS = [100, 1000, 10_000, 100_000, 1_000_000, 4_000_000];

function countsFor(scene: SceneName, { scenes, full }: Selection): readonly number[] {
  const {
    bodies: { usual, most },
    benchmark,
    coupled,
  } = SCENES[scene].physics;
  if (!full && !scenes) return benchmark?.counts ?? [100, 100_000];
  const reach = coupled ? [usual, ...(full ? [most] : [])] : [];
  const counts = COUNTS.filter((count) => count <= (coupled && !full ? usual : most));
  return [...new Set([...counts, ...reach])].sort((a, b) => a - b);
}

/** By default: each scene's usual integrator over a range of counts, and its others at one count. */
export function planCases(selection: Selection = {}): Case[] {
  const { bodies, integrators, full } = selection;
  const scenes = [...new Set(selection.scenes ?? SCENE_NAMES)] as SceneName[];
  const cases = scenes.flatMap((scene): Case[] => {
    worldOptionsOf({ scene });
    const offered: readonly (Integrator | undefined)[] = SCENES[scene].physics.integrators ?? [undefined];
    const asked = (bodies ?? countsFor(scene, selection)).flatMap((count) =>
      (integrators ?? [undefined]).map((name) => ({
        scene,
        bodies: count,
        integrator: name as Integrator | undefined,
      })),
    );
    // A scene named outright must fit. One that is only among all of them is left out where it does not.
    const fits = ({ bodies: count, integrator }: Case): boolean =>
      count <= SCENES[scene].physics.bodies.most && (!integrator || offered.includes(integrator));
    const kept = selection.scenes ? asked : asked.filter(fits);
    for (const each of kept) worldOptionsOf(each);
    if (integrators) return kept;
    const usual = kept.map((each) => ({ ...each, integrator: offered[0] }));
    const counts = full
      ? usual.map((each) => each.bodies)
      : bodies
        ? []
        : [SCENES[scene].physics.coupled ? 1000 : 10_000];
    return [
      ...usual,
      ...offered
        .slice(1)
        .flatMap((integrator) => counts.map((count) => ({ scene, bodies: count, integrator }))),
    ];
  });
  if (cases.length === 0)
    throw new InputError("No scene takes that many bodies with that integrator. The most is 4,000,000.");
  return cases;
}

export function entrantsFor({ scene, integrator }: Case, threads: number): Entrant[] {
  const plain = scene in BASELINES && integrator === SCENES[scene].physics.integrators?.[0];
  return CONTENDERS.flatMap((contender): Entrant[] => {
    if (contender.startsWith("js-") && !plain) return [];
    if (contender === "js-tuned")
      return ([64, 32] as const).map((precision) => ({ contender, threads: 1, precision }));
    return [{ contender, threads: contender === "simd-threads" ? threads : 1 }];
  });
}
