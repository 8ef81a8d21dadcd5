// The lesson builder's form for one screen.
import {
  describeChanges,
  describeLane,
  describeStepping,
  type Experiment,
} from "../../lab/experiment/index.ts";
import { LESSON_LIMITS, type QuestionData, type ScreenData } from "../../lessons/custom-lesson.ts";
import type { ExerciseData } from "../../lessons/exercise.ts";
import type { VariantName } from "../../lessons/lesson.ts";
import { formatList } from "../../util/text/index.ts";
import { createButton, h } from "../dom/index.ts";
import { createTextField } from "./text-field.ts";

/** The form edits a screen's text in place, and asks the builder to make any other change. */
export interface ScreenActions {
  onTextEdited(): void;
  preview(variant: VariantName): void;
  replaceSetup(): void;
  captureFix(): void;
  removeFix(): void;
  captureSolution(): void;
  removeSolution(): void;
  move(offset: 1 | -1): void;
  remove(): void;
}

/** The builder always stores a complete experiment, although a lesson's file may leave out the defaults. */
export function getScreenExperiment(screen: ScreenData): Experiment {
  return screen.experiment as Experiment;
}

function formatAnswers({ answers, right }: QuestionData): string {
  return answers.map((answer, index) => (index === right ? `* ${answer}` : answer)).join("\n");
}

/** Reads the Question and Answers fields. Returns undefined if both are empty. */
function parseQuestionFields(text: string, answerLines: string): QuestionData | undefined {
  const answers = answerLines
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  if (!text.trim() && answers.length === 0) return undefined;
  const right = answers.findIndex((answer) => answer.startsWith("*"));
  if (right === -1) return { text, answers };
  answers[right] = answers[right].slice(1).trim();
  return { text, answers, right };
}

/** A blank line inside a block of code does not end a hint. */
function splitHints(text: string): string[] {
  return (text.match(/(?:```[\s\S]*?```|(?!\n\s*\n)[\s\S])+/g) ?? [])
    .map((hint) => hint.trim())
    .filter(Boolean);
}

function createHeader(index: number, screenCount: number, actions: ScreenActions): HTMLElement {
  return h(
    "div",
    { class: "row" },
    h("h3", {}, `Screen ${index + 1}`),
    createButton("↑", () => actions.move(-1), {
      "aria-label": "Move up",
      title: "Move this screen earlier in the lesson.",
      disabled: index === 0,
    }),
    createButton("↓", () => actions.move(1), {
      "aria-label": "Move down",
      title: "Move this screen later in the lesson.",
      disabled: index === screenCount - 1,
    }),
    createButton("Remove", actions.remove, { title: "Remove this screen from the lesson." }),
  );
}

function createSetupSection(screen: ScreenData, actions: ScreenActions): HTMLElement[] {
  const experiment = getScreenExperiment(screen);
  const lanes = formatList(experiment.displays.map(describeLane));
  return [
    h(
      "p",
      { class: "secondary" },
      `The ${experiment.scene} scene with ${describeStepping(experiment)}: ${lanes}.`,
    ),
    h(
      "div",
      { class: "row" },
      createButton("Preview", () => actions.preview("bug"), {
        title: "Load this screen's scene and settings into the picture.",
      }),
      createButton("Replace with the current setup", actions.replaceSetup, {
        title: "Give this screen the scene and settings that the picture has now.",
      }),
    ),
    createTextField({
      label: "Text",
      hint: "What students read while the scene runs. A blank line starts a new paragraph. Put code between two lines of three backticks.",
      value: screen.text,
      rows: 3,
      onInput(text) {
        screen.text = text;
        actions.onTextEdited();
      },
    }),
  ];
}

function createQuestionSection(screen: ScreenData, actions: ScreenActions): HTMLElement {
  const fields = {
    question: screen.question?.text ?? "",
    answers: screen.question ? formatAnswers(screen.question) : "",
  };
  function updateField(name: keyof typeof fields, value: string): void {
    fields[name] = value;
    screen.question = parseQuestionFields(fields.question, fields.answers);
    actions.onTextEdited();
  }
  return h(
    "details",
    { open: screen.question !== undefined },
    h(
      "summary",
      { title: "Optional. The scene stays paused until students answer." },
      "A question to ask first",
    ),
    createTextField({
      label: "Question",
      hint: "Ask students to predict what will happen.",
      value: fields.question,
      rows: 2,
      onInput: (value) => updateField("question", value),
    }),
    createTextField({
      label: "Answers, one per line, with * before the correct one",
      hint: `Up to ${LESSON_LIMITS.answers} answers. If none has a *, students are not told whether they were right.`,
      value: fields.answers,
      rows: 3,
      onInput: (value) => updateField("answers", value),
    }),
  );
}

function createExerciseSection(screen: ScreenData, actions: ScreenActions): HTMLElement {
  const summary = h(
    "summary",
    { title: "Optional. Students edit the scene's code, and the page checks it." },
    "An exercise",
  );
  if (getScreenExperiment(screen).source === undefined)
    return h(
      "details",
      {},
      summary,
      h(
        "p",
        { class: "secondary" },
        "An exercise needs code for students to edit. Choose Write your own under All controls, and add that setup as a screen.",
      ),
    );

  function update(changes: Partial<ExerciseData>): void {
    const exercise = { goal: "", hints: [], ...screen.exercise, ...changes };
    screen.exercise =
      exercise.goal.trim() || exercise.hints.length > 0 || exercise.solution ? exercise : undefined;
    actions.onTextEdited();
  }
  const { goal = "", hints = [], solution } = screen.exercise ?? {};
  const check = solution
    ? "Students start from this screen's code. They pass when theirs moves the bodies as your solution does."
    : "Students start from this screen's code. They pass when theirs does at every frame rate what this does at 60 fps. For another goal, write a solution in the scene's editor, and press the button.";
  return h(
    "details",
    { open: screen.exercise !== undefined },
    summary,
    createTextField({
      label: "Goal",
      hint: "What students should make the code do.",
      value: goal,
      rows: 2,
      onInput: (value) => update({ goal: value }),
    }),
    createTextField({
      label: "Hints, with a blank line between them",
      hint: `Up to ${LESSON_LIMITS.hints} hints, which students open one at a time.`,
      value: hints.join("\n\n"),
      rows: 3,
      onInput: (value) => update({ hints: splitHints(value) }),
    }),
    h("p", { class: "secondary" }, check),
    ...(solution ? [h("pre", { tabindex: 0, role: "region", "aria-label": "The solution" }, solution)] : []),
    h(
      "div",
      { class: "row" },
      createButton("Use the current code as the solution", actions.captureSolution, {
        title:
          "Check students' code against the code that the picture runs now. Students are not shown it, but the lesson's file holds it.",
      }),
      createButton("Remove the solution", actions.removeSolution, {
        title: "Check only that students' code does not depend on the frame rate.",
        hidden: !solution,
      }),
    ),
  );
}

function createFixSection(screen: ScreenData, actions: ScreenActions): HTMLElement {
  const { fix } = screen;
  const summary = h(
    "summary",
    { title: "Optional. Students press this button to change the settings and see the bug go away." },
    "A button that fixes the bug",
  );
  const captureButton = createButton("Use the current setup as the fix", actions.captureFix, {
    title: "Store the differences between this screen's settings and those that the picture has now.",
  });
  if (!fix)
    return h(
      "details",
      {},
      summary,
      h(
        "p",
        { class: "secondary" },
        "Fix the bug under All controls, and then come back and press this button.",
      ),
      h("div", { class: "row" }, captureButton),
    );

  const updateFix = (key: "label" | "text", value: string): void => {
    fix[key] = value;
    actions.onTextEdited();
  };
  return h(
    "details",
    { open: true },
    summary,
    h("p", { class: "secondary" }, describeChanges(getScreenExperiment(screen), fix.changes)),
    h(
      "div",
      { class: "row" },
      captureButton,
      createButton("Preview the fix", () => actions.preview("fix"), {
        title: "Load this screen into the picture, with its fix applied.",
      }),
      createButton("Remove the fix", actions.removeFix, { title: "Show this screen without a fix button." }),
    ),
    createTextField({
      label: "Fix button label",
      hint: "The words on the button that applies the fix.",
      value: fix.label,
      onInput: (value) => updateFix("label", value),
    }),
    createTextField({
      label: "Text after the fix",
      hint: "What students read after they press the button. If it is empty, they see which settings changed.",
      value: fix.text,
      rows: 2,
      onInput: (value) => updateFix("text", value),
    }),
  );
}

export function createScreenForm(
  screen: ScreenData,
  index: number,
  screenCount: number,
  actions: ScreenActions,
): HTMLElement {
  return h(
    "section",
    { class: "screen-form", "aria-label": `Screen ${index + 1}` },
    createHeader(index, screenCount, actions),
    ...createSetupSection(screen, actions),
    createQuestionSection(screen, actions),
    createExerciseSection(screen, actions),
    createFixSection(screen, actions),
  );
}
