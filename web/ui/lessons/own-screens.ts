import type { OwnLesson } from "../../lab/lessons/own-lesson.ts";
import { prose, type Screen } from "./screen.ts";

export const OWN = "own";

/** `link` is the lesson as the address holds it, or empty if it is too long for that. */
export function ownScreens({ written: { screens }, experiments }: OwnLesson, link: string): Screen[] {
  return screens.flatMap(({ text, question, fix }, index) => {
    const last = index === screens.length - 1 ? "That was the last screen" : "Next";
    const phases = [
      ...(question ? ["predict" as const] : []),
      "bug" as const,
      ...(fix ? ["fix" as const] : []),
    ];
    return phases.map(
      (phase): Screen => ({
        lesson: OWN,
        place: { screen: `${index + 1}`, stage: phase, [OWN]: link },
        phase,
        heading: `${{ predict: "Predict", bug: "Watch", fix: "The fix" }[phase]}${screens.length > 1 ? ` · ${index + 1} of ${screens.length}` : ""}`,
        onward: { predict: "Just show me", bug: fix?.label ?? last, fix: last }[phase],
        question,
        experiment: () => experiments[index][Number(phase === "fix")],
        contents: async () => (phase === "fix" ? (fix?.text ?? "") : text).split(/\n\s*\n/).map(prose),
      }),
    );
  });
}
