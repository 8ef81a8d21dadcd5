import { resolveWorldOptions } from "../lab/experiment/index.ts";
import {
  getScene,
  getSceneSource,
  type Integrator,
  loadScene,
  type Physics,
  SCENE_NAMES,
  type SceneName,
} from "../sim/index.ts";
import { InputError } from "../util/text/index.ts";
import { BASELINES, hasBaseline } from "./baselines/index.ts";

export const CONTENDERS = ["js-objects", "js", "js-tuned", "wasm", "simd", "simd-threads"] as const;
export type Contender = (typeof CONTENDERS)[number];

export interface Case {
  scene: SceneName;
  source?: string;
  bodies: number;
  /** Absent where the scene has none. */
  integrator?: Integrator;
  /** The whole frame: each step also keeps the previous positions, and packs every body for drawing. */
  frame?: boolean;
}

export interface Entrant {
  contender: Contender;
  threads: number;
  precision?: 32 | 64;
}

export interface Selection {
  scenes?: readonly string[];
  /** For the custom scene, which is then the default. */
  source?: string;
  bodies?: readonly number[];
  integrators?: readonly string[];
  /** Every integrator at every count, which takes several minutes. */
  full?: boolean;
  /** Whole frames in place of steps. */
  frame?: boolean;
}

const FRAME_BODIES = 1_000_000;
const COUNTS = [100, 1000, 10_000, 100_000, 1_000_000, 4_000_000];

function countsFor(physics: Physics, { scenes, full }: Selection): readonly number[] {
  const {
    bodies: { default: usual, max: most },
    benchmark,
    coupled,
  } = physics;
  if (!full && !scenes) return benchmark?.counts ?? [100, 100_000];
  const reach = coupled ? [usual, ...(full ? [most] : [])] : [];
  const counts = COUNTS.filter((count) => count <= (coupled && !full ? usual : most));
  return [...new Set([...counts, ...reach])].sort((a, b) => a - b);
}

/** By default: each scene's usual integrator over a range of counts, and its others at one count. */
export async function planCases(given: Selection = {}): Promise<Case[]> {
  const selection =
    given.source === undefined ? given : { ...given, scenes: [...(given.scenes ?? []), "custom"] };
  const { bodies, integrators, full } = selection;
  const scenes = [...new Set(selection.scenes ?? SCENE_NAMES)] as SceneName[];
  for (const scene of scenes) await loadScene({ scene });
  const cases = scenes.flatMap((scene): Case[] => {
    const source = getSceneSource({ scene, source: given.source });
    const choice = source === undefined ? { scene } : { scene, source };
    const { physics } = getScene(resolveWorldOptions(choice));
    const offered: readonly (Integrator | undefined)[] = physics.integrators ?? [undefined];
    const asked = (bodies ?? countsFor(physics, selection)).flatMap((count) =>
      (integrators ?? [undefined]).map((name) => ({
        ...choice,
        bodies: count,
        integrator: name as Integrator | undefined,
      })),
    );
    // A scene named outright must fit. One that is only among all of them is left out where it does not.
    const fits = ({ bodies: count, integrator }: Case): boolean =>
      count <= physics.bodies.max && (!integrator || offered.includes(integrator));
    const kept = selection.scenes ? asked : asked.filter(fits);
    for (const each of kept) resolveWorldOptions(each);
    if (integrators) return kept;
    const usual = kept.map((each) => ({ ...each, integrator: offered[0] }));
    const counts = full ? usual.map((each) => each.bodies) : bodies ? [] : [physics.coupled ? 1000 : 10_000];
    const framed =
      BASELINES[scene]?.frame && !bodies ? [{ ...usual[0], bodies: FRAME_BODIES, frame: true }] : [];
    return [
      ...usual,
      ...framed,
      ...offered
        .slice(1)
        .flatMap((integrator) => counts.map((count) => ({ ...choice, bodies: count, integrator }))),
    ];
  });
  if (cases.length === 0)
    throw new InputError("No scene takes that many bodies with that integrator. The most is 4,000,000.");
  return given.frame ? cases.flatMap((each) => (each.frame ? [] : { ...each, frame: true })) : cases;
}

export function entrantsFor({ scene, source, integrator, bodies, frame }: Case, threads: number): Entrant[] {
  const plain =
    source !== undefined ||
    (hasBaseline(scene, bodies) && integrator === getScene({ scene }).physics.integrators?.[0]);
  const written = frame ? (BASELINES[scene]?.frame ? ["js-tuned"] : []) : ["js-objects", "js-tuned"];
  return CONTENDERS.flatMap((contender): Entrant[] => {
    if (contender.startsWith("js-") && !(plain && written.includes(contender))) return [];
    if (contender === "js-tuned")
      return ([64, 32] as const).map((precision) => ({ contender, threads: 1, precision }));
    return [{ contender, threads: contender === "simd-threads" ? threads : 1 }];
  });
}
