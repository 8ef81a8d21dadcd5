import type { Verdict } from "../../lab/comparison/index.ts";
import { type Experiment, omit, type Strategy, strategyOf } from "../../lab/experiment/index.ts";
import { type Account, explain, VERDICT_SIGNS } from "../../lab/report/index.ts";
import type { RunView } from "../../lab/run/index.ts";
import { duration } from "../../lab/text/index.ts";
import { button, h, setText } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

export function showVerdict(badge: HTMLElement, verdict: Verdict | undefined): void {
  badge.hidden = !verdict;
  badge.className = `badge ${verdict ?? ""}`;
  setText(badge, verdict ? `${VERDICT_SIGNS[verdict]} ${verdict}` : "");
}

/** Lanes that agree can still look apart, when one has lost time to the clamp or the step cap. */
function lagIn({ lanes }: RunView): string {
  const lost = lanes.map(({ pacer }) => pacer.timeLost);
  const lag = Math.max(...lost) - Math.min(...lost);
  return lag > 0.25
    ? `One has lost ${duration(lag)} on another, and they are compared at equal game time.`
    : "";
}

/** The line above the picture: what is happening, why, and one click that cures it. */
export class Headline {
  readonly element: HTMLElement;
  readonly #player: Player;
  readonly #badge = h("span", { "aria-live": "polite" });
  readonly #finding = h("span");
  readonly #cause = h("span");
  /** Shown whenever lanes agree, since their steps come level and part again many times a second. */
  readonly #aboutHashes = h("span", { class: "about-hashes" }, " Hashes match at equal steps.");
  readonly #action = button("", () => this.act(), { class: "primary" });
  readonly #reset: HTMLButtonElement;
  #lesson: { caption?(experiment: Experiment): string } | undefined;
  #cure: Account["cure"];
  /** The cure last applied, and what it replaced. */
  #cured: { changes: Partial<Experiment>; undo: Partial<Experiment> } | undefined;

  constructor(player: Player) {
    this.#player = player;
    this.#reset = button("Reset", () => player.reset());
    const words = h(
      "div",
      {},
      h("p", { class: "finding" }, this.#badge, this.#finding),
      h("p", { class: "cause" }, this.#cause, this.#aboutHashes),
    );
    this.element = h("div", { class: "headline" }, words, this.#reset, this.#action);
    player.on("readout", () => this.#update());
    player.on("change", ({ opened }) => {
      if (opened) this.#cured = undefined;
      this.#update();
    });
    this.#update();
  }

  /** A lesson has a switch of its own, and may put a caption in the verdict's place. */
  serve(lesson: { caption?(experiment: Experiment): string } | undefined): void {
    this.#lesson = lesson;
    this.#update();
  }

  /** Applies the cure on offer, or takes the last one back. */
  act(): void {
    if (this.#action.hidden) return;
    const player = this.#player;
    const blownUp = !!player.run.comparison.findings.blownUp;
    if (this.#cure) {
      const { changes } = this.#cure;
      const experiment = player.wanted;
      const keys = Object.keys(changes) as (keyof Strategy)[];
      const undo = Object.fromEntries([...keys, "displays" as const].map((key) => [key, experiment[key]]));
      const displays = experiment.displays.map((lane) => omit(lane, keys));
      this.#cured = { changes: { ...changes, displays }, undo };
      void player.update({ ...changes, displays }).then(() => blownUp && player.reset());
    } else if (this.#cured) {
      void player.update(this.#cured.undo);
      this.#cured = undefined;
    }
    player.play();
  }

  #update(): void {
    const { run } = this.#player;
    const { experiment, scene, comparison, lanes } = run;
    const account = explain(run);
    const { blownUp } = comparison.findings;
    const caption = this.#lesson?.caption?.(experiment);
    const judged = !caption && account.verdict !== "inconclusive";
    const methods = lanes.map(({ index }) =>
      scene.explanation.hint({
        ...strategyOf(experiment, experiment.displays[index]),
        params: experiment.params,
      }),
    );
    const hint = run.rejoining ? account.cause : new Set(methods).size === 1 ? methods[0] : "";

    this.#aboutHashes.hidden = !judged || account.verdict !== "identical";
    showVerdict(this.#badge, judged ? account.verdict : undefined);
    setText(this.#finding, judged ? account.finding : (caption ?? scene.explanation.about));
    const stalled =
      comparison.stalled &&
      "One lane has lost a minute of game time on another, so the comparison has stopped.";
    const cause = judged ? [account.cause, lagIn(run)].filter(Boolean).join(" ") : hint;
    setText(this.#cause, caption ? "" : stalled || cause);

    const applied = Object.entries(this.#cured?.changes ?? {}).every(
      ([key, value]) => (this.#player.wanted[key as keyof Experiment] ?? null) === value,
    );
    if (!applied) this.#cured = undefined;
    this.#cure = judged ? account.cure : undefined;
    setText(this.#action, this.#cure?.label ?? "Bring the bug back");
    this.#action.hidden = !!this.#lesson || !(this.#cure || this.#cured);
    this.#action.className = this.#cure ? "primary" : "";
    this.#reset.hidden = !blownUp;
  }
}
