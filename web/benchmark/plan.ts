// Turns the user's choice of scenes, body counts and integrators into the list of cases to time.
import {
  getScene,
  getSceneSource,
  INTEGRATORS,
  type Integrator,
  loadScene,
  type Physics,
  resolveOptions,
  SCENE_NAMES,
  type SceneName,
} from "../sim/index.ts";
import { formatInteger, quote, SettingError } from "../util/text/index.ts";
import { BASELINES } from "./baselines/index.ts";
import type { BenchmarkCase } from "./case.ts";

export interface PlanOptions {
  /** The default is every scene. */
  scenes?: readonly string[];
  /** The JavaScript of a custom scene. If it is given, `custom` is added to `scenes`. */
  source?: string;
  /** The user's own module for one step of the custom scene. It implements one integrator, so only one is timed. */
  against?: string;
  bodies?: readonly number[];
  integrators?: readonly string[];
  /** Times every integrator at every body count, which takes several minutes. */
  full?: boolean;
  /** Times whole frames instead of steps. */
  frame?: boolean;
}

/** The body counts for a scene that the user named, and for a full run. */
const SWEEP_BODY_COUNTS = [100, 1000, 10_000, 100_000, 1_000_000, 4_000_000];
/** One small and one large world, for a run over every scene where a scene lists no counts of its own. */
const QUICK_BODY_COUNTS = [100, 100_000];
/** The user's own code is timed in one world that fits the processor's cache and one that does not, so that a try is quick. */
const RACE_BODY_COUNTS = [1000, 100_000];
/** A source's slowest contenders take minutes over larger worlds, so those are left to a full run. */
const MAX_QUICK_SOURCE_BODIES = 100_000;
/** Outside a full run, each non-default integrator is timed at only this body count, to keep the run short. */
const OTHER_INTEGRATOR_BODIES = 10_000;
/** The same for a scene whose bodies interact, where a step costs far more per body. */
const OTHER_INTEGRATOR_COUPLED_BODIES = 1000;
/** The body count of the one whole-frame case that is added for a scene with a whole-frame baseline. */
const WHOLE_FRAME_BODIES = 1_000_000;

function chooseBodyCounts(
  { bodies, benchmark, coupled }: Physics,
  { scenes, full, against, source }: PlanOptions,
): readonly number[] {
  if (!full && against !== undefined)
    return coupled ? [RACE_BODY_COUNTS[0], bodies.default] : RACE_BODY_COUNTS;
  if (!full && !scenes) return benchmark?.counts ?? QUICK_BODY_COUNTS;
  // Large worlds of interacting bodies are slow, so only a full run goes beyond their default count.
  const maxCount = coupled && !full ? bodies.default : bodies.max;
  const isTooSlow = (count: number): boolean =>
    !full && source !== undefined && count > MAX_QUICK_SOURCE_BODIES;
  const counts = new Set(SWEEP_BODY_COUNTS.filter((count) => count <= maxCount && !isTooSlow(count)));
  if (coupled) counts.add(bodies.default).add(maxCount);
  return [...counts].sort((a, b) => a - b);
}

function supportsIntegrator({ integrators }: Physics, integrator: string | undefined): boolean {
  return !integrator || (integrators?.includes(integrator as Integrator) ?? false);
}

function planScene(scene: SceneName, options: PlanOptions): BenchmarkCase[] {
  const source = getSceneSource({ scene, source: options.source });
  const { against } = options;
  const sceneChoice =
    source === undefined ? { scene } : { scene, source, ...(against !== undefined && { against }) };
  const { physics } = getScene(sceneChoice);
  const createCase = (bodies: number, integrator: string | undefined): BenchmarkCase => ({
    ...sceneChoice,
    bodies,
    integrator: integrator as Integrator | undefined,
  });

  let requested = (options.bodies ?? chooseBodyCounts(physics, options)).flatMap((bodies) =>
    (options.integrators ?? [undefined]).map((integrator) => createCase(bodies, integrator)),
  );
  // A run over every scene skips the cases that a scene cannot run. For a named scene they are an error.
  if (!options.scenes) {
    requested = requested.filter(
      ({ bodies, integrator }) => bodies <= physics.bodies.max && supportsIntegrator(physics, integrator),
    );
  }
  for (const { against: _against, ...worldOptions } of requested) resolveOptions(worldOptions);
  if (options.integrators) return requested;

  const [defaultIntegrator, ...otherIntegrators] = physics.integrators ?? [];
  const bodyCounts = requested.map(({ bodies }) => bodies);
  const cases = bodyCounts.map((bodies) => createCase(bodies, defaultIntegrator));
  if (!options.bodies && BASELINES[scene]?.tunedFrame)
    cases.push({ ...createCase(WHOLE_FRAME_BODIES, defaultIntegrator), frame: true });
  for (const integrator of against !== undefined && source !== undefined ? [] : otherIntegrators) {
    if (options.full) cases.push(...bodyCounts.map((bodies) => createCase(bodies, integrator)));
    else if (!options.bodies)
      cases.push(
        createCase(physics.coupled ? OTHER_INTEGRATOR_COUPLED_BODIES : OTHER_INTEGRATOR_BODIES, integrator),
      );
  }
  return cases;
}

/** Says which setting is at fault when a run over every scene has skipped them all. */
function createEmptyPlanError({ bodies = [], integrators }: PlanOptions): SettingError {
  const candidates = SCENE_NAMES.map((scene) => getScene({ scene }).physics).filter(
    (physics) => integrators?.some((integrator) => supportsIntegrator(physics, integrator)) ?? true,
  );
  if (candidates.length === 0) {
    const problem = `must be one of ${INTEGRATORS.join(", ")}, not ${quote(integrators?.[0] ?? "")}.`;
    return new SettingError(["integrator"], "The integrator", problem);
  }
  const maxBodies = formatInteger(Math.max(...candidates.map((physics) => physics.bodies.max)));
  const scope = integrators ? `any scene with the ${integrators.join(" or ")} integrator` : "any scene";
  const problem = `must be at most ${maxBodies}, the maximum for ${scope}, not ${formatInteger(Math.min(...bodies))}.`;
  return new SettingError(["bodies"], "The number of bodies", problem);
}

/**
 * Lists the cases to time. By default, each scene runs with its default integrator at several body counts, and
 * with each of its other integrators at one count. Throws a `SettingError` if an option is invalid.
 */
export async function planCases(options: PlanOptions = {}): Promise<BenchmarkCase[]> {
  const namedScenes = options.source === undefined ? options.scenes : [...(options.scenes ?? []), "custom"];
  const scenes = [...new Set(namedScenes ?? SCENE_NAMES)] as SceneName[];
  for (const scene of scenes) await loadScene({ scene });
  const cases = scenes.flatMap((scene) => planScene(scene, { ...options, scenes: namedScenes }));
  if (cases.length === 0) throw createEmptyPlanError(options);
  if (!options.frame) return cases;
  // Every step case becomes a whole-frame case, so the plan's own whole-frame cases are not needed.
  return cases.filter(({ frame }) => !frame).map((stepCase) => ({ ...stepCase, frame: true }));
}
