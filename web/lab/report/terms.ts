// One-line explanations of the terms that the product has to use. The page's tooltips, its help and the
// reports' legends all take them from here.
import type { Verdict } from "../comparison/index.ts";

export const VERDICT_MEANINGS: Record<Verdict, string> = {
  identical: "Every run has exactly the same state at the same game time.",
  close: "The runs differ, but by less than the tolerance.",
  dependent: "The runs differ by more than the tolerance, or their steps are so long that they all go wrong.",
  unstable: "The simulation blew up: bodies flew off, became NaN, or gained energy from nowhere.",
  inconclusive: "Too little could be tested, so this is neither a pass nor a failure.",
};

export const TERMS = {
  Lane: "One copy of the game, run at one frame rate. Each lane has its own colour.",
  Frame: "One picture on the display. A frame may take several steps, one, or none.",
  Step: "One update of the simulation, which advances it by dt seconds.",
  "Game time": "The time that has been simulated. Lanes are compared at equal game time.",
  "Wall time": "The real time that has passed, as a clock on the wall shows it.",
  Hitch: "One very long frame, as when a game stalls to load something.",
  Spread:
    "How far apart two lanes get. It is usually the RMS distance between the same bodies, as a percentage of the scene's size.",
  "Error vs exact": "The RMS distance from the exact solution, as a percentage of the scene's size.",
  Judder:
    "How uneven the motion looks: the typical error in a frame's motion, as a percentage of that motion.",
  "Time lost": "Wall time that was never simulated, because the clamp or the step cap discarded it.",
  "Time ledger":
    "Where the wall time went: simulated, pending in the accumulator, clamped, dropped or scaled.",
  "State hash":
    "A checksum of every body's state at one step. Lanes that diverged earlier can match again if the scene restarts.",
  Backend: "The code that runs the steps: WebAssembly with SIMD, plain WebAssembly, or JavaScript.",
} as const;

export type Term = keyof typeof TERMS;
