import { formatPercent } from "../../util/text/index.ts";
import type { Lesson } from "../lesson.ts";
import { type BodyUpdate, simulateBody } from "../measure.ts";
import { blendPerSecond, blendPerStep } from "../snippets.ts";
import { joinParagraphs } from "./shared.ts";

/** The fraction of the way that one step moves a particle's velocity toward its neighbours' velocity. */
const PIC_BLEND = 0.3;

/** Both updates put the particle in still water, where its neighbours' velocity is 0. */
const slowPerStep: BodyUpdate = (body) => blendPerStep(body, 0, PIC_BLEND);
const slowPerSecond: BodyUpdate = (body, dt) => blendPerSecond(body, 0, PIC_BLEND, dt);

/** Formats the fraction of its velocity that a particle still has after 1/30 s. */
function formatVelocityKept(fps: number, update: BodyUpdate): string {
  return formatPercent(simulateBody({ frames: fps / 30, fps, velocity: 1 }, update).velocity);
}

export const waterViscosity: Lesson = {
  title: "Water that thickens",
  parts: [
    {
      question: `To keep this water calm, every step moves each particle's velocity ${formatPercent(PIC_BLEND)} of the way toward its neighbours' velocity. Whose water splashes more?`,
      answers: ["The 30 fps player's", "The 240 fps player's", "They splash equally"],
      right: 0,
      experiment: {
        scene: "fluid",
        bodies: 3000,
        params: { blend: PIC_BLEND },
        displays: ["30", "240"],
        seconds: 3,
        view: { layout: "side-by-side" },
      },
      fixButton: { label: "Blend per second", changes: { params: { corrected: true } } },
      chartFilter: /Energy/,
      bug: {
        verdict: "dependent",
        caption: "At 240 fps the water is thicker: it splashes less and loses its energy sooner.",
        snippet: "blend-per-step",
        explain: () =>
          joinParagraphs(
            `Fluid solvers call this the PIC (particle-in-cell) blend, and it is the per-frame lerp from lesson 2. After 1/30 s in still water, a particle keeps ${formatVelocityKept(30, slowPerStep)} of its velocity at 30 fps, but only ${formatVelocityKept(240, slowPerStep)} at 240 fps.`,
            "Evening out velocities is exactly what viscosity does, so the frame rate decides how thick the water is.",
          ),
      },
      fix: {
        verdict: "close",
        caption: "The splashes still differ, but both lanes lose energy at the same rate.",
        snippet: "blend-per-second",
        explain: () =>
          joinParagraphs(
            `After 1/30 s, a particle now keeps ${formatVelocityKept(240, slowPerSecond)} of its velocity at any frame rate.`,
            "Splashes magnify even the smallest difference, so individual particles still diverge. So the lanes are compared by their total energy. Only a fixed step reproduces every drop.",
          ),
      },
      formula: "blend for a step of dt = 1 − (1 − blend)^(60 × dt)",
    },
  ],
};
