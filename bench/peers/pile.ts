import { formatInteger, formatPercent } from "../../web/util/text/index.ts";
import { pileQuality } from "../pile-quality.ts";
import type { Contest } from "./contest.ts";
import { box2d, matter, rapier } from "./pile-engines.ts";

export const pile: Contest = {
  scene: "pile",
  bodies: 10_000,
  steps: 600,
  peers: { "Box2D v3 SIMD": box2d, "Rapier SIMD": rapier, "Matter.js": matter },
  judge(end) {
    const { meanOverlap, worstOverlap, rmsSpeed, escaped } = pileQuality(end);
    return {
      "Mean overlap": formatPercent(meanOverlap),
      "Worst overlap": formatPercent(worstOverlap),
      "RMS speed": rmsSpeed.toFixed(3),
      Escaped: formatInteger(escaped),
    };
  },
  note: "The others are general rigid-body engines, with rotation, joints and any shape. Ours handles only discs.",
};
