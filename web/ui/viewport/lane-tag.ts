import { parseDisplay } from "../../displays/index.ts";
import { type LaneSpec, nameLane } from "../../lab/experiment/index.ts";
import { describeBasis, LANE_COLOURS, measureLag, TERMS, type Term } from "../../lab/report/index.ts";
import type { LaneView } from "../../lab/run/index.ts";
import type { Work } from "../../sim/index.ts";
import { formatDuration, formatInteger, formatNumber, formatWholePercent } from "../../util/text/index.ts";
import { h, setText } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** The entries of a ledger that are left out while they are 0. */
const OPTIONAL_LEDGER_ENTRIES = ["pending", "clamped", "dropped", "scaled"] as const;
/** A shorter time would be shown as "0 ms". */
const MIN_SHOWN_SECONDS = 5e-5;

/** Such as "2 s wall = 1.6 s simulated + 0.4 s clamped". */
function describeLedger({ ledger, timing }: LaneView["pacer"]): string {
  let text = `${formatDuration(ledger.wall)} wall = ${formatDuration(ledger.simulated)} simulated`;
  for (const name of OPTIONAL_LEDGER_ENTRIES) {
    const seconds = ledger[name];
    // The accumulator is often 0 for a moment, and the line would flicker without it.
    const isAccumulator = name === "pending" && timing.stepping === "fixed";
    if (Math.abs(seconds) < MIN_SHOWN_SECONDS && !isAccumulator) continue;
    text += ` ${seconds < -MIN_SHOWN_SECONDS ? "−" : "+"} ${formatDuration(Math.abs(seconds))} ${name}`;
  }
  return text;
}

/** A display whose steps have a cost may fall below the rate in its name. */
function describeActualRate({ frame }: LaneView["pacer"], spec: LaneSpec): string | undefined {
  const canFallBehind = !spec.frameMs && parseDisplay(spec.display).costMs > 0;
  return canFallBehind && frame.unscaledDelta > 0
    ? `now ${formatNumber(1 / frame.unscaledDelta)} fps`
    : undefined;
}

/** These are what engines are compared by, so they stay in view however small the tag is. */
function describeEngineFigures({ timing, ledger, judder }: LaneView["pacer"]): string[] {
  if (!timing.engine || timing.timeScale !== 1) return [];
  const lag = Number(measureLag(ledger).toFixed(2));
  return [
    `${lag < 0 ? "gained" : "lost"} ${Math.abs(lag).toFixed(2)} s`,
    `judder ${formatWholePercent(judder)}`,
  ];
}

/** The part of a lane's name that every lane has, as in "Unity" + " on 60 fps". A small tag leaves it out. */
function findSharedEnding(displays: readonly LaneSpec[]): string {
  const endings = displays.map((_, index) => / on .*/.exec(nameLane(displays, index))?.[0] ?? "");
  return displays.length > 1 && new Set(endings).size === 1 ? endings[0] : "";
}

function createFigure(term: Term, value: HTMLElement): HTMLElement {
  return h("span", { class: "figure", title: `${term}: ${TERMS[term]}` }, `${term} `, value);
}

/** A lane's name, drawn over the picture, with its live figures. */
export class LaneTag {
  readonly element: HTMLElement;
  readonly #ownName = h("span");
  readonly #sharedEnding = h("span", { class: "shared-ending" });
  readonly #name = h("strong", {}, this.#ownName, this.#sharedEnding);
  readonly #score = h("span", { class: "score" });
  readonly #step = h("span", { class: "step" });
  readonly #engineBasis = h("p", { class: "basis" });
  readonly #judder = h("span", { class: "judder" });
  readonly #backend = h("span", { class: "backend" });
  readonly #hash = h("span", { class: "hash" });
  readonly #ledger = h("span", { class: "ledger" });
  readonly #details: HTMLElement;
  /** A hash costs a few steps, so it is computed again only when the world has changed. */
  #hashed: { world: unknown; revision: number } | undefined;
  /** The run that has been asked for a hash, and has not yet given it. */
  #hashingRun: unknown;
  /** The run that the step and the score describe. */
  #scoredRun: unknown;
  readonly #player: Player;

  constructor(index: number, player: Player) {
    this.#player = player;
    this.#details = h(
      "div",
      { class: "details" },
      h(
        "p",
        {},
        createFigure("Judder", this.#judder),
        createFigure("Backend", this.#backend),
        createFigure("State hash", this.#hash),
      ),
      h("p", {}, createFigure("Time ledger", this.#ledger)),
    );
    const heading = h("p", { class: "lane-name" }, this.#name, createFigure("Step", this.#step), this.#score);
    this.element = h("div", { class: "lane-tag" }, heading, this.#engineBasis, this.#details);
    this.element.style.setProperty("--lane", LANE_COLOURS[index]);
  }

  update(lane: LaneView, displays: readonly LaneSpec[], showsDetails: boolean): void {
    const { engine } = lane.pacer.timing;
    const sharedEnding = findSharedEnding(displays);
    setText(this.#ownName, nameLane(displays, lane.index).replace(sharedEnding, ""));
    setText(this.#sharedEnding, sharedEnding);
    setText(this.#engineBasis, engine ? describeBasis(engine) : "");
    this.#engineBasis.hidden = !engine;
    this.#details.hidden = !showsDetails;
    if (!this.#player.isMidStep) this.#updateScore(lane, displays);
    else if (this.#scoredRun !== this.#player.run) this.#clearScore();
    if (showsDetails) this.#updateDetails(lane);
  }

  #updateScore({ index, pacer, steps, worlds: { world } }: LaneView, displays: readonly LaneSpec[]): void {
    const scores = [
      describeActualRate(pacer, displays[index]),
      world.scene.explanation.describeScore?.(world, world.clock.periods),
      ...describeEngineFigures(pacer),
    ];
    setText(this.#step, formatInteger(steps));
    setText(this.#score, scores.filter(Boolean).join(", "));
    this.#scoredRun = this.#player.run;
  }

  #clearScore(): void {
    setText(this.#step, "…");
    setText(this.#score, "");
  }

  #updateDetails({ index, worlds: { world }, pacer }: LaneView): void {
    const { backend, threads } = world.executor;
    setText(this.#judder, formatWholePercent(pacer.judder));
    setText(this.#backend, threads > 1 ? `${backend}, ${threads} threads` : backend);
    setText(this.#ledger, describeLedger(pacer));
    const isCurrent = this.#hashed?.world === world && this.#hashed.revision === world.revision;
    if (isCurrent) return;
    // On a still picture, an earlier state's hash would be taken for this state's.
    if (this.#player.paused) setText(this.#hash, "…");
    if (this.#player.isSeeking || this.#hashingRun === this.#player.run) return;
    this.#hashingRun = this.#player.run;
    this.#player.schedule(this.#showHash(index));
  }

  *#showHash(laneIndex: number): Work {
    const lane = this.#player.run.lanes.at(laneIndex);
    if (lane) {
      const { world } = lane.worlds;
      setText(this.#hash, yield* world.bodies.hashGradually());
      setText(this.#step, formatInteger(lane.steps));
      this.#hashed = { world, revision: world.revision };
    }
    this.#hashingRun = undefined;
  }
}
