// The host's side of the cloth solver in assembly/cloth: its tuning and the order of its passes.
import { expm1 } from "../../maths/index.ts";
import {
  ApplyAirDrag,
  BeginClothSubstep,
  createSubarray,
  type Floats,
  IntegrateCloth,
  type Queue,
  SolveHorizontalLinks,
  SolveVerticalLinks,
  type Work,
} from "../../runtime/index.ts";
import type { StepSlice, WorldSettings } from "../../world/index.ts";
import { MAX_WARM_START_SCALE, MIN_SIMULATED_SECONDS, splitIntoSubsteps } from "../shared/substeps.ts";
import { type ClothArrays, countPointPairs, layOutImpulses } from "./arrays.ts";
import { applyPointer, cutLinks } from "./tools.ts";
import { countRows, type Weave } from "./weave.ts";

export type ClothParams = {
  shape: string;
  gravity: number;
  /** The stretch of a whole strand for each newton of tension, in m/N. */
  compliance: number;
  /** The tension at which a link tears, in newtons. */
  strength: number;
  wind: number;
  /** True for XPBD, and false for plain PBD. */
  corrected: boolean;
};

/** In Hz. Plain PBD is tuned to match XPBD at this step rate. */
const REFERENCE_RATE = 60;
/** The limit on dt² / (a link's compliance × a point's mass). Above about 1.2, one iteration leaves the cloth trembling. */
const MAX_SUBSTEP_STIFFNESS = 0.9;
/** In 1/s. The normal drag acts along the cloth's normal, in addition to the air drag. */
const AIR_DRAG = 1.5;
const NORMAL_DRAG = 5;
const FLOOR_DRAG = 20;
/** The substep may get this many times shorter at once. The tension then doubles, which is far from tearing. */
const MAX_SUDDEN_CHANGE = 1.4;
/** In 1/s. It is slow enough that the cloth does not overshoot and whip. */
const STIFFENING_RATE = 2.5;
/** In Hz. */
const GUST_FREQUENCY = 0.3;
/** In seconds. The air, the pointer and tearing change slowly, so they are updated only this often. */
const AIR_INTERVAL = 1 / 120;

/** A strand's compliance and its mass of 1 kg are each divided among its links, so more rows need shorter substeps. */
function computeMaxSubstepDt(count: number, compliance: number): number {
  return Math.min(Math.sqrt(MAX_SUBSTEP_STIFFNESS * compliance) / (countRows(count) - 1), AIR_INTERVAL);
}

/** Returns the substeps of a step at the reference rate. */
export function splitReferenceStep(count: number, compliance: number): { count: number; dt: number } {
  return splitIntoSubsteps(1 / REFERENCE_RATE, computeMaxSubstepDt(count, compliance));
}

/** Returns a function that advances the cloth by one step. */
export function createClothSolver(
  count: number,
  weave: Weave,
  arrays: ClothArrays,
  settings: Readonly<WorldSettings<ClothParams>>,
  queue: Queue,
): (slice: StepSlice) => Work {
  const { rows } = weave;
  const linksPerStrand = rows - 1;
  const pairCount = countPointPairs(count);
  const { even, odd, horizontal, axisStride } = layOutImpulses(count, rows);
  const getImpulses = (offset: number): Floats => createSubarray(arrays.impulses, offset, 0);

  const createLinkArgs = (isVertical: boolean, parity: number, impulseOffset: number) => ({
    ...arrays,
    rows,
    isVertical,
    parity,
    linked: isVertical ? arrays.linkedDown : arrays.linkedRight,
    restLength: isVertical ? weave.verticalRestLength : weave.horizontalRestLength,
    paddedCount: 4 * Math.ceil(count / 4),
    impulseX: getImpulses(impulseOffset),
    impulseY: getImpulses(impulseOffset + axisStride),
    impulseZ: getImpulses(impulseOffset + 2 * axisStride),
    canTear: false,
    dt: 0,
    warmStartScale: 0,
    stiffnessOverDt: 0,
    scaledCompliance: 0,
    tearImpulse: 0,
  });
  // The links within each set share no points: even vertical, odd vertical, even horizontal and odd horizontal.
  const linkSets = [
    createLinkArgs(true, 0, even),
    createLinkArgs(true, 1, odd),
    createLinkArgs(false, 0, horizontal),
    createLinkArgs(false, 1, horizontal),
  ];
  const pointArgs = {
    ...arrays,
    rows,
    axisStride,
    evenImpulses: getImpulses(even),
    oddImpulses: getImpulses(odd),
    horizontalImpulses: getImpulses(horizontal),
    dt: 0,
    warmStartScale: 0,
    gravityDt: 0,
    floorRetention: 0,
  };
  const airArgs = {
    ...arrays,
    rows,
    drag: 0,
    normalDrag: 0,
    windSpeed: 0,
    gustPhase: 0,
    pointerX: 0,
    pointerY: 0,
    pointerVx: 0,
    pointerVy: 0,
    blowing: 0,
  };

  /** `softness` multiplies the links' compliance. */
  function configureLinks(dt: number, referenceDt: number, softness: number): void {
    const { compliance, strength, corrected } = settings.params;
    const complianceTimesMass = compliance / (linksPerStrand * linksPerStrand);
    // This is the scene's deliberate bug. Plain PBD removes a fixed fraction of the stretch in each iteration,
    // which gives the intended compliance only at the reference dt.
    const stiffness = corrected ? 1 : 2 / (1 + complianceTimesMass / (referenceDt * referenceDt));
    for (const links of linkSets) {
      links.dt = dt;
      links.stiffnessOverDt = stiffness / (corrected ? dt : dt * softness);
      links.scaledCompliance = corrected ? (complianceTimesMass * softness) / (dt * dt) : 0;
      links.tearImpulse = strength * linksPerStrand * dt;
    }
  }

  /** Applies the air and the pointer for `dt` seconds, starting `elapsed` seconds into the step. */
  function applyAir(slice: StepSlice, elapsed: number, dt: number): void {
    const inputTime = slice.inputFrom + ((slice.inputTo - slice.inputFrom) * elapsed) / slice.dt;
    applyPointer(arrays, weave, airArgs, settings.input, inputTime, dt);
    airArgs.drag = -expm1(-AIR_DRAG * dt);
    airArgs.normalDrag = -expm1(-NORMAL_DRAG * dt) * (1 - airArgs.drag);
    airArgs.windSpeed = settings.params.wind;
    airArgs.gustPhase = (GUST_FREQUENCY * (slice.time + elapsed)) % 1;
    queue.add(ApplyAirDrag, airArgs);
  }

  function runSubstep(dt: number, canTear: boolean): void {
    const warmStartScale = settings.params.corrected
      ? Math.min(dt / arrays.previousSubstepDt[0], MAX_WARM_START_SCALE)
      : 0;
    arrays.previousSubstepDt[0] = dt;
    pointArgs.warmStartScale = warmStartScale;
    queue.add(BeginClothSubstep, pointArgs, 0, pairCount);
    for (let i = 0; i < linkSets.length; i++) {
      const links = linkSets[i];
      links.warmStartScale = warmStartScale;
      links.canTear = canTear;
      if (links.isVertical) queue.add(SolveVerticalLinks, links, 0, pairCount);
      else if (weave.sheetStrandCount > 1) queue.add(SolveHorizontalLinks, links, 0, weave.strandCount >> 1);
    }
    queue.add(IntegrateCloth, pointArgs);
  }

  return function* (slice) {
    if (slice.dt < MIN_SIMULATED_SECONDS) return;
    const { gravity, compliance, corrected } = settings.params;
    const reference = splitReferenceStep(count, compliance);
    // Plain PBD takes the same number of substeps in every step, as games do, so a long step has long substeps.
    const maxSubstepDt = corrected
      ? computeMaxSubstepDt(count, compliance)
      : slice.dt / (reference.count * slice.fraction);
    const { count: substeps, dt } = splitIntoSubsteps(slice.dt, maxSubstepDt);

    // The cut tool reads the positions, so the queued passes must run first.
    yield queue;
    if (settings.input.length > 0) cutLinks(arrays, weave, settings.input, slice);
    // The cloth's stretch follows the square of its substep. If that gets much shorter, as after a hitch or a change of
    // settings, the links would snap back at once and tear. So they stiffen gradually.
    const usualDt = corrected ? maxSubstepDt : dt;
    const easedDt = arrays.previousSubstepDt[0] * (1 + expm1(-STIFFENING_RATE * slice.dt));
    const excess = easedDt / (MAX_SUDDEN_CHANGE * usualDt);
    const softness = Math.max(excess * excess, 1);
    configureLinks(dt, reference.dt, softness);
    pointArgs.dt = dt;
    pointArgs.gravityDt = gravity * dt;
    pointArgs.floorRetention = 1 + expm1(-FLOOR_DRAG * dt);

    const substepsPerAirUpdate = Math.max(Math.round(AIR_INTERVAL / dt), 1);
    // Part of a step can have shorter, stiffer substeps than a whole one, which must not tear the cloth.
    const isWholeStep = slice.fraction === 1;
    for (let substep = 0; substep < substeps; substep++) {
      const updatesAir = substep % substepsPerAirUpdate === 0;
      if (updatesAir) applyAir(slice, substep * dt, Math.min(substepsPerAirUpdate, substeps - substep) * dt);
      runSubstep(dt, updatesAir && isWholeStep);
      // The grab tool reads the positions. The last passes are left, to share a job with those that follow the step.
      if (substep + 1 < substeps) yield queue;
    }
    if (softness > 1) arrays.previousSubstepDt[0] = easedDt;
  };
}
