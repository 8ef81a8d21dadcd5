// Lesson 11: how the method of a step decides its error.
import { formatDuration, formatNumber, formatPercentBound } from "../util/text/index.ts";
import { type Lesson, type Run, seriesIn } from "./lesson.ts";

const drift = (run: Run): string => `${formatNumber(Math.max(...seriesIn(run, /Energy/, 0).map(Math.abs)))}%`;

export const integrators: Lesson = {
  title: "Integrators",
  parts: [
    {
      question:
        "Euler's method moves each body along its velocity, then updates the velocity. What do the orbits do?",
      answers: ["They hold", "They fall inward", "They spiral outward"],
      right: 2,
      experiment: { scene: "orbits", bodies: 60_000, integrator: "euler", displays: ["60", "144"] },
      flip: { label: "Use Verlet", changes: { integrator: "verlet" } },
      charts: /Energy/,
      bug: {
        verdict: "dependent",
        code: "plain-euler",
        kernel: "euler",
        text: (run) =>
          `A tangent always leaves the curve on the outside, so every step adds energy: ${drift(run)} in the first ${formatDuration(run.report.experiment.seconds)} at 60 fps. Shorter steps only slow the leak.`,
      },
      fix: {
        verdict: "close",
        code: "plain-verlet",
        kernel: "verlet",
        text: (run) =>
          `Verlet's step is the same forward and backward in time, so its errors cancel round an orbit. Over the same ${formatDuration(run.report.experiment.seconds)} the energy stays within ${drift(run)}.`,
      },
      formula: "error ∝ dt for Euler, dt² for Verlet, dt⁴ for RK4",
    },
    {
      question: "These damped springs are calm at 60 fps. What do they do at 9?",
      answers: ["The same, less smoothly", "They die out sooner", "They explode"],
      right: 2,
      experiment: {
        scene: "springs",
        bodies: 20_000,
        displays: ["9", "60"],
        maxDelta: null,
        view: { layout: "side-by-side" },
      },
      flip: { label: "Use the exact step", changes: { integrator: "exact" } },
      bug: {
        verdict: "unstable",
        code: "plain-semi-implicit",
        kernel: "semi-implicit",
        text: ({ report }) =>
          `${report.cause} It overshoots, is pulled back harder, and overshoots further. The softer rows survive.`,
      },
      fix: {
        verdict: "close",
        code: "plain-exact",
        kernel: "exact",
        text: ({ report }) =>
          `A spring has a closed form, which is right for a step of any length. The lanes stay within ${formatPercentBound(report.spread)}. In your own code it is spring() from timestep-lab/time.`,
      },
      formula: "stable while dt < 2 / √stiffness, or a little less with damping",
    },
  ],
};
