import type { Verdict } from "../../lab/comparison/index.ts";
import { type Experiment, resolveStrategy } from "../../lab/experiment/index.ts";
import { explainVerdict, VERDICT_SIGNS, type VerdictExplanation } from "../../lab/report/index.ts";
import type { RunView } from "../../lab/run/index.ts";
import { omit, pick } from "../../util/objects.ts";
import { formatDuration } from "../../util/text/index.ts";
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
    ? `One has lost ${formatDuration(lag)} on another, and they are compared at equal game time.`
    : "";
}

/** The cures applied in a row, what they were applied to, and the lanes that they left. */
interface Cured {
  readonly changes: NonNullable<VerdictExplanation["fix"]>["changes"];
  readonly before: Experiment;
  readonly displays: Experiment["displays"];
}

const keysOf = <Whole extends object>(whole: Whole): (keyof Whole)[] => Object.keys(whole) as (keyof Whole)[];

function inForce({ changes: { params = {}, ...strategy } }: Cured, now: Experiment): boolean {
  return (
    keysOf(strategy).every((key) => (now[key] ?? null) === strategy[key]) &&
    keysOf(params).every((name) => now.params[name] === params[name])
  );
}

/** Lanes that were changed since the cure stay as they are. */
function undoing(
  { changes: { params = {}, ...strategy }, before, displays }: Cured,
  now: Experiment,
): Partial<Experiment> {
  return {
    ...Object.fromEntries(keysOf(strategy).map((key) => [key, before[key]])),
    params: { ...now.params, ...pick(before.params, keysOf(params)) },
    displays: now.displays === displays ? before.displays : now.displays,
  };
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
  readonly #forward = button("", () => this.#apply(), { class: "primary" });
  readonly #back = button("Bring the bug back", () => this.#undo());
  readonly #reset: HTMLButtonElement;
  #lesson: { caption?(experiment: Experiment): string } | undefined;
  #offer: Pick<VerdictExplanation, "fix" | "nextStep"> = {};
  #cured: Cured | undefined;
  #awaitsFocus = false;

  constructor(player: Player) {
    this.#player = player;
    this.#reset = button("Reset", () => player.reset());
    const words = h(
      "div",
      {},
      h("p", { class: "finding" }, this.#badge, this.#finding),
      h("p", { class: "cause" }, this.#cause, this.#aboutHashes),
    );
    this.element = h("div", { class: "headline" }, words, this.#reset, this.#back, this.#forward);
    player.on("readout", () => this.#update());
    player.on("change", ({ opened }) => {
      if (opened) this.#cured = undefined;
      this.#update();
    });
    this.#update();
  }

  /** A lesson has a switch of its own, and may put a caption in the verdict's place. */
  setLesson(lesson: { caption?(experiment: Experiment): string } | undefined): void {
    this.#lesson = lesson;
    this.#update();
  }

  /** Applies the cure on offer, or takes the last one back. */
  toggleFix(): void {
    if (this.#lesson) return;
    if (this.#offer.fix) this.#apply();
    else this.#undo();
  }

  #apply(): void {
    const player = this.#player;
    const { fix: cure, nextStep: next } = this.#offer;
    const changes = (cure ?? next)?.changes;
    if (!changes) return;
    const blownUp = !!player.run.comparison.result.blowUp;
    const before = player.requested;
    const { params, ...strategy } = changes;
    const displays = before.displays.map((lane) => omit(lane, keysOf(strategy)));
    const first = this.#cured;
    // Cures in a row are taken back together, since only that brings the bug back.
    if (first)
      this.#cured = {
        changes: { ...first.changes, ...changes, params: { ...first.changes.params, ...params } },
        before: first.before,
        displays: first.displays === before.displays ? displays : first.displays,
      };
    else if (cure) this.#cured = { changes, before, displays };
    this.#offer = {};
    void player
      .update({ ...strategy, displays, params: { ...before.params, ...params } })
      .then(() => blownUp && player.reset());
    player.play();
  }

  #undo(): void {
    if (!this.#cured) return;
    void this.#player.update(undoing(this.#cured, this.#player.requested));
    this.#cured = undefined;
    this.#player.play();
  }

  /** For someone at the keyboard, the focus goes on to the next thing to press. */
  #showButtons(forward: boolean, back: boolean): void {
    if (forward !== this.#forward.hidden && back !== this.#back.hidden) return;
    const lost = this.#awaitsFocus && document.activeElement === document.body;
    const focused = lost || this.#forward.matches(":focus-visible") || this.#back.matches(":focus-visible");
    this.#forward.hidden = !forward;
    this.#back.hidden = !back;
    this.#awaitsFocus = focused && !forward && !back;
    if (focused) (forward ? this.#forward : this.#back).focus();
  }

  #update(): void {
    const { run } = this.#player;
    const { experiment, scene, comparison, lanes } = run;
    const account = explainVerdict(run);
    const { blowUp: blownUp } = comparison.result;
    const caption = this.#lesson?.caption?.(experiment);
    const judged = !caption && account.verdict !== "inconclusive";
    const methods = lanes.map(({ index }) =>
      scene.explanation.hint({
        ...resolveStrategy(experiment, experiment.displays[index]),
        params: experiment.params,
      }),
    );
    const hint = run.resyncPending ? account.cause : new Set(methods).size === 1 ? methods[0] : "";

    this.#aboutHashes.hidden = !judged || account.verdict !== "identical";
    showVerdict(this.#badge, judged ? account.verdict : undefined);
    setText(this.#finding, judged ? account.finding : (caption ?? scene.explanation.about));
    const stalled =
      comparison.stalled &&
      "One lane has lost a minute of game time on another, so the comparison has stopped.";
    const cause = judged ? [account.cause, lagIn(run)].filter(Boolean).join(" ") : hint;
    setText(this.#cause, caption ? "" : stalled || cause);

    if (this.#cured && !inForce(this.#cured, this.#player.requested)) this.#cured = undefined;
    this.#offer = judged && !this.#lesson ? account : {};
    const offered = this.#offer.fix ?? this.#offer.nextStep;
    setText(this.#forward, offered?.label ?? "");
    this.#showButtons(!!offered, !this.#lesson && !!this.#cured);
    this.#reset.hidden = !blownUp;
  }
}
