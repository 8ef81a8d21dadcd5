// Shows the loop and the step that a lane runs. In a pause it marks the current line, and can walk on one line at a time.
import { type LoopState, traceFrame, writeLoop, writeStep } from "../../lab/listing/index.ts";
import type { LaneView } from "../../lab/run/index.ts";
import { createButton, h, setText } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import { AccumulatorGauge, formatMs } from "./accumulator-gauge.ts";
import type { InspectorView } from "./view.ts";

function showLines(listing: HTMLElement, lines: readonly string[]): void {
  if (listing.textContent === `${lines.join("\n")}\n`) return;
  const createLine = (line: string): HTMLElement => {
    const [code, comment] = line.split(/(?=\/\/)(.*)/);
    return h("span", {}, code, comment && h("i", {}, comment), "\n");
  };
  listing.replaceChildren(...lines.map(createLine));
}

export class RunningCode implements InspectorView {
  readonly element: HTMLElement;
  readonly controls: HTMLElement[];
  readonly #player: Player;
  readonly #loop = h("pre", { tabindex: 0, role: "region", "aria-label": "The loop" });
  readonly #step = h("pre", { tabindex: 0, role: "region", "aria-label": "The step" });
  readonly #stepCaption = h("figcaption");
  readonly #values = h("span", { class: "loop-values" });
  readonly #gauge = new AccumulatorGauge();
  readonly #nextLineButton = createButton("Next line", () => this.#runNextLine());
  /** The line that "Next line" has reached. It holds only while the first lane is at that progress. */
  #cursor: { progress: number; index: number } | undefined;

  constructor(player: Player) {
    this.#player = player;
    this.controls = [this.#nextLineButton];
    const variables = h("div", { class: "row loop-variables" }, this.#values, this.#gauge.element);
    this.element = h(
      "div",
      { class: "inspector-columns" },
      h("figure", {}, h("figcaption", {}, "The loop, which runs once a frame"), this.#loop, variables),
      h("figure", {}, this.#stepCaption, this.#step),
    );
  }

  update(lane: LaneView): void {
    const { run, paused } = this.#player;
    const { pacer } = lane;
    const { lines, roles } = writeLoop(pacer.timing);
    const { code, isOutline } = writeStep(run.experiment, run.scene, lane.worlds.world.settings);
    showLines(this.#loop, lines);
    showLines(this.#step, code.split("\n"));
    setText(this.#stepCaption, isOutline ? "The step, in outline" : "The step, which runs on each body");
    this.#nextLineButton.disabled = lane.index > 0;
    this.#nextLineButton.title =
      lane.index > 0
        ? "Only the first lane can be stepped line by line."
        : "Pause, and run the loop's next line.";

    const trace = traceFrame(pacer);
    const state = trace[this.#findLine(lane, trace)];
    const marked = paused && pacer.frames > 0 ? roles[state.role] : undefined;
    for (const [index, line] of [...this.#loop.children].entries()) {
      const wasMarked = line.ariaCurrent;
      line.ariaCurrent = index === marked ? "step" : null;
      if (line.ariaCurrent && !wasMarked) line.scrollIntoView({ block: "nearest" });
    }
    this.#step.classList.toggle("running", marked !== undefined && state.role === "step");

    const { unscaledDelta, stepSize, delta } = pacer.frame;
    // Alpha is known once the frame's last step has been taken.
    const alpha = state.stepsTaken === pacer.frame.steps ? trace.at(-1)?.alpha?.toFixed(2) : "–";
    setText(this.#values, `frameTime ${formatMs(unscaledDelta)} · dt ${formatMs(stepSize)} · alpha ${alpha}`);
    this.#gauge.element.hidden = state.accumulator === undefined;
    this.#gauge.show(state.accumulator ?? 0, stepSize, delta);
  }

  /** After a step it is the line that took the step, and otherwise the frame's last. */
  #findLine({ index, pacer, progress }: LaneView, trace: readonly LoopState[]): number {
    if (index > 0 || !this.#player.paused) return trace.length - 1;
    if (this.#cursor?.progress === progress) return Math.min(this.#cursor.index, trace.length - 1);
    if (pacer.pendingSteps === 0 && this.#player.seekUnit !== "steps") return trace.length - 1;
    const stepsTaken = pacer.frame.steps - pacer.pendingSteps;
    return Math.max(
      trace.findIndex((state) => state.role === "step" && state.stepsTaken === stepsTaken),
      0,
    );
  }

  #runNextLine(): void {
    const player = this.#player;
    const isReady = player.paused && !player.isSeeking;
    player.pause();
    if (!isReady) return;
    const [lane] = player.run.lanes;
    const trace = traceFrame(lane.pacer);
    const index = this.#findLine(lane, trace) + 1;
    // Beginning a frame and taking a step each move the lane on. Any other line changes only the loop's own variables.
    const movesLane = index === trace.length || trace[index].role === "step";
    this.#cursor = { progress: lane.progress + Number(movesLane), index: index % trace.length };
    if (movesLane) player.seekBy("progress", 1);
  }
}
