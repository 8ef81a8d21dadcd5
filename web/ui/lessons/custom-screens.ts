// Turns a lesson that a teacher has made into screens.
import { describeChanges, type Experiment } from "../../lab/experiment/index.ts";
import type { CustomLesson, ScreenData, ScreenExperiments } from "../../lessons/custom-lesson.ts";
import type { Player } from "../player/index.ts";
import { createCodeListing, createCollapsible, createParagraphs } from "./elements.ts";
import { EXERCISE_LABEL, type Screen, SKIP_QUESTION_LABEL, type Stage, showExercise } from "./screen.ts";

/** The URL parameter that holds a custom lesson, which is also the lesson's value in the lesson menu. */
export const CUSTOM_LESSON_KEY = "own";

const HEADINGS: Record<Stage, string> = {
  predict: "Predict",
  bug: "Watch",
  fix: "The fix",
  exercise: "Exercise",
};

function splitIntoTrimmedLines(source: string): string[] {
  return source.split("\n").map((line) => line.trim());
}

/** Lists a custom scene's code. The lines that `other` does not have come first, because they are the point. */
function createSourceListings(shown: Experiment, other: Experiment | undefined): HTMLElement[] {
  if (shown.source === undefined) return [];
  const source = shown.source.trim();
  const wholeScene = createCollapsible(
    "The whole scene",
    "Show all of the code that this scene runs.",
    createCodeListing(source),
  );
  if (other?.source === undefined) return [wholeScene];

  const otherLines = new Set(splitIntoTrimmedLines(other.source));
  const changedLines = splitIntoTrimmedLines(source).filter((line) => !otherLines.has(line));
  if (changedLines.length === 0) return [wholeScene];
  return [createCodeListing(changedLines.join("\n"), { label: "The code that differs" }), wholeScene];
}

function createContents(stage: Stage, screen: ScreenData, { bug, fix }: ScreenExperiments): HTMLElement[] {
  if (stage === "predict") return [];
  if (stage === "fix" && screen.fix && fix) {
    const text = screen.fix.text.trim() || describeChanges(bug, screen.fix.changes);
    return [...createParagraphs(text), ...createSourceListings(fix, bug)];
  }
  return [...createParagraphs(screen.text), ...createSourceListings(bug, screen.exercise ? undefined : fix)];
}

/** An exercise comes before the fix, which would give its answer away. */
function listStages({ question, text, exercise, fix }: ScreenData): Stage[] {
  const stages: Stage[] = [];
  if (question) stages.push("predict");
  if (question || text.trim() || !exercise) stages.push("bug");
  if (exercise) stages.push("exercise");
  if (fix) stages.push("fix");
  return stages;
}

/** `packedLesson` is the lesson as it appears in a link. It is empty if the lesson is too long for one. */
export function createCustomScreens(player: Player, lesson: CustomLesson, packedLesson: string): Screen[] {
  const { screens } = lesson.written;
  return screens.flatMap((screen, index) => {
    const experiments = lesson.experiments[index];
    const progress = screens.length > 1 ? ` · ${index + 1} of ${screens.length}` : "";
    const finalLabel = index === screens.length - 1 ? "That was the last screen" : "Next";
    const nextLabels: Record<Stage, string> = {
      predict: SKIP_QUESTION_LABEL,
      bug: screen.exercise ? EXERCISE_LABEL : (screen.fix?.label ?? finalLabel),
      exercise: screen.fix?.label ?? finalLabel,
      fix: finalLabel,
    };
    return listStages(screen).map(
      (stage): Screen => ({
        lessonId: CUSTOM_LESSON_KEY,
        route: { screen: `${index + 1}`, stage, [CUSTOM_LESSON_KEY]: packedLesson },
        stage,
        heading: HEADINGS[stage] + progress,
        nextLabel: nextLabels[stage],
        question: screen.question,
        getExperiment: () => (stage === "fix" && experiments.fix ? experiments.fix : experiments.bug),
        createContents: async () => createContents(stage, screen, experiments),
        ...(stage === "exercise" &&
          screen.exercise &&
          showExercise(player, () => experiments.bug, screen.exercise)),
      }),
    );
  });
}
