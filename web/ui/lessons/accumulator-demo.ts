// Shows an accumulator filling and draining, on a real clock that is slowed until each frame can be seen.
import { Clock } from "../../time/index.ts";
import { formatCount } from "../../util/text/index.ts";
import { createButton, h, setText } from "../dom/index.ts";
import { AccumulatorGauge, formatMs } from "../inspector/accumulator-gauge.ts";
import type { Player } from "../player/index.ts";

const STEP_RATE = 60;
/** Several steps in a frame, one or two, and none in most. */
const FRAME_RATES = [25, 45, 144];
/** How long each change stays on the screen, in seconds. */
const SECONDS_PER_CHANGE = 0.9;

interface Change {
  readonly accumulator: number;
  readonly text: string;
}

function* listChanges(fps: number): Generator<Change, never> {
  const clock = new Clock({ stepRate: STEP_RATE, snap: false });
  clock.tick(0);
  for (let frame = 1; ; frame++) {
    const { steps, stepSize, delta } = clock.tick((1000 * frame) / fps);
    const getLevel = (taken: number): number => clock.ledger.pending + (steps - taken) * stepSize;
    yield {
      accumulator: getLevel(0),
      text: `Frame ${frame} adds ${formatMs(delta)}. That is enough for ${formatCount(steps, "step")}.`,
    };
    for (let taken = 1; taken <= steps; taken++)
      yield { accumulator: getLevel(taken), text: `A step takes out ${formatMs(stepSize)}.` };
  }
}

export class AccumulatorDemo {
  readonly element: HTMLElement;
  readonly #gauge = new AccumulatorGauge();
  readonly #caption = h("p", { class: "footnote" });
  readonly #buttons = FRAME_RATES.map((fps) =>
    createButton(`${fps} fps`, () => this.#start(fps), {
      title: `Feed the accumulator ${fps} frames a second.`,
    }),
  );
  #fps = 0;
  #changes = listChanges(1);
  #secondsShown = 0;

  constructor(player: Player) {
    this.element = h(
      "div",
      { class: "widget" },
      h("div", { class: "row" }, "In slow motion, at", ...this.#buttons),
      this.#gauge.element,
      this.#caption,
    );
    this.#start(FRAME_RATES[1]);
    player.on("frame", ({ seconds }) => {
      if (!this.element.isConnected || player.paused) return;
      this.#secondsShown += seconds;
      if (this.#secondsShown >= SECONDS_PER_CHANGE) this.#showNext();
    });
  }

  #start(fps: number): void {
    for (const [i, button] of this.#buttons.entries()) button.ariaPressed = String(FRAME_RATES[i] === fps);
    this.#fps = fps;
    this.#changes = listChanges(fps);
    this.#showNext();
  }

  #showNext(): void {
    const { accumulator, text } = this.#changes.next().value;
    this.#secondsShown = 0;
    this.#gauge.show(accumulator, 1 / STEP_RATE, 1 / this.#fps);
    setText(this.#caption, text);
  }
}
