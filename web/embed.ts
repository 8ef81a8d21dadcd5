import { type ExperimentInput, parseExperiment } from "./lab/experiment/index.ts";
import { h } from "./ui/dom/index.ts";
import { PlayerView, toast } from "./ui/page/index.ts";
import { Player } from "./ui/player/index.ts";
import styles from "./ui/styles/player.css?inline";

export interface Playground {
  /** Removes it, and frees its GL context and workers. */
  dispose(): void;
}

// Nothing is inherited from the host page. It fills its element, or stands 420 px high in one with no height.
const HOST =
  ":host { all: initial !important; color-scheme: dark !important; display: block !important; position: relative !important; height: 100% !important; }";
const HEIGHT = "420px";

/** Plays an experiment inside an element, while that is on screen. It has its own styles and takes no keys. */
export async function mount(element: Element, experiment: ExperimentInput = {}): Promise<Playground> {
  if (!(element instanceof Element)) throw new TypeError(`mount needs an element, not ${String(element)}.`);
  const player = await Player.create(parseExperiment(experiment));
  const view = new PlayerView(player, true);
  const host = h("div");
  const frame = h("div");
  host.attachShadow({ mode: "open" }).append(h("style", {}, HOST + styles), frame);
  frame.append(view.element);
  view.element.append(toast(player));
  element.append(host);
  if (host.offsetHeight === 0) frame.style.height = HEIGHT;
  view.playWhileSeen();
  return {
    dispose() {
      view.dispose();
      player.dispose();
      host.remove();
    },
  };
}
