import { type Experiment, withScene, withSource } from "../../lab/experiment/index.ts";
import { PAINT_FIELDS } from "../../sim/compiler/index.ts";
import { compileScene } from "../../sim/scenes/custom/index.ts";
import { createButton, h, setText } from "../dom/index.ts";
import { type ChangeKind, Editor } from "../editor/editor.ts";
import type { Player } from "../player/index.ts";
import { BLANK_SCENE, EXAMPLES } from "./examples.ts";
import { type CompileProblem, describeProblem, findCompileProblem } from "./problems.ts";
import { showReference } from "./reference.ts";

/** The most lines that a fix changes. */
const MAX_FIXED_LINES = 3;

/** Code that starts to use neighbours gets no more bodies than it can step, and code that starts to paint gets lanes that show it. */
function fitToSource(
  { source: oldSource, bodies, view }: Experiment,
  source: string,
): Pick<Experiment, "bodies" | "view"> {
  const [before, after] = [oldSource ?? source, source].map((text) => compileScene(text));
  const gainsNeighbours = after.physics.coupled && !before.physics.coupled;
  const gainsPaint =
    after.program.fields.includes(PAINT_FIELDS.rgb) && !before.program.fields.includes(PAINT_FIELDS.rgb);
  return {
    bodies: gainsNeighbours ? Math.min(bodies, after.physics.bodies.default) : bodies,
    view: gainsPaint ? { ...view, layout: "side-by-side" } : view,
  };
}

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
    onChange: (kind, lastGoodSource) => void this.#applyEdit(kind, lastGoodSource),
  });
  readonly #problemButton = createButton("", () => this.#goToProblem(), {
    title: "Move the cursor to this problem in the code.",
  });
  #problem: CompileProblem | undefined;
  /** The source that the player has. It differs from the editor's text while that has an error. */
  #runningSource: string | undefined;
  /** The settings that the user's own code last ran with, for when they come back to it. */
  #ownSetup: Experiment | undefined;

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
    const { latest } = this.#editor.drafts;
    if (source !== undefined && [latest?.text, latest?.note].includes(source))
      this.#ownSetup = this.#player.requested;
    if (source === undefined || source === this.#runningSource) return;
    const previousLines = this.#runningSource?.split("\n") ?? [];
    this.#runningSource = source;
    this.#editor.setText(source);
    // A fix replaces one line, which may be out of sight.
    const lines = source.split("\n");
    const isSmallChange = lines.filter((line) => !previousLines.includes(line)).length <= MAX_FIXED_LINES;
    if (isSmallChange) this.#editor.scrollToLine(1 + lines.findIndex((line, i) => line !== previousLines[i]));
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
  async #applyEdit(kind: ChangeKind, lastGoodSource = ""): Promise<void> {
    const player = this.#player;
    const source = this.#editor.text;
    const problem = findCompileProblem(source);
    this.#showProblem(problem);
    const ownSetup = this.#ownSetup;
    if (kind === "opened" && ownSetup?.source === (problem?.severity === "error" ? lastGoodSource : source)) {
      this.#runningSource = ownSetup.source;
      await player.open(ownSetup);
      return;
    }
    const isCustomScene = player.requested.source !== undefined;
    if (problem?.severity === "error" || !isCustomScene) return;
    if (kind === "typed" && source === this.#runningSource) return;

    this.#runningSource = source;
    const changes = fitToSource(player.requested, source);
    if (kind === "opened") {
      const opened = withScene({ ...player.requested, ...changes }, { source });
      await player.open({ ...opened, bodies: changes.bodies });
      return;
    }
    const hadBlownUp = Boolean(player.run.comparison.result.blowUp);
    const wasApplied = await player.update({ ...withSource(player.requested, source), ...changes });
    // No edit can bring back bodies that have blown up, so the scene has to restart.
    if (wasApplied && hadBlownUp) player.reset();
  }
}
