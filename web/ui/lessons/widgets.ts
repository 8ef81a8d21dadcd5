// Small interactive tools that appear inside a lesson.
import { spinOnGameTime, spinOnUnscaledTime } from "../../lessons/snippets.ts";
import { halfLifeFromRate, rateFromLerpFactor } from "../../time/index.ts";
import { formatNumber } from "../../util/text/index.ts";
import { copyText, createButton, h, setText } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** Creates a form that converts a per-frame lerp factor into a half-life, with code to copy. */
export function createHalfLifeConverter(player: Player): HTMLElement {
  const factorInput = h("input", {
    type: "number",
    value: 0.15,
    min: 0,
    max: 1,
    step: 0.01,
    title: "The fraction of the gap that your lerp closes in each frame.",
  });
  const fpsInput = h("input", {
    type: "number",
    value: 60,
    min: 1,
    title: "The frame rate at which that factor feels right.",
  });
  const output = h("pre", { role: "status" });
  const copyButton = createButton("Copy the code", copyCode, {
    title: "Copy these two lines to the clipboard.",
  });

  async function copyCode(): Promise<void> {
    if (await copyText(output.textContent ?? "")) player.showMessage("Copied the code.");
  }

  function update(): void {
    const factor = factorInput.valueAsNumber;
    const fps = fpsInput.valueAsNumber;
    const isValid = factor > 0 && factor < 1 && fps > 0;
    copyButton.disabled = !isValid;
    if (!isValid) {
      setText(output, "The lerp factor must be between 0 and 1, and the frame rate must be above 0.");
      return;
    }
    const halfLife = formatNumber(halfLifeFromRate(rateFromLerpFactor(factor, fps)));
    setText(
      output,
      `const halfLife = ${halfLife}; // seconds\nx = target + (x - target) * 2 ** (-dt / halfLife);`,
    );
  }

  update();
  const fields = h(
    "div",
    { class: "row" },
    h("label", {}, "Lerp factor ", factorInput),
    h("label", {}, "tuned at ", fpsInput, " fps"),
  );
  return h("div", { class: "widget", oninput: update }, fields, output, copyButton);
}

const TIME_SCALE_BUTTONS = [
  { timeScale: 0, label: "Pause the game", title: "Set the time scale to 0, which stops game time." },
  { timeScale: 0.1, label: "0.1×", title: "Run the game at a tenth of its normal speed." },
  { timeScale: 1, label: "1×", title: "Run the game at its normal speed." },
];

/** The spinner of an imaginary pause menu, with buttons that set the game's time scale. */
export class MenuSpinner {
  readonly element: HTMLElement;
  /** When false, the spinner turns with game time, which is the bug that the lesson shows. */
  usesUnscaledTime = false;

  constructor(player: Player) {
    const wheel = h("span", { class: "spinner", role: "img", "aria-label": "The menu's spinner" });
    const buttons = TIME_SCALE_BUTTONS.map(({ timeScale, label, title }) =>
      createButton(label, () => void player.update({ timeScale }), { title }),
    );
    this.element = h("div", { class: "widget row" }, wheel, ...buttons);
    player.on("frame", () => {
      if (!wheel.isConnected) return;
      const { frame } = player.run.lanes[0].pacer;
      const turns = this.usesUnscaledTime ? spinOnUnscaledTime(frame) : spinOnGameTime(frame);
      wheel.style.rotate = `${turns % 1}turn`;
    });
  }
}
