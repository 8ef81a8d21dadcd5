import { parseDisplay } from "../../displays/index.ts";
import { describeLane, type LaneSpec } from "../../lab/experiment/index.ts";
import { describeBasis, LANE_COLOURS } from "../../lab/report/index.ts";
import type { LaneView } from "../../lab/run/index.ts";
import { formatDuration, formatInteger, formatNumber, formatPercent } from "../../util/text/index.ts";
import { h, setText } from "../dom/index.ts";

const SPENT = ["pending", "clamped", "dropped", "scaled"] as const;

/** A lane's name and its figures. */
export class LaneTag {
  readonly element: HTMLElement;
  readonly #name = h("strong");
  readonly #tally = h("span", { class: "tally" });
  readonly #step = h("span", { class: "step" });
  readonly #hash = h("span", { class: "hash", title: "A hash of every body's state at this step" });
  readonly #judder = h("span", { class: "judder", title: "How far each frame's motion is from even" });
  readonly #ledger = h("p", { class: "ledger", title: "The ledger: where the wall time went" });
  readonly #basis = h("p", { class: "basis" });
  #hashed: [unknown, number] = [undefined, -1];

  constructor(index: number) {
    this.element = h(
      "div",
      { class: "lane-tag" },
      h("p", { class: "lane-name" }, this.#name, this.#tally),
      h("p", {}, this.#step, this.#hash, this.#judder),
      this.#ledger,
      this.#basis,
    );
    this.element.style.setProperty("--lane", LANE_COLOURS[index]);
  }

  update({ worlds: { world }, pacer, steps }: LaneView, spec: LaneSpec): void {
    const { ledger } = pacer;
    const { backend, threads } = world.executor;
    setText(this.#name, describeLane(spec));
    const { engine } = pacer.timing;
    setText(this.#basis, engine ? describeBasis(engine) : "");
    this.#basis.hidden = !engine;
    // A machine that cannot keep up is no longer at the rate in its name.
    const { unscaledDelta } = pacer.frame;
    const labours = !spec.frameMs && unscaledDelta > 0 && parseDisplay(spec.display).costMs > 0;
    const tallies = [
      labours && `now ${formatNumber(1 / unscaledDelta)} fps`,
      world.scene.explanation.describeScore?.(world, world.clock.periods),
    ];
    setText(this.#tally, tallies.filter(Boolean).join(", "));
    setText(
      this.#step,
      `step ${formatInteger(steps)} on ${backend}${threads > 1 ? `, ${threads} threads` : ""}`,
    );
    setText(this.#judder, `judder ${formatPercent(Number(pacer.judder.toFixed(2)))}`);
    if (this.#hashed[0] !== world || this.#hashed[1] !== world.revision)
      setText(this.#hash, world.bodies.hash());
    this.#hashed = [world, world.revision];
    const shown = SPENT.filter(
      (name) => Math.abs(ledger[name]) >= 5e-5 || (name === "pending" && pacer.timing.stepping === "fixed"),
    );
    const terms = shown.map(
      (name) => ` ${ledger[name] < -5e-5 ? "−" : "+"} ${formatDuration(Math.abs(ledger[name]))} ${name}`,
    );
    setText(
      this.#ledger,
      `${formatDuration(ledger.wall)} wall = ${formatDuration(ledger.simulated)} simulated${terms.join("")}`,
    );
  }
}
