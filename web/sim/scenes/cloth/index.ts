import { expm1 } from "../../maths/index.ts";
import {
  BlowOnCloth,
  countBodiesForThreads,
  createSubarray,
  LoadCloth,
  MoveCloth,
  PullAcross,
  PullDown,
} from "../../runtime/index.ts";
import type { Appearance, Explanation, Physics, StepSlice } from "../../world/index.ts";
import { splitIntoSubsteps } from "../shared/substeps.ts";
import { cut, moveHand } from "./hand.ts";
import { hang, memory, pullsPlan, ROD, rowsFor, SHAPES, sagOf, weaveOf } from "./weave.ts";

type Params = {
  shape: string;
  gravity: number;
  compliance: number;
  strength: number;
  wind: number;
  corrected: boolean;
};
type Memory = ReturnType<typeof memory>;

const TUNED_AT = 60;
/** dt² / (a link's compliance × a point's mass). Past about 1.2, one visit to each link leaves it trembling. */
const SUBSTEP_HARDNESS = 0.9;
/** Per second. */
const DRAG = 1.5;
const FACE_DRAG = 5;
const FLOOR_DRAG = 20;
const GUSTS = 0.3;
/** The air and the hand change slowly, so they are worked out only this often. */
const AIR_EVERY = 1 / 120;

/** A thread's compliance and its 1 kg are each shared among its links. */
const longestSubstep = (count: number, compliance: number): number =>
  Math.min(Math.sqrt(SUBSTEP_HARDNESS * compliance) / (rowsFor(count) - 1), AIR_EVERY);

export const physics: Physics<Params, Memory> = {
  bodies: { default: 6144, max: 250_000 },
  pageDefaults: { params: { wind: 2 } },
  coupled: true,
  tools: ["grab", "cut", "blow"],
  minBodiesForThreads: 2 * countBodiesForThreads(PullDown.grain),
  params: {
    shape: { label: "Shape", value: SHAPES[0], choices: SHAPES, restarts: true },
    gravity: { label: "Gravity (m/s²)", value: 10, range: [0, 30, 0.1] },
    compliance: { label: "Compliance (m/N)", value: 0.05, range: [0.01, 0.2, 0.005] },
    strength: { label: "Tears at (N)", value: 70, range: [20, 1000, 1] },
    wind: { label: "Wind (m/s)", value: 0, range: [0, 10, 0.1] },
    corrected: { label: "Correct the code", value: false },
  },
  benchmark: { counts: [100, 6144] },
  memory,
  bounds: () => ({ left: ROD.left - 0.3, right: ROD.right + 0.3, bottom: -0.15, top: ROD.height + 0.25 }),
  size: () => 5,

  create({ count, settings, arrays }, bodies) {
    const { queue } = bodies;
    const weave = weaveOf(count, settings.params.shape);
    const { rows, threads } = weave;
    const { span: axisSpan, ...starts } = pullsPlan(count);
    const pairs = 4 * Math.ceil(count / 8);
    const pulls = (start: number, axis = 0) => createSubarray(arrays.pulls, start + axis * axisSpan, 0);
    const linksOf = (parity: number, start: number) => ({
      ...arrays,
      ...{ rows, parity, padded: (count + 3) & ~3 },
      ...{ pullX: pulls(start), pullY: pulls(start, 1), pullZ: pulls(start, 2) },
      ...(start === starts.sideways
        ? { joined: arrays.across, length: weave.acrossLength }
        : { joined: arrays.down, length: weave.downLength }),
      ...{ tears: false, dt: 0, carried: 0, stiffnessRate: 0, softness: 0, strongest: 0 },
    });
    const links = [starts.even, starts.odd, starts.sideways, starts.sideways].map((start, kind) =>
      linksOf(kind & 1, start),
    );
    const points = {
      ...arrays,
      ...{
        even: pulls(starts.even),
        odd: pulls(starts.odd),
        sideways: pulls(starts.sideways),
        span: axisSpan,
      },
      ...{ rows, dt: 0, carried: 0, fall: 0, sliding: 0 },
    };
    const air = {
      ...arrays,
      rows,
      drag: 0,
      faceDrag: 0,
      wind: 0,
      gusts: 0,
      handX: 0,
      handY: 0,
      handVx: 0,
      handVy: 0,
      blowing: 0,
    };

    function tuneLinks(dt: number, tunedDt: number): void {
      const { compliance, strength, corrected } = settings.params;
      const give = compliance / ((rows - 1) * (rows - 1));
      // The bug: each visit undoes a set share of the error, which is as stiff as was meant only at one dt.
      const stiffness = corrected ? 1 : 2 / (1 + give / (tunedDt * tunedDt));
      for (const each of links) {
        each.dt = dt;
        each.stiffnessRate = stiffness / dt;
        each.softness = corrected ? give / (dt * dt) : 0;
        each.strongest = strength * (rows - 1) * dt;
      }
    }

    function blow(span: StepSlice, from: number, dt: number): void {
      queue.run();
      if (settings.input.length > 0 || arrays.hand[0] || air.blowing) {
        const time = span.inputFrom + ((span.inputTo - span.inputFrom) * from) / span.dt;
        moveHand(arrays, air, settings.input, { time, dt, spacing: weave.downLength });
      }
      air.drag = -expm1(-DRAG * dt);
      air.faceDrag = -expm1(-FACE_DRAG * dt) * (1 - air.drag);
      air.wind = settings.params.wind;
      air.gusts = (GUSTS * (span.time + from)) % 1;
      queue.add(BlowOnCloth, air);
    }

    function takeSubstep(tears: boolean): void {
      const { dt } = points;
      points.carried = settings.params.corrected ? Math.min(dt / arrays.lastSubstep[0], 2) : 0;
      arrays.lastSubstep[0] = dt;
      queue.add(LoadCloth, points, 0, pairs);
      for (let kind = 0; kind < links.length; kind++) {
        links[kind].carried = points.carried;
        links[kind].tears = tears;
        if (kind < 2) queue.add(PullDown, links[kind], 0, pairs);
        else if (weave.inSheet > 1) queue.add(PullAcross, links[kind], 0, threads >> 1);
      }
      queue.add(MoveCloth, points);
    }

    return {
      start: () => hang(weave, arrays, bodies),

      step(span) {
        const { gravity, compliance, corrected } = settings.params;
        const longest = longestSubstep(count, compliance);
        const tuned = splitIntoSubsteps(1 / TUNED_AT, longest);
        const { count: substeps, dt } = splitIntoSubsteps(
          span.dt,
          corrected ? longest : span.dt / (tuned.count * span.fraction),
        );
        queue.run();
        if (settings.input.length > 0) cut(arrays, rows, settings.input, span);
        tuneLinks(dt, tuned.dt);
        points.dt = dt;
        points.fall = gravity * dt;
        points.sliding = 1 + expm1(-FLOOR_DRAG * dt);
        const between = Math.max(Math.round(AIR_EVERY / dt), 1);
        for (let substep = 0; substep < substeps; substep++) {
          if (substep % between === 0) blow(span, substep * dt, Math.min(between, substeps - substep) * dt);
          // A piece of a step, as at a checkpoint, is stiffer than any that the lane takes.
          takeSubstep(substep % between === 0 && span.fraction === 1);
        }
      },

      measureAggregate: () => sagOf(count, arrays),
    };
  },
};

export const appearance: Appearance<Params, Memory> = {
  radius: 0.012,
  glow: 0.3,
  fastSpeed: 5,
  packed: true,
  tintShift: () => 0,
  guides: () => [
    { points: [ROD.left, ROD.height, ROD.right, ROD.height] },
    { points: [ROD.left, 0, ROD.right, 0] },
  ],
  fabric: ({ count, arrays: { z, down, across } }) => ({ rows: rowsFor(count), z, down, across }),
};

export const explanation: Explanation<Params, Memory> = {
  about: "Points held together by links, to grab, blow and tear.",
  hint: ({ params }) =>
    params.corrected
      ? "Each link has a compliance (XPBD), so it hangs as low on any display."
      : "Each link has a stiffness per iteration, so longer steps let it hang lower.",
  derived: (count, { params }) => ({
    "Substeps in 1/60 s": String(
      splitIntoSubsteps(1 / TUNED_AT, longestSubstep(count, params.compliance)).count,
    ),
  }),
  describeScore({ count, arrays }) {
    const sag = sagOf(count, arrays);
    return Number.isNaN(sag) ? "torn" : `sags ${Math.max(sag, 0).toFixed(2)} m`;
  },
  aggregate: { name: "sag", unit: "m", decimals: 2 },
  explainDivergence: ({ params }) =>
    params.corrected
      ? {
          cause: "Folds, tears and flutter magnify any difference in the steps.",
        }
      : {
          cause:
            "A stiffness per iteration is softer in a longer step, so at a low frame rate cloth stretches, and at a high one it tears sooner.",
          fix: { label: "Fix it with XPBD", changes: { params: { corrected: true } } },
        },
};
