import { formatNumber } from "../../util/text/index.ts";
import { h, setText } from "../dom/index.ts";
import "../styles/inspector.css";

/** With more marks than this, they would run together. */
const MAX_MARKS = 12;

/** A bar that shows the accumulator, with a mark at each whole step. */
export class AccumulatorGauge {
  readonly #fill = h("div");
  readonly #bar = h("div", { class: "gauge-bar" }, this.#fill);
  readonly #label = h("span");
  readonly element = h("div", { class: "gauge" }, this.#label, this.#bar);

  /** All are in seconds. The bar is long enough for a frame of `frameSeconds` on top of what the last frame left. */
  show(accumulator: number, dt: number, frameSeconds: number): void {
    const steps = Math.ceil(Math.max(frameSeconds / dt - 0.25, 1)) + 1;
    setText(this.#label, `accumulator ${formatMs(accumulator)}`);
    this.#bar.style.setProperty("--step", `${100 / Math.min(steps, MAX_MARKS)}%`);
    this.#fill.style.width = `${100 * Math.min(Math.max(accumulator / (steps * dt), 0), 1)}%`;
    this.#fill.classList.toggle("due", accumulator >= dt * (1 - 1e-6));
  }
}

/** A nanosecond of rounding shows as 0. */
export function formatMs(seconds: number): string {
  return `${formatNumber(Number((1000 * seconds).toFixed(3)) + 0)} ms`;
}
