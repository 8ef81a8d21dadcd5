import { formatDuration } from "../../util/text/index.ts";
import type { Lesson } from "../lesson.ts";
import { joinParagraphs } from "./shared.ts";

function describeGameSpeed(timeScale: number): string {
  if (timeScale === 0) return "The game is paused";
  return timeScale < 1 ? "The game is in slow motion" : "The game is at full speed";
}

export const slowMotion: Lesson = {
  title: "Slow motion and pause",
  parts: [
    {
      question:
        "The game slows to a tenth of its normal speed. Its pause menu has a spinner that is animated with game time. What does the spinner do?",
      answers: ["It keeps its speed", "It slows down too"],
      right: 1,
      experiment: {
        scene: "fountain",
        bodies: 30_000,
        stepping: "fixed",
        displays: ["60", "144"],
        timeScale: 0.1,
        seconds: 1,
      },
      // The fix changes only the spinner widget, so the experiment stays the same.
      fixButton: { label: "Run the menu on unscaled time", changes: {} },
      widget: "menu-spinner",
      bug: {
        verdict: "identical",
        caption: ({ timeScale }) => `${describeGameSpeed(timeScale)}, and so is the menu's spinner.`,
        snippet: "game-time",
        explain({ report }) {
          const { ledger } = report.lanes[0];
          return joinParagraphs(
            `The time scale sets how fast game time passes. At 0.1×, ${formatDuration(ledger.wall)} of wall time advances the game by only ${formatDuration(ledger.simulated)}, and the spinner slows down with it.`,
            "Pausing is a time scale of 0. Try it below: the menu freezes along with the game.",
          );
        },
      },
      fix: {
        verdict: "identical",
        caption: ({ timeScale }) => `${describeGameSpeed(timeScale)}, and the spinner keeps its speed.`,
        snippet: "unscaled-time",
        explain: ({ report }) =>
          joinParagraphs(
            "Unscaled time ignores the time scale, so use it for menus, tooltips and timeouts.",
            `Slow motion does not change the simulation. The game still takes the same ${report.lanes[0].steps} steps for each second of game time, and simply takes them less often.`,
          ),
      },
      formula: "game time = unscaled time × timeScale",
    },
  ],
};
