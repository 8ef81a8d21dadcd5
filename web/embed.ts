import type { Verdict } from "./lab/comparison/index.ts";
import {
  type Experiment,
  type ExperimentInput,
  loadExperiment,
  withChanges,
} from "./lab/experiment/index.ts";
import { assertValid } from "./time/assert.ts";
import { h } from "./ui/dom/index.ts";
import { PlayerView, toast } from "./ui/page/index.ts";
import { Player } from "./ui/player/index.ts";
import styles from "./ui/styles/player.css?inline";

export interface Playground {
  /** The settings in force. */
  readonly experiment: Experiment;
  /** The lanes' verdict so far. It is `inconclusive` until they have been compared. */
  readonly verdict: Verdict;
  play(): void;
  pause(): void;
  /** Changes some settings, as the page's panel would. `params` and `view` are merged. It rejects bad ones, and nothing changes. */
  set(changes: ExperimentInput): Promise<void>;
  /** Calls the listener whenever the verdict changes, until the function that it returns is called. */
  on(event: "verdict", listener: (verdict: Verdict) => void): () => void;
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
  const player = await Player.create(await loadExperiment(experiment));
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
  view.playWhileVisible();
  const verdict = (): Verdict => player.run.comparison.verdict(player.run.experiment.tolerance);
  const events = new EventTarget();
  let announced = verdict();
  player.on("frame", () => {
    if (announced === verdict()) return;
    announced = verdict();
    events.dispatchEvent(new Event("verdict"));
  });
  let turn: Promise<unknown> = Promise.resolve();
  let disposed = false;

  async function set(changes: ExperimentInput): Promise<void> {
    const next = await withChanges(player.requested, changes);
    if (disposed) throw new Error("This playground has been disposed of.");
    const reopens =
      next.scene !== player.requested.scene || changes.input || changes.recording || next.view.at !== null;
    if (!(await (reopens ? player.open(next) : player.update(next)))) throw player.lastError;
  }

  return {
    get experiment() {
      return structuredClone(player.experiment);
    },
    get verdict() {
      return verdict();
    },
    play: () => player.play(),
    pause: () => player.pause(),
    set(changes) {
      // Each builds on the one before, even where nobody waited for that.
      const done = turn.then(() => set(changes));
      turn = done.catch(() => {});
      return done;
    },
    on(event, listener) {
      assertValid(event === "verdict", "the event", '"verdict"', event);
      assertValid(typeof listener === "function", "the listener", "a function", listener);
      const call = (): void => listener(announced);
      events.addEventListener(event, call);
      return () => events.removeEventListener(event, call);
    },
    dispose() {
      disposed = true;
      view.dispose();
      player.dispose();
      host.remove();
    },
  };
}
