// The part of the Benchmark tab in which the user races their own JavaScript against a scene's kernel.
import { generateBaseline } from "../../benchmark/generated/index.ts";
import { UserCodeError } from "../../benchmark/index.ts";
import { toScript } from "../../benchmark/step-module.ts";
import { compileProgram, SourceError } from "../../sim/compiler/index.ts";
import { getMessage } from "../../util/text/index.ts";
import { h, setText } from "../dom/index.ts";
import { Editor } from "../editor/editor.ts";
import "../styles/code-tab.css";

const BLANK = `// Take one step of the scene. fields has a Float32Array for each of its fields.
export default function (fields, count, dt, time) {
  const { x, y, vx, vy } = fields;
  for (let i = 0; i < count; i++) {
    x[i] += vx[i] * dt;
    y[i] += vy[i] * dt;
  }
}
`;

const INTRODUCTION =
  "Write one step of the scene, with its sliders at their defaults. A force is integrated by semi-implicit Euler. " +
  "Your result is checked against the kernel's, and then timed as “yours”. To use another scene, choose " +
  "Scene → Write your own in the Playground.";

/** Its text comes only from the user's typing, drafts and examples, and never from a link. */
export class OwnCode {
  readonly element: HTMLElement;
  readonly #editor: Editor;
  readonly #sceneCode = h("pre", { tabindex: 0, role: "region", "aria-label": "The scene's source" });

  constructor(runButton: HTMLElement) {
    const generate = (contender: "js-arrays" | "js-tuned"): string => this.#generate(contender);
    this.#editor = new Editor({
      storageName: "benchmark",
      label: "Your JavaScript",
      hint: "Your code runs when you press Time mine too.",
      examples: {
        get "Start from js-arrays"() {
          return generate("js-arrays");
        },
        get "Start from js-tuned"() {
          return generate("js-tuned");
        },
      },
      blank: BLANK,
      getDraftNote: () => "",
      onChange: () => this.#editor.clearUnderline(),
    });
    const { drafts, toolbar, element } = this.#editor;
    this.#editor.setText(drafts.latest?.text ?? BLANK);
    toolbar.prepend(runButton);
    this.element = h(
      "details",
      { class: "own-code" },
      h("summary", {}, "Race your own JavaScript"),
      h("p", { class: "secondary" }, INTRODUCTION),
      h(
        "div",
        { class: "two-columns" },
        h("div", {}, toolbar, element),
        h("div", {}, h("h3", {}, "The scene"), this.#sceneCode),
      ),
    );
  }

  showScene(source: string): void {
    setText(this.#sceneCode, source);
    // Until the user has written something, the editor holds a loop that passes the check.
    if (!this.#editor.drafts.latest) this.#editor.setText(this.#generate("js-arrays"));
  }

  #generate(contender: "js-arrays" | "js-tuned"): string {
    return generateBaseline(compileProgram(this.#sceneCode.textContent ?? ""), "semi-implicit", contender);
  }

  /** Returns the user's module. If it has a syntax error, this underlines it and throws. */
  read(): string {
    try {
      toScript(this.#editor.text);
    } catch (error) {
      if (error instanceof SourceError) this.#editor.underline(error.diagnostic, "error");
      throw new UserCodeError(getMessage(error));
    }
    return this.#editor.text;
  }
}
