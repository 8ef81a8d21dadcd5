// A lesson's exercise: an editor whose code runs in the picture, a check of the goal, and hints.
import { type Experiment, withSource } from "../../lab/experiment/index.ts";
import { checkExercise, type ExerciseData } from "../../lessons/exercise.ts";
import { computeChecksum } from "../../util/random.ts";
import { getMessage } from "../../util/text/index.ts";
import { createButton, h, setText } from "../dom/index.ts";
import { Editor } from "../editor/editor.ts";
import { type Player, runInSlices } from "../player/index.ts";
import { describeProblem, findCompileProblem } from "../sandbox/problems.ts";
import { showReference } from "../sandbox/reference.ts";
import { createParagraphs } from "./elements.ts";

/** Work is stored under the exercise's code and goal, so two exercises never share it. */
function nameStorage(source: string, goal: string): string {
  return `exercise.${computeChecksum(new TextEncoder().encode(source + goal)).toString(36)}`;
}

function createHints(hints: readonly string[]): { button: HTMLElement; list: HTMLElement } {
  const list = h("div", { class: "hints", "aria-live": "polite" });
  const button = createButton("Hint", showNext, { title: "Show the next hint.", hidden: hints.length === 0 });
  function showNext(): void {
    const hint = h("div", {}, ...createParagraphs(hints[list.children.length]));
    list.append(hint);
    hint.scrollIntoView({ block: "nearest" });
    button.disabled = list.children.length === hints.length;
  }
  return { button, list };
}

export class Exercise {
  readonly #player: Player;
  readonly #experiment: Experiment;
  readonly #data: ExerciseData;
  readonly #editor: Editor;
  readonly #status = h("p", { class: "exercise-status", role: "status" });
  #cancellation = new AbortController();

  /** `experiment` has the starting code. */
  constructor(player: Player, experiment: Experiment, data: ExerciseData) {
    const source = experiment.source as string;
    this.#player = player;
    // If the goal is to make the frame rate not matter, a fixed step would show it met already.
    this.#experiment = data.solution ? experiment : { ...experiment, stepping: "variable" };
    this.#data = data;
    this.#editor = new Editor({
      storageName: nameStorage(source, data.goal),
      label: "Your code for the exercise",
      examples: {},
      blank: source,
      getDraftNote: () => "",
      onChange: () => this.#applyEdit(),
    });
    const { latest } = this.#editor.drafts;
    if (latest) this.#editor.drafts.resume(latest);
    this.#editor.setText(latest?.text ?? source);
  }

  /** The experiment with the student's code, or with the starting code if theirs does not compile. */
  get experiment(): Experiment {
    const { text } = this.#editor;
    if (findCompileProblem(text)?.severity === "error") return this.#experiment;
    return { ...this.#experiment, ...withSource(this.#experiment, text) };
  }

  createContents(): HTMLElement[] {
    const hints = createHints(this.#data.hints);
    const buttons = h(
      "div",
      { class: "row exercise-buttons" },
      createButton("Check", () => void this.#check(), {
        class: "primary",
        title: "Run your code at several frame rates, and see whether it meets the goal.",
      }),
      hints.button,
      createButton("Start again", () => this.#editor.edit(this.#experiment.source as string), {
        title: "Put the starting code back. Ctrl+Z undoes that.",
      }),
      createButton("Reference", showReference, {
        title: "List the functions and fields that a scene can use.",
      }),
    );
    if (!this.#showProblem() && this.#editor.text !== this.#experiment.source) void this.#check();
    return [
      ...createParagraphs(this.#data.goal),
      this.#editor.element,
      this.#editor.storageWarning,
      buttons,
      this.#status,
      hints.list,
    ];
  }

  #setStatus(text: string, outcome = ""): void {
    this.#cancellation.abort();
    setText(this.#status, text);
    this.#status.dataset.outcome = outcome;
  }

  /** Returns true if the code does not compile. */
  #showProblem(): boolean {
    const problem = findCompileProblem(this.#editor.text);
    if (problem) this.#editor.underline(problem.diagnostic, problem.severity);
    else this.#editor.clearUnderline();
    this.#setStatus(problem ? describeProblem(problem) : "", problem?.severity === "error" ? "failed" : "");
    return problem?.severity === "error";
  }

  /** Each edit starts the picture again, so that it shows only what the new code does. */
  #applyEdit(): void {
    if (!this.#showProblem()) void this.#player.borrow(this.experiment);
  }

  async #check(): Promise<void> {
    if (this.#showProblem()) return;
    this.#setStatus("Checking…");
    this.#cancellation = new AbortController();
    const { signal } = this.#cancellation;
    try {
      const { passed, message } = await checkExercise(
        this.#experiment,
        this.#data,
        this.#editor.text,
        (work) => runInSlices(work, signal),
      );
      if (signal.aborted) return;
      this.#setStatus(`${passed ? "✓ Solved." : "✗ Not yet."} ${message}`, passed ? "passed" : "failed");
      this.#status.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (!signal.aborted) this.#setStatus(getMessage(error), "failed");
    }
  }
}
