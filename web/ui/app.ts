import { parseExperiment } from "../lab/experiment.ts";
import { button, h } from "./dom.ts";
import { meters } from "./meters.ts";
import { buildPanel } from "./panel/panel.ts";
import { Player } from "./player.ts";
import { Theatre, toast } from "./theatre.ts";

export async function startApp(): Promise<void> {
  const player = await Player.create(
    parseExperiment({ stepping: "variable", smoothing: "lerp", displays: ["30", "144"] }),
  );
  const theatre = new Theatre(player, false);
  const panel = h("div", { class: "panel" });
  const controls = button("Controls", () => document.body.classList.toggle("controls-open"), {
    class: "phone-only",
  });
  document.body.append(
    h("header", { class: "bar" }, h("h1", {}, "Timestep Lab"), h("nav"), controls),
    h("main", {}, theatre.element, toast(player)),
    h("aside", { class: "side", "aria-label": "Controls" }, panel, meters(player)),
  );
  buildPanel(player, panel);
  player.setActive(true);
}
