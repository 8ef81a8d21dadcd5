// The cloth scene: a sheet and ropes that hang from a rod. Its deliberate bug makes them sag more at lower frame rates.
import { countBodiesForThreads, SolveVerticalLinks } from "../../runtime/index.ts";
import type { Appearance, Explanation, Physics } from "../../world/index.ts";
import { type ClothLayout, declareClothArrays } from "./arrays.ts";
import { type ClothParams, createClothSolver, splitReferenceStep } from "./solver.ts";
import { countRows, createWeave, hangStrands, measureSag, ROD, SHAPES, STRAND_LENGTH } from "./weave.ts";

export const physics: Physics<ClothParams, ClothLayout> = {
  bodies: { default: 6144, max: 250_000 },
  pageDefaults: { params: { wind: 2 } },
  coupled: true,
  tools: ["grab", "cut", "blow"],
  // The kernel's range counts pairs of points.
  minBodiesForThreads: 2 * countBodiesForThreads(SolveVerticalLinks.grain),
  params: {
    shape: {
      label: "Shape",
      hint: "What hangs from the rod: a sheet, separate ropes, or both.",
      value: SHAPES[0],
      choices: SHAPES,
      restarts: true,
    },
    gravity: {
      label: "Gravity (m/s²)",
      hint: "The downward acceleration. Earth's is about 10 m/s².",
      value: 10,
      range: [0, 30, 0.1],
    },
    compliance: {
      label: "Compliance (m/N)",
      hint: "How far one strand stretches for each newton that pulls on it. Higher is stretchier.",
      value: 0.05,
      range: [0.01, 0.2, 0.005],
    },
    strength: {
      label: "Tearing force (N)",
      hint: "A link tears when it is pulled harder than this. One strand weighs 10 N on Earth.",
      value: 70,
      range: [20, 1000, 1],
    },
    wind: {
      label: "Wind (m/s)",
      hint: "The speed of a gusty wind that blows across the cloth.",
      value: 0,
      range: [0, 10, 0.1],
    },
    corrected: {
      label: "Correct the code",
      hint: "Makes the links take dt into account (XPBD), so the cloth sags equally at every frame rate.",
      value: false,
    },
  },
  benchmark: { counts: [100, 6144] },
  memory: (count) => declareClothArrays(count, countRows(count)),
  bounds: () => ({ left: ROD.left - 0.3, right: ROD.right + 0.3, bottom: -0.15, top: ROD.height + 0.25 }),
  size: () => STRAND_LENGTH,

  create({ count, settings, arrays }, bodies) {
    const weave = createWeave(count, settings.params.shape);
    return {
      start: () => hangStrands(weave, arrays, bodies),
      step: createClothSolver(count, weave, arrays, settings, bodies.queue),
      measureAggregate: () => measureSag(count, arrays),
    };
  },
};

export const appearance: Appearance<ClothParams, ClothLayout> = {
  radius: 0.012,
  glow: 0.3,
  fastSpeed: 5,
  packed: true,
  tintShift: () => 0,
  guides: () => [
    { points: [ROD.left, ROD.height, ROD.right, ROD.height] },
    { points: [ROD.left, 0, ROD.right, 0] },
  ],
  fabric: ({ count, arrays }) => ({
    rows: countRows(count),
    z: arrays.z,
    down: arrays.linkedDown,
    across: arrays.linkedRight,
  }),
};

export const explanation: Explanation<ClothParams, ClothLayout> = {
  about: "The cloth is a mesh of linked points that you can grab, blow and cut.",
  hint: ({ params }) =>
    params.corrected
      ? "Its links take dt into account (XPBD), so it sags equally at every frame rate."
      : "Each step removes a fixed fraction of a link's stretch, so a lower frame rate makes it sag more.",
  derived: (count, { params }) => ({
    "Substeps per 1/60 s": String(splitReferenceStep(count, params.compliance).count),
  }),
  describeScore({ count, arrays }) {
    const sag = measureSag(count, arrays);
    return Number.isNaN(sag) ? "torn" : `sags ${Math.max(sag, 0).toFixed(2)} m`;
  },
  aggregate: {
    name: "sag",
    unit: "m",
    decimals: 2,
    scale: STRAND_LENGTH,
    decides: ({ corrected }) => corrected,
  },
  explainAgreement: ({ params }) =>
    params.corrected
      ? "The cloth is equally stiff in every lane. Its folds may still part, since flutter amplifies any difference."
      : undefined,
  explainDivergence({ params }) {
    if (params.corrected) {
      return {
        cause:
          "The cloth is equally stiff at every frame rate, but folds, tears and flutter amplify the small differences between timesteps.",
      };
    }
    return {
      cause:
        "Each step removes a fixed fraction of a link's stretch, whatever dt is. The cloth therefore stretches more at a low frame rate, and tears sooner at a high one.",
      fix: { label: "Fix it with XPBD", changes: { params: { corrected: true } } },
    };
  },
};
