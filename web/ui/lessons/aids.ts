// Small tools that stand inside a lesson.

import { spinOnGameTime, spinOnRealTime } from "../../lessons/updates.ts";
import { halfLifeFromRate, rateFromLerpFactor } from "../../time/index.ts";
import { formatNumber } from "../../util/text/index.ts";
import { button, copy, h, setText } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** Turns a tuned lerp factor into a half-life, and code to copy. */
export function converter(player: Player): HTMLElement {
  const factor = h("input", { type: "number", value: 0.15, min: 0, max: 1, step: 0.01 });
  const fps = h("input", { type: "number", value: 60, min: 1 });
  const code = h("pre", { role: "status" });
  const copier = button(
    "Copy the code",
    () => void copy(code.textContent ?? "").then((done) => done && player.showMessage("Copied.")),
  );
  function update(): void {
    const sound = factor.valueAsNumber > 0 && factor.valueAsNumber < 1 && fps.valueAsNumber > 0;
    const halfLife = formatNumber(
      halfLifeFromRate(rateFromLerpFactor(factor.valueAsNumber, fps.valueAsNumber)),
    );
    copier.disabled = !sound;
    setText(
      code,
      sound
        ? `const halfLife = ${halfLife}; // seconds\nx = target + (x - target) * 2 ** (-dt / halfLife);`
        : "The factor must be between 0 and 1, and the frame rate above 0.",
    );
  }
  update();
  const fields = h(
    "div",
    { class: "row" },
    h("label", {}, "Factor ", factor),
    h("label", {}, "tuned at ", fps, " fps"),
  );
  return h("div", { class: "aid", oninput: update }, fields, code, copier);
}

/** A pause menu's spinner, and buttons for the time scale. */
export class Spinner {
  readonly element: HTMLElement;
  onRealTime = false;

  constructor(player: Player) {
    const wheel = h("span", { class: "spinner", role: "img", "aria-label": "The menu's spinner" });
    const scales = [0, 0.1, 1].map((timeScale) =>
      button(timeScale === 0 ? "Pause the game" : `${timeScale}×`, () => void player.update({ timeScale })),
    );
    this.element = h("div", { class: "aid row" }, wheel, ...scales);
    player.on("frame", () => {
      if (!wheel.isConnected) return;
      const { frame } = player.run.lanes[0].pacer;
      wheel.style.rotate = `${(this.onRealTime ? spinOnRealTime : spinOnGameTime)(frame) % 1}turn`;
    });
  }
}
