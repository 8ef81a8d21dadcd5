import { type ExperimentInput, parseExperiment } from "./lab/experiment/index.ts";
import { h } from "./ui/dom/index.ts";
import { PlayerView, toast } from "./ui/page/index.ts";
import { Player } from "./ui/player/index.ts";
import styles from "./ui/styles/player.css?inline";

export interface Playground {
  /** Removes it, and frees its GL context and workers. */
  dispose(): void;
}

// Nothing is inherited from the host page, and it fills its element. Where that takes its size from its
// contents, an image stands for them: only an image has a natural size and can still shrink.
const HOST = `
  :host { all: initial !important; color-scheme: dark !important; display: block !important; position: relative !important;
    width: 100% !important; height: 100% !important; overflow: hidden !important; }
  .natural-size { display: block; width: 100%; height: 420px; max-height: 100%; visibility: hidden; }`;

/** Plays an experiment inside an element, while that is on screen. It has its own styles and takes no keys. */
export async function mount(element: Element, experiment: ExperimentInput = {}): Promise<Playground> {
  if (!(element instanceof Element)) throw new TypeError(`mount needs an element, not ${String(element)}.`);
  const player = await Player.create(parseExperiment(experiment));
  const view = new PlayerView(player, true);
  const host = h("div");
  const root = host.attachShadow({ mode: "open" });
  // Unlike a style element, this needs no 'unsafe-inline' in the page's security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(HOST + styles);
  root.adoptedStyleSheets = [sheet];
  root.append(
    view.element,
    h("canvas", { class: "natural-size", width: 800, height: 420, "aria-hidden": "true" }),
  );
  view.element.append(toast(player));
  element.append(host);
  view.playWhileSeen();
  return {
    dispose() {
      view.dispose();
      player.dispose();
      host.remove();
    },
  };
}
