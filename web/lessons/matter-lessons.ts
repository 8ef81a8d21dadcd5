// Lessons 13 and 14: the same bugs, hidden inside the solvers of water and cloth.
import { formatPercent } from "../util/text/index.ts";
import { bodyAfter, type Lesson } from "./lesson.ts";
import * as code from "./updates.ts";

type Update = Parameters<typeof bodyAfter>[3];

const BLEND = 0.3;
/** How much of a particle's own speed is left after a 30th of a second, in water that stands still. */
const swirlLeft = (fps: number, update: Update): string =>
  formatPercent(bodyAfter(fps / 30, fps, 1, update).speed);

const thickWater: Lesson = {
  title: "Water that thickens",
  parts: [
    {
      question: `To keep the water calm, each step blends a particle's speed ${formatPercent(BLEND)} toward that of its neighbours. Whose water splashes more?`,
      answers: ["The 30 fps player's", "The 240 fps player's", "They are alike"],
      right: 0,
      experiment: {
        scene: "fluid",
        bodies: 3000,
        params: { blend: BLEND },
        displays: ["30", "240"],
        seconds: 3,
        view: { layout: "side-by-side" },
      },
      flip: { label: "Blend per second", changes: { params: { corrected: true } } },
      charts: /Energy/,
      bug: {
        verdict: "dependent",
        caption: "At 240 fps the water is thicker: it breaks less, and loses its energy sooner.",
        code: "blend-each-step",
        text() {
          const [slow, fast] = [30, 240].map((fps) =>
            swirlLeft(fps, (body) => code.blendEachStep(body, 0, BLEND)),
          );
          return `The PIC blend is lesson 2's lerp, inside a solver. After a 30th of a second a particle keeps ${slow} of its own swirl at 30 fps, and ${fast} at 240. Smoothing speeds is what viscosity does, so the display sets how thick the water is.`;
        },
      },
      fix: {
        verdict: "dependent",
        caption: "The splashes still differ, but the two lose their energy together.",
        code: "blend-each-second",
        text: () =>
          `Now it keeps ${swirlLeft(240, (body, dt) => code.blendEachSecond(body, 0, BLEND, dt))} on any display. Splashes magnify the least difference, so single particles still part: judge water by its energy. Only a fixed step repeats each drop.`,
      },
      formula: "blend for dt = 1 − (1 − blend)^(60 × dt)",
    },
  ],
};

const COMPLIANCE = 0.025;
const TUNED_STIFFNESS = 1 / (1 + COMPLIANCE * 60 * 60);
const restingStretch = (fps: number, update: Update): string =>
  `${bodyAfter(200 * fps, fps, 0, update).x.toFixed(2)} m`;

const saggingCloth: Lesson = {
  title: "Cloth that sags",
  parts: [
    {
      question:
        "Each step, every link of this cloth undoes a set share of its stretch. It was tuned at 60 fps. Where does it hang lower?",
      answers: ["At 30 fps", "At 144 fps", "It hangs alike"],
      right: 0,
      experiment: { scene: "cloth", bodies: 2400, seconds: 3, view: { layout: "side-by-side" } },
      flip: { label: "Use a compliance (XPBD)", changes: { params: { corrected: true } } },
      charts: /Sag/,
      bug: {
        verdict: "dependent",
        caption: "At 30 fps it stretches like rubber, and at 144 hardly at all.",
        code: "stiffness",
        text() {
          const [slow, tuned, fast] = [30, 60, 144].map((fps) =>
            restingStretch(fps, (body, dt) => code.hangByStiffness(body, 10, TUNED_STIFFNESS, dt)),
          );
          return `Gravity adds a stretch that goes as dt², and the link takes back a share that knows nothing of dt. One weight, tuned to sag ${tuned} at 60 fps, sags ${slow} at 30 and ${fast} at 144.`;
        },
      },
      fix: {
        verdict: "close",
        caption: "Both hang equally low.",
        code: "compliance",
        text: () =>
          `A compliance is metres of stretch for each newton, which is a fact about the thread. The share to undo is worked out from it and dt, so the weight sags ${restingStretch(30, (body, dt) => code.hangByCompliance(body, 10, COMPLIANCE, dt))} on any display.`,
      },
      formula: "stiffness = 1 / (1 + compliance × mass / dt²)",
    },
  ],
};

export const MATTER_LESSONS: Lesson[] = [thickWater, saggingCloth];
