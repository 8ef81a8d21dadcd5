import { withScene, withSource } from "../../lab/experiment/index.ts";
import { type Remark, SourceError } from "../../sim/compiler/index.ts";
import { compileScene } from "../../sim/scenes/custom/index.ts";
import { button, h, setText } from "../dom/index.ts";
import { Editor } from "../editor/editor.ts";
import type { Player } from "../player/index.ts";
import { EXAMPLES } from "./examples.ts";
import { showReference } from "./reference.ts";

/** The editor of a custom scene. A draft's note is the source that was running under it. */
export class SourcePane {
  readonly element: HTMLElement;
  readonly #player: Player;
  readonly #editor: Editor;
  readonly #remark = button("", () => this.#shown && this.#editor.goTo(this.#shown));
  #shown: Remark | undefined;
  #running: string | undefined;

  constructor(player: Player) {
    this.#player = player;
    const editor = new Editor({
      kind: "scene",
      label: "The scene's source",
      examples: EXAMPLES,
      note: () => this.#running ?? "",
      changed: (how) => void this.#run(how),
    });
    this.#editor = editor;
    editor.tools.append(button("Reference", showReference));
    this.element = h(
      "div",
      { class: "source" },
      editor.tools,
      editor.element,
      h("div", { role: "status" }, this.#remark),
    );
    player.on("wanted", () => this.#follow());
    this.#follow();
    // After a reload, an unfinished edit is where it was left.
    const { latest } = editor.drafts;
    if (latest && latest.note === this.#running && editor.drafts.isOwn) {
      editor.drafts.resume(latest);
      editor.show(latest.text);
      void this.#run("typed");
    }
  }

  /** Shows a source that came from a link, a file or a rewind. */
  #follow(): void {
    const { source } = this.#player.requested;
    if (source === undefined || source === this.#running) return;
    this.#running = source;
    this.#editor.show(source);
    this.#check();
  }

  /** Marks what is wrong with the text. False if it cannot run. */
  #check(): boolean {
    let failed = false;
    try {
      [this.#shown] = compileScene(this.#editor.text).program.warnings;
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      [this.#shown, failed] = [error.remark, true];
    }
    const kind = failed ? "error" : "warning";
    const { line, column, text } = this.#shown ?? {};
    this.#editor.mark(this.#shown, kind);
    this.#remark.hidden = !text;
    this.#remark.className = `remark ${kind}`;
    setText(
      this.#remark,
      text
        ? `Line ${line}, column ${column}: ${text}${failed ? " The last good version is still in use." : ""}`
        : "",
    );
    return !failed;
  }

  async #run(how: "typed" | "chosen"): Promise<void> {
    const player = this.#player;
    const source = this.#editor.text;
    if (
      !this.#check() ||
      player.requested.source === undefined ||
      (how === "typed" && source === this.#running)
    )
      return;
    this.#running = source;
    if (how === "chosen") {
      const { bodies } = player.requested;
      await player.open({ ...withScene(player.requested, { source }), bodies });
      return;
    }
    // No edit could bring back bodies that have blown up.
    const { blowUp: blownUp } = player.run.comparison.result;
    if ((await player.update(withSource(player.requested, source))) && blownUp) player.reset();
  }
}
