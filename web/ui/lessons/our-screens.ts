import { LESSONS } from "../../lessons/index.ts";
import { experimentOf, type Part, runSide } from "../../lessons/lesson.ts";
import { excerpt } from "../../lessons/source.ts";
import { h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import { converter, Spinner } from "./aids.ts";
import { listing, prose, type Screen } from "./screen.ts";

const HEADINGS = { predict: "Predict", bug: "The bug", fix: "The fix" };

function excerpted(label: string, region: string, className: string): HTMLElement {
  const { file, code } = excerpt(region);
  return listing(label, code, file, className);
}

function inTheKernel(region: string): HTMLElement {
  return h(
    "details",
    { class: "kernel" },
    h("summary", {}, "The same step in the WASM kernel"),
    excerpted("Four bodies at a time", region, ""),
    h("p", { class: "gloss" }, "Each name holds four bodies’ values, and ax and ay are the acceleration."),
  );
}

/** Every screen of every lesson, in the order that a clicker takes them. */
export function ourScreens(player: Player): Screen[] {
  const spinner = new Spinner(player);
  const halfLives = converter(player);

  async function contents(part: Part, fixed: boolean): Promise<(HTMLElement | false)[]> {
    const side = fixed ? part.fix : part.bug;
    const sameCode = part.bug.code === part.fix.code;
    spinner.onRealTime = fixed;
    return [
      prose(side.text(await runSide(part, fixed))),
      part.aid === "spinner" ? spinner.element : part.aid === "converter" && fixed && halfLives,
      fixed && h("p", { class: "formula" }, part.formula),
      sameCode
        ? excerpted("The code", part.bug.code, "")
        : fixed && excerpted("✓ Right", part.fix.code, "right"),
      !sameCode && excerpted("✗ Wrong", part.bug.code, "wrong"),
      !!side.kernel && inTheKernel(side.kernel),
    ];
  }

  return LESSONS.flatMap(({ parts }, index) =>
    parts.flatMap((part, number) => {
      const question = { text: part.question, answers: part.answers, right: part.right };
      const after =
        number < parts.length - 1
          ? "Next part"
          : index < LESSONS.length - 1
            ? "Next lesson"
            : "That was the last lesson";
      return (["predict", "bug", "fix"] as const).map(
        (phase): Screen => ({
          lesson: `${index + 1}`,
          place: { lesson: `${index + 1}`, part: `${number + 1}`, stage: phase },
          phase,
          heading: HEADINGS[phase] + (parts.length > 1 ? ` · part ${number + 1} of ${parts.length}` : ""),
          onward: { predict: "Just show me", bug: part.flip.label, fix: after }[phase],
          question,
          caption: (phase === "fix" ? part.fix : part.bug).caption,
          charts: part.charts,
          needsCharts: part.needsCharts,
          experiment: () => experimentOf(part, phase === "fix"),
          contents: () => contents(part, phase === "fix"),
        }),
      );
    }),
  );
}
