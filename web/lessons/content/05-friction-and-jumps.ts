import type { Lesson, LessonPart, LessonRun } from "../lesson.ts";
import { type BodyUpdate, formatMetres, readSeries, simulateBody } from "../measure.ts";
import { applyFrictionPerFrame, applyFrictionPerSecond } from "../snippets.ts";
import { FRICTION_PER_SECOND } from "./exercises.ts";

/** The race scene's default starting speed for a slide, in m/s. */
const SLIDE_SPEED = 24;
/** The race scene's default friction. */
const DRAG_PER_SECOND = 3;
/** The slide has come to rest by this time, even at 30 fps. */
const SLIDE_SECONDS = 9;

const slideWithPerFrameFriction: BodyUpdate = (body, dt) =>
  applyFrictionPerFrame(body, Math.exp(-DRAG_PER_SECOND / 60), dt);
const slideWithPerSecondFriction: BodyUpdate = (body, dt) =>
  applyFrictionPerSecond(body, DRAG_PER_SECOND, dt);

function formatSlideDistance(fps: number, update: BodyUpdate): string {
  return formatMetres(simulateBody({ frames: SLIDE_SECONDS * fps, fps, velocity: SLIDE_SPEED }, update).x);
}

const friction: LessonPart = {
  question:
    "The body on the top track slides to a stop, keeping about 95% of its velocity every frame. For which player does it slide further?",
  answers: ["The 30 fps player", "The 144 fps player", "They tie"],
  right: 0,
  experiment: { scene: "race", bodies: 2, params: { event: "friction" }, seconds: 2.4 },
  fixButton: { label: "Apply friction per second", changes: { params: { corrected: true } } },
  bug: {
    verdict: "dependent",
    snippet: "friction-per-frame",
    explain: () =>
      `This is the per-frame lerp bug again, applied to velocity with a target of zero. The body slides ${formatSlideDistance(30, slideWithPerFrameFriction)} at 30 fps, but ${formatSlideDistance(144, slideWithPerFrameFriction)} at 144 fps, even though the position update does use dt.`,
  },
  fix: {
    verdict: "close",
    snippet: "friction-per-second",
    explain: () =>
      `The body now slides ${formatSlideDistance(30, slideWithPerSecondFriction)} at both frame rates. Its velocity keeps falling during each frame, so the distance needs an exact formula, just as the velocity does.`,
  },
  formula: "distance = velocity × (1 − e^(−drag × dt)) / drag",
};

function formatJumpHeight(run: LessonRun, laneIndex: number): string {
  const heights = readSeries(run, /One body/, laneIndex);
  return `${(Math.max(...heights) - heights[0]).toFixed(2)} m`;
}

const jumpHeight: LessonPart = {
  question: "Gravity and movement both use dt. Does a jump reach the same height at 30 fps and at 144 fps?",
  answers: ["Yes", "No, it is higher at 30 fps", "No, it is higher at 144 fps"],
  right: 2,
  experiment: {
    scene: "race",
    bodies: 1,
    params: { event: "jump" },
    seconds: 2,
    view: { zoom: 2.2, panX: -5.2, panY: -0.2 },
  },
  fixButton: { label: "Use Verlet integration", changes: { integrator: "verlet" } },
  bug: {
    verdict: "dependent",
    snippet: "plain-semi-implicit",
    kernelSnippet: "semi-implicit",
    explain: (run) =>
      `This code applies gravity first, so the body moves for the whole step at the velocity that it has at the end. On the way up, that is too slow. The jump reaches ${formatJumpHeight(run, 0)} at 30 fps and ${formatJumpHeight(run, 1)} at 144 fps, so there could be a ledge that only some players can reach.`,
  },
  fix: {
    verdict: "close",
    snippet: "plain-verlet",
    kernelSnippet: "verlet",
    explain: (run) =>
      `Verlet integration moves the body at its velocity from the middle of the step, which is exact under constant gravity. Both jumps now reach ${formatJumpHeight(run, 0)}.`,
  },
  formula: "height lost to the bug = take-off speed × dt / 2",
};

export const frictionAndJumps: Lesson = {
  title: "Friction and jump height",
  parts: [friction, jumpHeight],
  exercise: FRICTION_PER_SECOND,
};
