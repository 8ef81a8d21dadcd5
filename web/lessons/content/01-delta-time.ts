import type { Lesson, LessonPart } from "../lesson.ts";
import { type BodyUpdate, formatMetres, simulateBody } from "../measure.ts";
import { moveWithDt, moveWithDtTwice, moveWithoutDt } from "../snippets.ts";
import { MOVE_BY_DT } from "./exercises.ts";
import { joinParagraphs } from "./shared.ts";

/** The race scene's default running speed, in m/s. */
const RUNNING_SPEED = 3;

function formatDistanceInOneSecond(fps: number, update: BodyUpdate): string {
  return formatMetres(simulateBody({ frames: fps, fps, velocity: RUNNING_SPEED }, update).x);
}

const RACE: Pick<LessonPart, "experiment" | "fixButton" | "formula" | "answers"> = {
  experiment: { scene: "race", bodies: 3, params: { event: "run" }, seconds: 2.4 },
  fixButton: { label: "Multiply by dt exactly once", changes: { params: { corrected: true } } },
  formula: "distance = velocity × dt",
  answers: ["The 30 fps player", "The 144 fps player", "They tie"],
};

export const deltaTime: Lesson = {
  title: "A frame is not a unit of time",
  parts: [
    {
      ...RACE,
      question:
        "Two people play the same game, one at 30 frames per second (fps) and one at 144. The top runner ignores dt, and moves a fixed distance every frame, tuned at 60 fps. Which player gets further in one second?",
      right: 1,
      bug: {
        verdict: "dependent",
        snippet: "without-dt",
        explain: () =>
          joinParagraphs(
            `Each mark on the track is one frame, and more frames mean more moves. In one second the top runner covers ${formatDistanceInOneSecond(30, moveWithoutDt)} at 30 fps, but ${formatDistanceInOneSecond(144, moveWithoutDt)} at 144 fps.`,
            "Each colour is a lane: one copy of the game, running on its own simulated display. Orange is the 30 fps lane and blue is the 144 fps lane.",
            "The fix uses dt, short for delta time: how long the frame took, in seconds.",
          ),
      },
      fix: {
        verdict: "close",
        snippet: "with-dt",
        explain: () =>
          `Multiplying by dt, the length of the frame, gives a shorter frame a shorter move, so both runners cover ${formatDistanceInOneSecond(144, moveWithDt)} every second.`,
      },
    },
    {
      ...RACE,
      question:
        "The middle runner's code multiplies by dt, the length of the frame, in two places. Which player gets further this time?",
      right: 0,
      bug: {
        verdict: "dependent",
        snippet: "dt-twice",
        explain: () =>
          `This bug favours the lower frame rate: in one second the runner covers ${formatDistanceInOneSecond(30, moveWithDtTwice)} at 30 fps, but ${formatDistanceInOneSecond(144, moveWithDtTwice)} at 144 fps. It often happens when you multiply a velocity by dt and then pass it to an engine that multiplies by dt again.`,
      },
      fix: {
        verdict: "close",
        snippet: "with-dt",
        explain: () =>
          "Check the units. Velocity is in metres per second and dt is in seconds, so multiplying by dt exactly once gives metres.",
      },
    },
  ],
  exercise: MOVE_BY_DT,
};
