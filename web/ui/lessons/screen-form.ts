import {
  describeChanges,
  describeLane,
  describeStepping,
  type Experiment,
} from "../../lab/experiment/index.ts";
import { LESSON_LIMITS, type WrittenScreen } from "../../lessons/own-lesson.ts";
import { formatList } from "../../util/text/index.ts";
import { button, h } from "../dom/index.ts";

export interface FormActions {
  /** Some text changed. */
  edited(): void;
  show(fixed: boolean): void;
  takeExperiment(): void;
  takeFix(): void;
  dropFix(): void;
  move(by: 1 | -1): void;
  remove(): void;
}

export function field(label: string, value: string, rows: number, set: (value: string) => void): HTMLElement {
  const maxlength = rows === 1 ? LESSON_LIMITS.line : LESSON_LIMITS.text;
  const input = rows === 1 ? h("input", { type: "text", maxlength }) : h("textarea", { rows, maxlength });
  input.value = value;
  input.addEventListener("input", () => set(input.value));
  return h("label", {}, label, input);
}

/** The form for one screen. It edits the words in place, and leaves the rest to its owner. */
export function screenForm(
  screen: WrittenScreen,
  index: number,
  count: number,
  actions: FormActions,
): HTMLElement {
  const experiment = screen.experiment as Experiment;
  const { question, fix } = screen;
  const typed = {
    text: question?.text ?? "",
    answers: (question?.answers ?? [])
      .map((answer, i) => (i === question?.right ? `* ${answer}` : answer))
      .join("\n"),
  };
  const edit =
    <Key extends string>(target: Record<Key, unknown>, key: Key, then?: () => void) =>
    (value: string): void => {
      target[key] = value;
      then?.();
      actions.edited();
    };
  function readQuestion(): void {
    const lines = typed.answers.split("\n").flatMap((line) => line.trim() || []);
    const right = lines.findIndex((line) => line.startsWith("*"));
    const answers = lines.map((line, i) => (i === right ? line.slice(1).trim() : line));
    screen.question =
      typed.text.trim() || answers.length > 0
        ? { text: typed.text, answers, ...(right >= 0 && { right }) }
        : undefined;
  }

  const head = h(
    "div",
    { class: "row" },
    h("h3", {}, `Screen ${index + 1}`),
    button("↑", () => actions.move(-1), { "aria-label": "Move up", disabled: index === 0 }),
    button("↓", () => actions.move(1), { "aria-label": "Move down", disabled: index === count - 1 }),
    button("Remove", actions.remove),
  );
  const asks = h(
    "details",
    { open: !!question },
    h("summary", {}, "A question to ask first"),
    field("Question", typed.text, 2, edit(typed, "text", readQuestion)),
    field(
      "Answers, one a line, with * before the right one",
      typed.answers,
      3,
      edit(typed, "answers", readQuestion),
    ),
  );
  const takeFix = button("Use what is on screen as the fix", actions.takeFix);
  const fixes = h(
    "details",
    { open: !!fix },
    h("summary", {}, "A switch that fixes it"),
    h(
      "p",
      { class: "cause" },
      fix
        ? describeChanges(experiment, fix.changes)
        : "Fix the picture with the controls, and then take it from here.",
    ),
    h(
      "div",
      { class: "row" },
      takeFix,
      fix && button("Show", () => actions.show(true), { "aria-label": "Show the fix" }),
      fix && button("No fix", actions.dropFix),
    ),
    fix && field("The switch's label", fix.label, 1, edit(fix, "label")),
    fix && field("Text once it is fixed", fix.text, 2, edit(fix, "text")),
  );
  return h(
    "section",
    { class: "screen-form", "aria-label": `Screen ${index + 1}` },
    head,
    h(
      "p",
      { class: "cause" },
      `${experiment.scene}, ${describeStepping(experiment)}: ${formatList(experiment.displays.map(describeLane))}.`,
    ),
    h(
      "div",
      { class: "row" },
      button("Show", () => actions.show(false)),
      button("Replace with what is on screen", actions.takeExperiment),
    ),
    field("Text", screen.text, 3, edit(screen, "text")),
    asks,
    fixes,
  );
}
