// Shows a lesson's question, and then whether the student answered it correctly.
import { h } from "../dom/index.ts";
import { formatInline } from "./elements.ts";
import type { Question } from "./screen.ts";

export function createQuestion(question: Question, onAnswer: (index: number) => void): HTMLElement[] {
  const buttons = question.answers.map((answer, index) =>
    h(
      "button",
      {
        type: "button",
        title: "Choose this answer, and run the game to check it.",
        onclick: () => onAnswer(index),
      },
      ...formatInline(answer),
    ),
  );
  return [
    h("p", { class: "question prose" }, ...formatInline(question.text)),
    h("div", { class: "choices" }, ...buttons),
  ];
}

function describeResult(right: number, chosen: number | undefined): string {
  if (chosen === undefined) return "The answer:";
  return chosen === right ? "✓ You were right:" : "✗ Not quite. The answer:";
}

/**
 * Reveals the correct answer, if the question has one. `chosen` is the index of the student's answer, and is
 * undefined if they skipped the question.
 */
export function createAnswerFeedback(
  { answers, right }: Question,
  chosen: number | undefined,
): HTMLElement[] {
  if (right === undefined) return [];
  const answerWithFullStop = answers[right].replace(/[^.!?]$/, "$&.");
  return [
    h("p", { class: "outcome" }, ...formatInline(`${describeResult(right, chosen)} ${answerWithFullStop}`)),
  ];
}
