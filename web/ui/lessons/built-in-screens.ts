// Turns the built-in lessons into screens.
import { findExcerpt } from "../../lessons/excerpts.ts";
import { findEarlierTerms } from "../../lessons/glossary.ts";
import { LESSONS } from "../../lessons/index.ts";
import { buildExperiment, type LessonPart, runVariant, type VariantName } from "../../lessons/lesson.ts";
import { h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import { createCodeListing, createCollapsible, createParagraphs, type ListingOptions } from "./elements.ts";
import { type Screen, SKIP_QUESTION_LABEL, type Stage } from "./screen.ts";
import { createHalfLifeConverter, MenuSpinner } from "./widgets.ts";

const STAGES: readonly Stage[] = ["predict", "bug", "fix"];
const HEADINGS: Record<Stage, string> = { predict: "Predict", bug: "The bug", fix: "The fix" };

/** The screens share one of each widget, so that it keeps its state from one screen to the next. */
interface Widgets {
  readonly spinner: MenuSpinner;
  readonly converter: HTMLElement;
}

function createSnippetListing(regionName: string, options: ListingOptions): HTMLElement {
  const { file, code } = findExcerpt(regionName);
  return createCodeListing(code, { ...options, file });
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

/** Defines the terms in `text` that earlier lessons introduced, if there are any. */
function createTermReminders(text: string, lessonNumber: number): HTMLElement[] {
  const entries = findEarlierTerms(text, lessonNumber);
  if (entries.length === 0) return [];
  const rows = entries.flatMap(({ term, definition }) => [h("dt", {}, term), h("dd", {}, definition)]);
  return [h("dl", { class: "terms", "aria-label": "Terms from earlier lessons" }, ...rows)];
}

async function createExplanation(
  part: LessonPart,
  variant: VariantName,
  lessonNumber: number,
  { spinner, converter }: Widgets,
): Promise<HTMLElement[]> {
  const isFixed = variant === "fix";
  spinner.usesUnscaledTime = isFixed;
  const text = part[variant].explain(await runVariant(part, variant));
  const { kernelSnippet } = part[variant];

  const contents = createParagraphs(text);
  if (part.widget === "menu-spinner") contents.push(spinner.element);
  if (part.widget === "half-life-converter" && isFixed) contents.push(converter);
  if (isFixed) contents.push(h("p", { class: "formula" }, part.formula));
  contents.push(...createSnippetListings(part, variant));
  if (kernelSnippet) contents.push(createKernelListing(kernelSnippet));
  contents.push(...createTermReminders(isFixed ? `${text} ${part.formula}` : text, lessonNumber));
  return contents;
}

function getLabelAfterFix(lessonNumber: number, partNumber: number): string {
  if (partNumber < LESSONS[lessonNumber - 1].parts.length) return "Next part";
  return lessonNumber < LESSONS.length ? "Next lesson" : "That was the last lesson";
}

/** Both numbers count from 1, as they do in a link. */
function createPartScreens(lessonNumber: number, partNumber: number, widgets: Widgets): Screen[] {
  const { parts } = LESSONS[lessonNumber - 1];
  const part = parts[partNumber - 1];
  const question = { text: part.question, answers: part.answers, right: part.right };
  const progress = parts.length > 1 ? ` · part ${partNumber} of ${parts.length}` : "";
  const nextLabels: Record<Stage, string> = {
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
      alwaysShowCharts: part.alwaysShowCharts,
      repeatsAfterSeconds: part.repeatsAfterSeconds,
      getExperiment: () => buildExperiment(part, variant),
      createContents: async () =>
        stage === "predict"
          ? createTermReminders(part.question, lessonNumber)
          : createExplanation(part, variant, lessonNumber, widgets),
    };
  });
}

/** Returns every screen of every built-in lesson, in the order that a student goes through them. */
export function createBuiltInScreens(player: Player): Screen[] {
  const widgets = { spinner: new MenuSpinner(player), converter: createHalfLifeConverter(player) };
  return LESSONS.flatMap(({ parts }, lessonIndex) =>
    parts.flatMap((_, partIndex) => createPartScreens(lessonIndex + 1, partIndex + 1, widgets)),
  );
}
