import { SCREEN } from "../../displays/index.ts";
import { describeLane, type LaneSpec } from "../../lab/experiment/index.ts";
import { LANE_COLOUR_NAMES, LANE_COLOURS, TERMS } from "../../lab/report/index.ts";
import type { RunView } from "../../lab/run/index.ts";
import { h } from "../dom/index.ts";
import { keepsOwnColours } from "../viewport/index.ts";

/** By the number of lanes. */
const RUN_COUNTS = ["", "once", "twice", "three times", "four times"];

/** Such as "orange at 30 fps", or "blue with Unity on 60 fps". */
function describeLaneByColour(lane: LaneSpec, colour: string | undefined): string {
  const name = describeLane(lane).replace(/^This screen/, "this screen");
  let preposition = "at";
  if (lane.engine) preposition = "with";
  else if (lane.frameMs || lane.display === SCREEN) preposition = "on";
  return colour ? `${colour} ${preposition} ${name}` : `one ${preposition} ${name}`;
}

/** The sentence that says what the picture shows: the same game, run once in each lane. */
export class Intro {
  readonly element = h("p", { class: "intro", title: `Each run is called a lane. ${TERMS.Lane}` });
  #shownKey = "";

  update(run: RunView): void {
    const { displays } = run.experiment;
    const phrases = displays.map((lane, index) =>
      describeLaneByColour(lane, keepsOwnColours(run) ? undefined : LANE_COLOUR_NAMES[index]),
    );
    const key = phrases.join();
    if (key === this.#shownKey) return;
    this.#shownKey = key;
    let laneIndex = 0;
    const parts = new Intl.ListFormat("en-GB").formatToParts(phrases).map(({ type, value }) => {
      if (type === "literal") return value;
      const phrase = h("strong", {}, value);
      phrase.style.color = LANE_COLOURS[laneIndex++];
      return phrase;
    });
    this.element.replaceChildren(`The same game, run ${RUN_COUNTS[displays.length]}: `, ...parts, ".");
  }
}
