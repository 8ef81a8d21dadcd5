import { withScene, withSource } from "../../lab/experiment/index.ts";
import { compileScene } from "../../sim/scenes/custom/index.ts";
import { createButton, h, setText } from "../dom/index.ts";
import { type ChangeKind, Editor } from "../editor/editor.ts";
import type { Player } from "../player/index.ts";
import { BLANK_SCENE, EXAMPLES } from "./examples.ts";
import { type CompileProblem, describeProblem, findCompileProblem } from "./problems.ts";
import { showReference } from "./reference.ts";

/** The pane in which the user edits a custom scene. Every edit that compiles is applied to the running scene. */
export class SourcePane {
  readonly element: HTMLElement;
  readonly #player: Player;
  readonly #editor = new Editor({
    storageName: "scene",
    label: "The scene's source",
    examples: EXAMPLES,
    blank: BLANK_SCENE,
    // A draft records the source that was running, so that a reload can tell which scene it was an edit of.
    getDraftNote: () => this.#runningSource ?? "",
    onChange: (kind) => void this.#applyEdit(kind),
  });
  readonly #problemButton = createButton("", () => this.#goToProblem(), {
    title: "Move the cursor to this problem in the code.",
  });
  #problem: CompileProblem | undefined;
  /** The source that the player has. It differs from the editor's text while that has an error. */
  #runningSource: string | undefined;

  constructor(player: Player) {
    this.#player = player;
    const { toolbar } = this.#editor;
    toolbar.append(
      createButton("Reference", showReference, {
        title: "List the functions and fields that a scene can use.",
      }),
    );
    this.element = h(
      "div",
      { class: "source" },
      toolbar,
      this.#editor.element,
      h("div", { role: "status" }, this.#problemButton),
    );
    player.on("request", () => this.#showPlayerSource());
    this.#showPlayerSource();
    this.#restoreUnfinishedEdit();
  }

  /** The URL holds only code that compiles, so after a reload an unfinished edit comes from its draft. */
  #restoreUnfinishedEdit(): void {
    const { drafts } = this.#editor;
    const { latest } = drafts;
    if (!drafts.wasRestored || !latest || latest.note !== this.#runningSource) return;
    drafts.resume(latest);
    this.#editor.setText(latest.text);
    void this.#applyEdit("typed");
  }

  /** Updates the editor when a link, a file or a rewind gives the player a different source. */
  #showPlayerSource(): void {
    const { source } = this.#player.requested;
    if (source === undefined || source === this.#runningSource) return;
    this.#runningSource = source;
    this.#editor.setText(source);
    this.#showProblem(findCompileProblem(this.#editor.text));
  }

  #showProblem(problem: CompileProblem | undefined): void {
    this.#problem = problem;
    this.#problemButton.hidden = !problem;
    setText(this.#problemButton, problem ? describeProblem(problem) : "");
    if (!problem) {
      this.#editor.clearUnderline();
      return;
    }
    this.#problemButton.className = `diagnostic ${problem.severity}`;
    this.#editor.underline(problem.diagnostic, problem.severity);
  }

  #goToProblem(): void {
    if (this.#problem) this.#editor.moveCursorTo(this.#problem.diagnostic);
  }

  /** Typing changes the code under the running bodies. Opening an example or a draft restarts the scene. */
  async #applyEdit(kind: ChangeKind): Promise<void> {
    const player = this.#player;
    const source = this.#editor.text;
    const problem = findCompileProblem(source);
    this.#showProblem(problem);
    const isCustomScene = player.requested.source !== undefined;
    if (problem?.severity === "error" || !isCustomScene) return;
    if (kind === "typed" && source === this.#runningSource) return;

    this.#runningSource = source;
    if (kind === "opened") {
      const opened = withScene(player.requested, { source });
      // Bodies with neighbours cost far more, so the last scene's number could be too many.
      const maxBodies = compileScene(source).physics.coupled ? opened.bodies : Infinity;
      await player.open({ ...opened, bodies: Math.min(player.requested.bodies, maxBodies) });
      return;
    }
    const hadBlownUp = Boolean(player.run.comparison.result.blowUp);
    const wasApplied = await player.update(withSource(player.requested, source));
    // No edit can bring back bodies that have blown up, so the scene has to restart.
    if (wasApplied && hadBlownUp) player.reset();
  }
}
