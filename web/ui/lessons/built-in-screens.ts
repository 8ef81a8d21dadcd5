// Turns the built-in lessons into screens.
import { findExcerpt } from "../../lessons/excerpts.ts";
import { LESSONS } from "../../lessons/index.ts";
import {
  type BuiltInExercise,
  buildExperiment,
  type LessonPart,
  loadExerciseExperiment,
  runVariant,
  type VariantName,
} from "../../lessons/lesson.ts";
import { h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import { AccumulatorDemo } from "./accumulator-demo.ts";
import { createCodeListing, createCollapsible, createParagraphs, type ListingOptions } from "./elements.ts";
import { EXERCISE_LABEL, type Screen, SKIP_QUESTION_LABEL, showExercise } from "./screen.ts";
import { createHalfLifeConverter, MenuSpinner } from "./widgets.ts";

const STAGES = ["predict", "bug", "fix"] as const;
const HEADINGS = { predict: "Predict", bug: "The bug", fix: "The fix" };

/** The screens share one of each widget, so that it keeps its state from one screen to the next. */
interface Widgets {
  readonly spinner: MenuSpinner;
  readonly converter: HTMLElement;
  readonly accumulator: AccumulatorDemo;
}

function createSnippetListing(regionName: string, options: ListingOptions): HTMLElement {
  const { file, code } = findExcerpt(regionName);
  // Only a kernel is worth looking up.
  return createCodeListing(code, { ...options, file: file.startsWith("assembly") ? file : undefined });
}

/** The fix's screen repeats the buggy code, so that the student can compare the two. */
function createSnippetListings({ bug, fix }: LessonPart, variant: VariantName): HTMLElement[] {
  if (bug.snippet === fix.snippet) return [createSnippetListing(bug.snippet, { label: "The code" })];
  const wrong = createSnippetListing(bug.snippet, { label: "✗ Wrong", tone: "wrong" });
  if (variant === "bug") return [wrong];
  return [createSnippetListing(fix.snippet, { label: "✓ Right", tone: "right" }), wrong];
}

function createKernelListing(regionName: string): HTMLElement {
  return createCollapsible(
    "The same step in WebAssembly",
    "Show the optimised code that moves the bodies in the picture.",
    createSnippetListing(regionName, { label: "Four bodies at a time" }),
    h(
      "p",
      { class: "footnote" },
      "This code uses SIMD instructions, so each variable holds the values of four bodies at once. The acceleration is ax and ay.",
    ),
  );
}

async function createExplanation(
  part: LessonPart,
  variant: VariantName,
  { spinner, converter, accumulator }: Widgets,
): Promise<HTMLElement[]> {
  const isFixed = variant === "fix";
  spinner.usesUnscaledTime = isFixed;
  const text = part[variant].explain(await runVariant(part, variant));
  const { kernelSnippet } = part[variant];

  const contents = createParagraphs(text);
  if (part.widget === "menu-spinner") contents.push(spinner.element);
  if (part.widget === "half-life-converter" && isFixed) contents.push(converter);
  if (part.widget === "accumulator" && isFixed) contents.splice(1, 0, accumulator.element);
  if (isFixed) contents.push(h("p", { class: "formula" }, part.formula));
  contents.push(...createSnippetListings(part, variant));
  if (kernelSnippet) contents.push(createKernelListing(kernelSnippet));
  return contents;
}

function getLabelAfterLesson(lessonNumber: number): string {
  return lessonNumber < LESSONS.length ? "Next lesson" : "That was the last lesson";
}

function getLabelAfterFix(lessonNumber: number, partNumber: number): string {
  const { parts, exercise } = LESSONS[lessonNumber - 1];
  if (partNumber < parts.length) return "Next part";
  return exercise ? EXERCISE_LABEL : getLabelAfterLesson(lessonNumber);
}

function createExerciseScreen(player: Player, lessonNumber: number, exercise: BuiltInExercise): Screen {
  return {
    ...showExercise(player, () => loadExerciseExperiment(exercise), exercise),
    lessonId: `${lessonNumber}`,
    route: { lesson: `${lessonNumber}`, stage: "exercise" },
    heading: "Exercise",
    nextLabel: getLabelAfterLesson(lessonNumber),
    chartFilter: exercise.chartFilter,
    repeatsAfterSeconds: exercise.repeatsAfterSeconds,
  };
}

/** Both numbers count from 1, as they do in a link. */
function createPartScreens(lessonNumber: number, partNumber: number, widgets: Widgets): Screen[] {
  const { parts } = LESSONS[lessonNumber - 1];
  const part = parts[partNumber - 1];
  const question = { text: part.question, answers: part.answers, right: part.right };
  const progress = parts.length > 1 ? ` · part ${partNumber} of ${parts.length}` : "";
  const nextLabels = {
    predict: SKIP_QUESTION_LABEL,
    bug: part.fixButton.label,
    fix: getLabelAfterFix(lessonNumber, partNumber),
  };
  return STAGES.map((stage): Screen => {
    const variant = stage === "fix" ? "fix" : "bug";
    return {
      lessonId: `${lessonNumber}`,
      route: { lesson: `${lessonNumber}`, part: `${partNumber}`, stage },
      stage,
      heading: HEADINGS[stage] + progress,
      nextLabel: nextLabels[stage],
      question,
      caption: part[variant].caption,
      chartFilter: part.chartFilter,
      repeatsAfterSeconds: part.repeatsAfterSeconds,
      getExperiment: () => buildExperiment(part, variant),
      createContents: async () => (stage === "predict" ? [] : createExplanation(part, variant, widgets)),
    };
  });
}

/** Returns every screen of every built-in lesson, in the order that a student goes through them. */
export function createBuiltInScreens(player: Player): Screen[] {
  const widgets = {
    spinner: new MenuSpinner(player),
    converter: createHalfLifeConverter(player),
    accumulator: new AccumulatorDemo(player),
  };
  return LESSONS.flatMap(({ parts, exercise }, lessonIndex) => [
    ...parts.flatMap((_, partIndex) => createPartScreens(lessonIndex + 1, partIndex + 1, widgets)),
    ...(exercise ? [createExerciseScreen(player, lessonIndex + 1, exercise)] : []),
  ]);
}
