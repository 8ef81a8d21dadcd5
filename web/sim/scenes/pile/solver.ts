// The host's side of the contact solver in assembly/pile: its arrays, its tuning and the order of its passes.
import {
  type Arrays,
  BuildNeighbourLists,
  COLUMN,
  Contact,
  DiscState,
  FindMaxSpeed,
  floats,
  ints,
  MAX_NEIGHBOURS,
  PackDiscs,
  PrepareContacts,
  PrepareWallContacts,
  type Queue,
  RECORD_WORDS,
  SolveContacts,
  saved,
  UnpackDiscs,
  type Work,
} from "../../runtime/index.ts";
import { type Positions, VELOCITIES } from "../../world/index.ts";
import { createGrid, declareGridArrays, sortIntoCells } from "../shared/grid.ts";
import { declareWallArrays, type Walls } from "../shared/walls.ts";
import { computeSlabBounds, createWallConfig, DISC_RADIUS } from "./starts.ts";

export type ContactParams = {
  gravity: number;
  friction: number;
  restitution: number;
  /** Substeps per 1/60 s, or 0 to choose the count automatically. */
  substeps: number;
};

/** Substep counts are given per frame at this frame rate, in Hz. */
export const REFERENCE_RATE = 60;
/** The automatic substep count per 1/60 s is never below this. With fewer, a pile can gain energy. */
export const MIN_AUTO_SUBSTEPS = 9;
/** A step that is longer than this many 60ths of a second gets longer substeps instead of more, to bound its cost. */
export const MAX_FRAMES_PER_STEP = 8;

/**
 * In metres. Discs within a margin of touching are listed as neighbours, and the margin grows with the
 * fastest disc's speed. A wider margin makes the lists last longer, but gives them more contacts to solve.
 */
const MIN_MARGIN = 0.03;
const MAX_MARGIN = 0.2;
const MIN_CELL_SIZE = 2 * DISC_RADIUS + MIN_MARGIN;
/** Neighbour lists are kept for at least this many substeps, however fast the discs move, to bound their cost. */
const MIN_SUBSTEPS_PER_REBUILD = 2;
/** The fraction of its overlap that a contact tries to remove in one substep (Baumgarte stabilisation). */
const BAUMGARTE_FACTOR = 0.7;
/** How strongly a contact resists its average closing velocity. This damps the slow oscillation of a deep pile. */
const AVERAGE_DAMPING = 0.7;
/** Damping can never reduce a contact's push below this fraction of the rigid correction. */
const MIN_RIGID_FRACTION = 0.25;
/**
 * A bounce also reflects the speed that gravity added in that substep. Up to this restitution, the bounce
 * loses more than that anyway. Above it, that speed is removed explicitly, or a disc would climb.
 */
const NEARLY_ELASTIC_RESTITUTION = 0.95;
/** In 1/s. The cap keeps 1 / dt finite in 32 bits for a vanishingly short step. */
const MAX_INVERSE_DT = 1e12;
/** These are subtracted before rounding a substep count up, so that rounding error does not add a substep. */
const AUTO_COUNT_TOLERANCE = 1e-9;
const STEP_COUNT_TOLERANCE = 1e-3;

/**
 * Returns the number of substeps per 1/60 s. Overlap is proportional to depth × dt², and the pile's depth to
 * √count, so the automatic number grows as the fourth root of the disc count.
 */
export function countSubstepsPerFrame(count: number, { substeps }: ContactParams): number {
  if (substeps > 0) return Math.ceil(substeps);
  return Math.max(MIN_AUTO_SUBSTEPS, Math.ceil(0.9 * Math.sqrt(Math.sqrt(count)) - AUTO_COUNT_TOLERANCE));
}

/** assembly/pile/layout.ts describes the records, blocks and lists. */
export function declarePileArrays(count: number) {
  const blockCount = Math.ceil(count / 4);
  const records = floats(4 * blockCount * RECORD_WORDS);
  return {
    ...VELOCITIES,
    averageVx: saved(COLUMN),
    averageVy: saved(COLUMN),
    radius: COLUMN,
    ...declareGridArrays(count, computeSlabBounds(count), MIN_CELL_SIZE),
    maxSpeedSquared: floats(1),
    discs: records,
    sortedX: COLUMN,
    sortedY: COLUMN,
    sortedRadii: COLUMN,
    blocks: floats(blockCount * DiscState.WordCount),
    lists: ints(blockCount * MAX_NEIGHBOURS * Contact.WordCount),
    listBounds: ints(2 * blockCount),
    terms: records,
    velocities: records,
    nextTerms: records,
    nextVelocities: records,
    ...declareWallArrays(createWallConfig(count)),
    wallNormalsX: COLUMN,
    wallNormalsY: COLUMN,
    wallGaps: COLUMN,
  };
}

export type PileLayout = ReturnType<typeof declarePileArrays>;

/** Returns a function that advances the discs by a step of `stepDt` seconds. */
export function createContactSolver(
  count: number,
  arrays: Positions & Arrays<PileLayout>,
  walls: Walls,
  queue: Queue,
): (stepDt: number, params: ContactParams) => Work {
  const bounds = computeSlabBounds(count);
  const paddedCount = 4 * Math.ceil(count / 4);
  // The average velocity spans this many substeps. A deeper pile oscillates more slowly, so it needs more.
  const averagingWindow = Math.max(64, 0.64 * Math.sqrt(count));
  const grid = { ...arrays, ...createGrid(arrays, bounds, MIN_CELL_SIZE), margin: 0 };
  const args = {
    ...arrays,
    ...walls.samplerArgs,
    boxWidth: bounds.right,
    minRigidFraction: MIN_RIGID_FRACTION,
    dt: 0,
    inverseDt: 0,
    stiffness: 0,
    averageBlend: 0,
    averageDamping: 0,
    gravityDt: 0,
    minBounceLoss: 0,
    friction: 0,
    restitution: 0,
    hasFrictionOrBounce: false,
    hasWalls: false,
  };

  function swapBuffers(): void {
    const { terms, velocities } = args;
    args.terms = args.nextTerms;
    args.velocities = args.nextVelocities;
    args.nextTerms = terms;
    args.nextVelocities = velocities;
  }

  /** Rebuilds the neighbour lists, and then takes some substeps with them. */
  function* runSubsteps(substeps: number): Work {
    grid.cellSize = 2 * DISC_RADIUS + grid.margin;
    sortIntoCells(queue, grid);
    queue.add(PackDiscs, args);
    queue.add(BuildNeighbourLists, grid, 0, paddedCount);
    queue.add(PrepareContacts, args, 0, paddedCount);
    if (args.hasWalls) queue.add(PrepareWallContacts, args, 0, paddedCount);
    for (let substep = 0; substep < substeps; substep++) {
      swapBuffers();
      queue.add(SolveContacts, args, 0, paddedCount);
      yield queue;
    }
    queue.add(UnpackDiscs, args);
  }

  return function* (stepDt, params) {
    const { gravity, friction, restitution } = params;
    const substepsPerFrame = countSubstepsPerFrame(count, params);
    const frames = Math.min(REFERENCE_RATE * stepDt, MAX_FRAMES_PER_STEP);
    const substeps = Math.max(1, Math.ceil(substepsPerFrame * frames - STEP_COUNT_TOLERANCE));
    const dt = stepDt / substeps;
    // A substep that is shorter than the nominal one pushes less, so discs are equally stiff at any frame rate.
    const nominalDt = Math.max(1 / (REFERENCE_RATE * substepsPerFrame), dt);
    args.dt = dt;
    args.inverseDt = Math.min(1 / dt, MAX_INVERSE_DT);
    args.stiffness = (BAUMGARTE_FACTOR * dt) / (nominalDt * nominalDt);
    args.averageBlend = dt / nominalDt / averagingWindow;
    args.averageDamping = (AVERAGE_DAMPING * averagingWindow * dt) / nominalDt;
    args.gravityDt = gravity * dt;
    args.minBounceLoss = restitution > NEARLY_ELASTIC_RESTITUTION ? args.gravityDt : 0;
    args.friction = friction;
    args.restitution = restitution;
    args.hasFrictionOrBounce = Math.fround(friction) + Math.fround(restitution) > 0;
    args.hasWalls = !walls.isEmpty;

    let remaining = substeps;
    while (remaining > 0) {
      // The lists are valid until two discs could have crossed the margin, so a calm pile builds them once a step.
      queue.add(FindMaxSpeed, args);
      yield queue;
      const maxApproachPerSubstep = 2 * Math.sqrt(arrays.maxSpeedSquared[0]) * dt;
      const safeSubsteps = Math.floor(MAX_MARGIN / maxApproachPerSubstep);
      const listLifetime = Math.min(remaining, Math.max(MIN_SUBSTEPS_PER_REBUILD, safeSubsteps));
      grid.margin = Math.min(MIN_MARGIN + listLifetime * maxApproachPerSubstep, MAX_MARGIN);
      yield* runSubsteps(listLifetime);
      remaining -= listLifetime;
    }
  };
}
