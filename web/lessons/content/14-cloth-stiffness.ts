import type { Lesson } from "../lesson.ts";
import { type BodyUpdate, simulateBody } from "../measure.ts";
import { stepLinkWithCompliance, stepLinkWithStiffness } from "../snippets.ts";

/** Gravity in the worked example, in m/s², rounded to keep the numbers simple. */
const GRAVITY = 10;
/** The link's stretch per unit of force, in m/N. */
const COMPLIANCE = 0.025;
/** The stiffness that matches `COMPLIANCE` at 60 fps. */
const TUNED_STIFFNESS = 1 / (1 + COMPLIANCE * 60 * 60);
/** The weight has stopped bouncing by this time, at every frame rate quoted. */
const SETTLING_SECONDS = 200;

const hangWithStiffness: BodyUpdate = (body, dt) => stepLinkWithStiffness(body, GRAVITY, TUNED_STIFFNESS, dt);
const hangWithCompliance: BodyUpdate = (body, dt) => stepLinkWithCompliance(body, GRAVITY, COMPLIANCE, dt);

function formatSag(fps: number, update: BodyUpdate): string {
  const { x } = simulateBody({ frames: SETTLING_SECONDS * fps, fps }, update);
  return `${x.toFixed(2)} m`;
}

export const clothStiffness: Lesson = {
  title: "Cloth that sags",
  parts: [
    {
      question:
        "This cloth is made of particles joined by links. On every step, each link removes a fixed fraction of its stretch, tuned at 60 fps. At which frame rate does the cloth hang lower?",
      answers: ["30 fps", "144 fps", "It hangs the same at both"],
      right: 0,
      experiment: { scene: "cloth", bodies: 2400, seconds: 3, view: { layout: "side-by-side" } },
      fixButton: { label: "Use compliance (XPBD)", changes: { params: { corrected: true } } },
      chartFilter: /Sag/,
      bug: {
        verdict: "dependent",
        caption: "At 30 fps the cloth stretches like rubber. At 144 fps it hardly stretches at all.",
        snippet: "stiffness",
        explain: () =>
          `In each step, gravity adds a stretch that is proportional to dt², but the fraction that the link removes (its stiffness) ignores dt. A single weight that is tuned to sag ${formatSag(60, hangWithStiffness)} at 60 fps sags ${formatSag(30, hangWithStiffness)} at 30 fps and ${formatSag(144, hangWithStiffness)} at 144 fps.`,
      },
      fix: {
        verdict: "close",
        caption: "The cloth hangs equally low in both lanes.",
        snippet: "compliance",
        explain: () =>
          `Compliance is how many metres a link stretches per newton of force, so it is a property of the material. XPBD (extended position-based dynamics) computes the fraction to remove from the compliance and dt. The weight now sags ${formatSag(30, hangWithCompliance)} at any frame rate.`,
      },
      formula: "stiffness = 1 / (1 + compliance × mass / dt²)",
    },
  ],
};
