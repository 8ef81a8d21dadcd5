import { formatDuration, formatNumber, formatPercentBound } from "../../util/text/index.ts";
import type { Lesson, LessonPart, LessonRun } from "../lesson.ts";
import { readSeries } from "../measure.ts";
import { WRITE_VERLET } from "./exercises.ts";
import { joinParagraphs } from "./shared.ts";

/** Formats the first lane's largest change in energy. The chart's values are already percentages. */
function formatMaxEnergyDrift(run: LessonRun): string {
  const driftPercentages = readSeries(run, /Energy/, 0).map(Math.abs);
  return `${formatNumber(Math.max(...driftPercentages))}%`;
}

const energyDrift: LessonPart = {
  question:
    "An integrator is the method that advances the physics by one step. The simplest, Euler's method, moves each body along its velocity and then updates the velocity. What does it do to these orbits?",
  answers: ["They stay the same size", "They spiral inward", "They spiral outward"],
  right: 2,
  experiment: { scene: "orbits", bodies: 60_000, integrator: "euler", displays: ["60", "144"] },
  fixButton: { label: "Use Verlet integration", changes: { integrator: "verlet" } },
  chartFilter: /Energy/,
  bug: {
    verdict: "dependent",
    snippet: "plain-euler",
    kernelSnippet: "euler",
    explain: (run) =>
      `Each step moves a body along the tangent to its orbit, and a tangent always leads outside the curve. So every step adds energy: at 60 fps, the orbits gain ${formatMaxEnergyDrift(run)} of their starting energy in the first ${formatDuration(run.report.experiment.seconds)}. Shorter steps slow the drift down, but do not stop it.`,
  },
  fix: {
    verdict: "close",
    snippet: "plain-verlet",
    kernelSnippet: "verlet",
    explain: (run) =>
      `A Verlet step is time-reversible: it works the same forward and backward in time, so its errors cancel out over each orbit. During the same ${formatDuration(run.report.experiment.seconds)}, the energy stays within ${formatMaxEnergyDrift(run)} of its starting value.`,
  },
  formula: "error is proportional to dt for Euler, dt² for Verlet, and dt⁴ for Runge–Kutta (RK4)",
};

const stability: LessonPart = {
  question: "These damped springs settle down at 60 fps. What do they do at 9 fps?",
  answers: ["The same, but less smoothly", "They settle sooner", "They explode"],
  right: 2,
  experiment: {
    scene: "springs",
    bodies: 20_000,
    displays: ["9", "60"],
    maxDelta: null,
    view: { layout: "side-by-side" },
  },
  fixButton: { label: "Use the exact solution", changes: { integrator: "exact" } },
  bug: {
    verdict: "unstable",
    snippet: "plain-semi-implicit",
    kernelSnippet: "semi-implicit",
    explain: ({ report }) =>
      joinParagraphs(
        "This integrator is semi-implicit Euler, which updates the velocity before it moves the body. In too long a step, a spring overshoots its rest position, gets pulled back even harder, and then overshoots further.",
        `${report.cause} The rows of softer springs stay stable.`,
      ),
  },
  fix: {
    verdict: "close",
    snippet: "plain-exact",
    kernelSnippet: "exact",
    explain: ({ report }) =>
      `A spring's motion has a closed-form solution: a formula that is exact for a step of any length. The lanes now differ by at most ${formatPercentBound(report.spread)} of the scene's size. To use it in your own code, call spring() from timestep-lab/time.`,
  },
  formula: "semi-implicit Euler is stable while dt < 2 / √stiffness, or a little less with damping",
};

export const integrators: Lesson = {
  title: "Integrators",
  parts: [energyDrift, stability],
  exercise: WRITE_VERLET,
};
