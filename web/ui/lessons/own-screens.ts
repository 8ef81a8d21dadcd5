import { describeChanges, type Experiment } from "../../lab/experiment/index.ts";
import type { CustomLesson } from "../../lessons/own-lesson.ts";
import { h } from "../dom/index.ts";
import { listing, prose, type Screen } from "./screen.ts";

export const OWN = "own";

/** A scene's source a click away, after those of its lines that the other side of the switch lacks. */
function sourceOf({ source }: Experiment, other: Experiment | undefined): HTMLElement[] {
  if (source === undefined) return [];
  const lines = source.trim().split("\n");
  const others = new Set(
    other?.source?.split("\n").map((line) => line.trim()) ?? lines.map((line) => line.trim()),
  );
  const own = lines.filter((line) => !others.has(line.trim())).map((line) => line.trim());
  return [
    ...(own.length > 0 ? [listing("The code that differs", own.join("\n"))] : []),
    h("details", { class: "kernel" }, h("summary", {}, "The whole scene"), listing("", lines.join("\n"))),
  ];
}

/** `link` is the lesson as the address holds it, or empty if it is too long for that. */
export function ownScreens({ written: { screens }, experiments }: CustomLesson, link: string): Screen[] {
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
        contents: async () => {
          const [before, after] = experiments[index];
          const fixed = phase === "fix" && fix;
          const words = fixed ? fixed.text.trim() || describeChanges(before, fixed.changes) : text;
          return [
            ...words.split(/\n\s*\n/).map(prose),
            ...(fixed ? sourceOf(after, before) : sourceOf(before, after)),
          ];
        },
      }),
    );
  });
}
