import Stats from "stats.js";
import { h } from "../dom/index.ts";
import type { Player, Rates } from "../player/index.ts";

const METERS = [
  { unit: "fps", label: "Real frames a second", colour: "#7fd1ff", read: (rates: Rates) => rates.fps },
  {
    unit: "µs",
    label: "Step time in microseconds",
    colour: "#7fe8bd",
    read: (rates: Rates) => rates.stepMs * 1000,
  },
  { unit: "steps", label: "Steps a frame", colour: "#ffc07a", read: (rates: Rates) => rates.stepsPerFrame },
];

export function meters(player: Player): HTMLElement {
  const figures = METERS.map(({ unit, label, colour, read }, index) => {
    const panel = new Stats.Panel(unit, colour, "#0d1120");
    let ceiling = 2;
    let readouts = 0;
    player.on("readout", (rates) => {
      // Drawing a panel's text is the dearest of all the readouts, so it is done once a second.
      if (player.paused || readouts++ % 4 !== 0) return;
      const value = Math.max(read(rates), 0);
      ceiling = Math.max(1.3 * value, 0.99 * ceiling, 2);
      panel.update(value, ceiling);
    });
    panel.dom.role = "img";
    panel.dom.ariaLabel = label;
    return h(
      "figure",
      { title: label },
      panel.dom,
      h("figcaption", {}, ["frame rate", "step time", "steps a frame"][index]),
    );
  });
  return h("div", { class: "meters" }, ...figures);
}
