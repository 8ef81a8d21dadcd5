import type { Verdict } from "../../lab/comparison/index.ts";
import { type Experiment, nameLane, resolveStrategy } from "../../lab/experiment/index.ts";
import {
  type Dependency,
  describeVerdict,
  explainVerdict,
  measureLag,
  VERDICT_MEANINGS,
  VERDICT_SIGNS,
  type VerdictExplanation,
} from "../../lab/report/index.ts";
import type { RunView } from "../../lab/run/index.ts";
import { formatDuration, formatList, joinSentences } from "../../util/text/index.ts";
import { createButton, h, setText } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import {
  type AppliedFix,
  buildFixUpdate,
  buildUndoUpdate,
  combineFixes,
  isStillApplied,
} from "./applied-fix.ts";
import { Intro } from "./intro.ts";

/** A lane that is further behind another than this many seconds is visibly out of step with it. */
const MIN_VISIBLE_LAG = 0.25;

/** Lanes that are within this many seconds of each other, about one frame, are named together. */
const SAME_LAG = 0.02;

interface LessonMode {
  /** Text to show in place of the verdict. */
  caption?(experiment: Experiment): string;
}

export function showVerdict(badge: HTMLElement, verdict: Verdict | undefined, dependsOn?: Dependency): void {
  badge.hidden = !verdict;
  badge.className = `badge ${verdict ?? ""}`;
  badge.title = verdict ? VERDICT_MEANINGS[verdict] : "";
  setText(badge, verdict ? `${VERDICT_SIGNS[verdict]} ${describeVerdict(verdict, dependsOn)}` : "");
}

/** Lanes that agree can still look different, when one has lost time to the clamp or the step cap. */
function describeLag({ experiment, lanes }: RunView): string | undefined {
  const lags = lanes.map(({ pacer }) => measureLag(pacer.ledger));
  const [least, most] = [Math.min(...lags), Math.max(...lags)];
  if (most - least <= MIN_VISIBLE_LAG) return undefined;
  const [behind, ahead] = [most, least].map((lag) =>
    lanes.flatMap(({ index }) =>
      Math.abs(lags[index] - lag) < SAME_LAG ? nameLane(experiment.displays, index) : [],
    ),
  );
  return `${formatList(behind)} ${behind.length > 1 ? "are" : "is"} ${formatDuration(most - least)} behind ${formatList(ahead)}, but lanes are compared at equal game time.`;
}

/** What to look for in the scene, if that is the same in every lane. */
function findSharedHint({ experiment, scene }: RunView): string {
  const { displays, params } = experiment;
  const hints = displays.map((lane) =>
    scene.explanation.hint({ ...resolveStrategy(experiment, lane), params }),
  );
  return new Set(hints).size === 1 ? hints[0] : "";
}

function describeCause(run: RunView, { verdict, cause }: VerdictExplanation): string {
  if (run.comparison.isStalled)
    return "One lane is over a minute of game time behind another, so the comparison has stopped.";
  if (verdict !== "inconclusive") return joinSentences([cause, describeLag(run)]);
  return run.resyncPending ? cause : findSharedHint(run);
}

/** The text above the picture: what it shows, the verdict and its cause, and a button that fixes it. */
export class Headline {
  readonly element: HTMLElement;
  readonly #player: Player;
  readonly #intro = new Intro();
  readonly #badge = h("span", { "aria-live": "polite" });
  readonly #finding = h("span");
  readonly #cause = h("p", { class: "secondary" });
  readonly #fixButton = createButton("", () => this.#applySuggestion(), {
    class: "primary",
    title: "Change the settings so that the lanes agree. You can undo it.",
  });
  readonly #undoButton = createButton("Bring the bug back", () => this.#undoFix(), {
    title: "Undo the fix.",
  });
  readonly #resetButton = createButton("Reset", () => this.#player.reset(), {
    title: "Start the scene again with the current settings.",
  });
  #lesson: LessonMode | undefined;
  #suggestions: Pick<VerdictExplanation, "fix" | "nextStep"> = {};
  #appliedFix: AppliedFix | undefined;
  /** A button had the keyboard focus when it was hidden, so the next one to appear takes it. */
  #owesFocus = false;

  constructor(player: Player) {
    this.#player = player;
    const finding = h("p", { class: "finding" }, this.#badge, this.#finding);
    const text = h("div", {}, this.#intro.element, finding, this.#cause);
    this.element = h(
      "div",
      { class: "headline" },
      text,
      this.#resetButton,
      this.#undoButton,
      this.#fixButton,
    );
    player.on("readout", () => this.#update());
    player.on("change", ({ isNewExperiment }) => {
      if (isNewExperiment) this.#appliedFix = undefined;
      this.#update();
    });
    this.#update();
  }

  /** A lesson has its own introduction and its own button for the fix, so those are hidden while one is open. */
  setLesson(lesson: LessonMode | undefined): void {
    this.#lesson = lesson;
    this.#update();
  }

  /** Applies the suggested fix or, if there is none, undoes the last one. */
  toggleFix(): void {
    if (this.#lesson) return;
    if (this.#suggestions.fix) this.#applySuggestion();
    else this.#undoFix();
  }

  #applySuggestion(): void {
    const player = this.#player;
    const { fix, nextStep } = this.#suggestions;
    const changes = (fix ?? nextStep)?.changes;
    if (!changes) return;
    const before = player.requested;
    const update = buildFixUpdate(before, changes);
    const applied = { changes, before, displays: update.displays };
    if (this.#appliedFix) this.#appliedFix = combineFixes(this.#appliedFix, applied);
    else if (fix) this.#appliedFix = applied;
    this.#suggestions = {};
    // No setting can bring back bodies that have already blown up.
    const needsReset = !!player.run.comparison.result.blowUp;
    void player.update(update).then(() => needsReset && player.reset());
    player.play();
  }

  #undoFix(): void {
    if (!this.#appliedFix) return;
    void this.#player.update(buildUndoUpdate(this.#appliedFix, this.#player.requested));
    this.#appliedFix = undefined;
    this.#player.play();
  }

  /** For a keyboard user, the focus moves on to whichever button is next. */
  #showButtons(showsFix: boolean, showsUndo: boolean): void {
    const isUnchanged = showsFix !== this.#fixButton.hidden && showsUndo !== this.#undoButton.hidden;
    if (isUnchanged) return;
    const hasFocus =
      (this.#owesFocus && document.activeElement === document.body) ||
      this.#fixButton.matches(":focus-visible") ||
      this.#undoButton.matches(":focus-visible");
    this.#fixButton.hidden = !showsFix;
    this.#undoButton.hidden = !showsUndo;
    this.#owesFocus = hasFocus && !showsFix && !showsUndo;
    if (hasFocus) (showsFix ? this.#fixButton : this.#undoButton).focus();
  }

  #update(): void {
    const { run, requested } = this.#player;
    const explanation = explainVerdict(run);
    const caption = this.#lesson?.caption?.(run.experiment);
    const showsVerdict = !caption && explanation.verdict !== "inconclusive";

    this.#intro.element.hidden = !!this.#lesson || run.lanes.length === 1;
    this.#intro.update(run);
    showVerdict(this.#badge, showsVerdict ? explanation.verdict : undefined, explanation.dependsOn);
    setText(this.#finding, showsVerdict ? explanation.finding : (caption ?? run.scene.explanation.about));
    setText(this.#cause, caption ? "" : describeCause(run, explanation));

    if (this.#appliedFix && !isStillApplied(this.#appliedFix, requested)) this.#appliedFix = undefined;
    this.#suggestions = showsVerdict && !this.#lesson ? explanation : {};
    const suggestion = this.#suggestions.fix ?? this.#suggestions.nextStep;
    setText(this.#fixButton, suggestion?.label ?? "");
    this.#showButtons(!!suggestion, !this.#lesson && !!this.#appliedFix);
    this.#resetButton.hidden = !run.comparison.result.blowUp;
  }
}
