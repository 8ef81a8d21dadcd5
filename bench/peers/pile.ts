import { formatInteger, formatPercent } from "../../web/util/text/index.ts";
import { measurePileQuality } from "../pile-quality.ts";
import type { EngineComparison } from "./comparison.ts";
import { createBox2DPile, createMatterPile, createRapierPile } from "./pile-engines.ts";

export const pile: EngineComparison = {
  scene: "pile",
  bodies: 10_000,
  steps: 600,
  peers: { "Box2D v3 SIMD": createBox2DPile, "Rapier SIMD": createRapierPile, "Matter.js": createMatterPile },
  measureQuality(finalState) {
    const { meanOverlap, maxOverlap, rmsSpeed, escaped } = measurePileQuality(finalState);
    return {
      "Mean overlap": formatPercent(meanOverlap),
      "Max overlap": formatPercent(maxOverlap),
      "RMS speed (m/s)": rmsSpeed.toFixed(3),
      Escaped: formatInteger(escaped),
    };
  },
  note:
    "Overlaps are percentages of a disc's diameter.\n" +
    "The others are general rigid-body engines, with rotation, joints and any shape. Ours handles only discs.",
};
