// The entry point for putting a playground in another page.
import type { Verdict } from "./lab/comparison/index.ts";
import {
  type Experiment,
  type ExperimentInput,
  loadExperiment,
  withChanges,
} from "./lab/experiment/index.ts";
import { assertValid } from "./time/assert.ts";
import { h } from "./ui/dom/index.ts";
import { createToast, PlayerView } from "./ui/page/index.ts";
import { Player } from "./ui/player/index.ts";
import styles from "./ui/styles/player.css?inline";

/**
 * A mounted playground.
 *
 * @example
 * const playground = await mount(element, { stepping: "variable", smoothing: "lerp" });
 * playground.on("verdict", (verdict) => console.log(verdict));
 * await playground.set({ smoothing: "decay" });
 */
export interface Playground {
  /** A copy of the current settings. */
  readonly experiment: Experiment;
  /** The lanes' verdict so far. It is `inconclusive` until they have been compared. */
  readonly verdict: Verdict;
  play(): void;
  pause(): void;
  /** Changes some settings. `params` and `view` are merged. If a value is not valid, it rejects and nothing changes. */
  set(changes: ExperimentInput): Promise<void>;
  /** Calls the listener whenever the verdict changes. Call the returned function to stop that. */
  on(event: "verdict", listener: (verdict: Verdict) => void): () => void;
  /** Removes it from the page, and frees its WebGL context and workers. */
  dispose(): void;
}

/** Its size in CSS pixels, in an element that has no size of its own. */
const NATURAL_SIZE = { width: 800, height: 420 };

// The host inherits nothing from the page, and fills its element. The natural size comes from a hidden canvas,
// since only a replaced element can have a natural size and still shrink to fit.
const HOST_STYLES = `
  :host { all: initial !important; color-scheme: dark !important; display: block !important; position: relative !important;
    width: 100% !important; height: 100% !important; overflow: hidden !important; }
  .natural-size { display: block; width: 100%; height: ${NATURAL_SIZE.height}px; max-height: 100%; visibility: hidden; }`;

function createShadowHost(contents: HTMLElement): HTMLElement {
  const host = h("div");
  const root = host.attachShadow({ mode: "open" });
  // Unlike a style element, this needs no 'unsafe-inline' in the page's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(HOST_STYLES + styles);
  root.adoptedStyleSheets = [sheet];
  root.append(contents, h("canvas", { class: "natural-size", ...NATURAL_SIZE, "aria-hidden": "true" }));
  return host;
}

/**
 * Plays an experiment inside an element, whenever that is on screen. It brings its own styles, and listens to no keys.
 *
 * @example
 * await mount(document.querySelector("#demo"), { scene: "springs", stepping: "variable", displays: [30, 144] });
 */
export async function mount(element: Element, experiment: ExperimentInput = {}): Promise<Playground> {
  if (!(element instanceof Element)) throw new TypeError(`mount needs an element, not ${String(element)}.`);
  const player = await Player.create(await loadExperiment(experiment));
  const view = new PlayerView(player, true);
  view.element.append(createToast(player));
  const host = createShadowHost(view.element);
  element.append(host);
  view.playWhileVisible();

  const getVerdict = (): Verdict => player.run.comparison.getVerdict(player.run.experiment.tolerance);
  const events = new EventTarget();
  let announcedVerdict = getVerdict();
  player.on("frame", () => {
    if (announcedVerdict === getVerdict()) return;
    announcedVerdict = getVerdict();
    events.dispatchEvent(new Event("verdict"));
  });

  let changeQueue: Promise<unknown> = Promise.resolve();
  let isDisposed = false;
  async function applyChanges(changes: ExperimentInput): Promise<void> {
    const next = await withChanges(player.requested, changes);
    if (isDisposed) throw new Error("This playground has been disposed of.");
    const needsRestart =
      next.scene !== player.requested.scene || changes.input || changes.recording || next.view.at !== null;
    const succeeded = await (needsRestart ? player.open(next) : player.update(next));
    if (!succeeded) throw player.lastError;
  }

  return {
    get experiment() {
      return structuredClone(player.experiment);
    },
    get verdict() {
      return getVerdict();
    },
    play: () => player.play(),
    pause: () => player.pause(),
    set(changes) {
      // Each change builds on the one before, even if the caller did not await that.
      const applied = changeQueue.then(() => applyChanges(changes));
      changeQueue = applied.catch(() => {});
      return applied;
    },
    on(event, listener) {
      assertValid(event === "verdict", "the event", '"verdict"', event);
      assertValid(typeof listener === "function", "the listener", "a function", listener);
      const notify = (): void => listener(announcedVerdict);
      events.addEventListener(event, notify);
      return () => events.removeEventListener(event, notify);
    },
    dispose() {
      isDisposed = true;
      view.dispose();
      player.dispose();
      host.remove();
    },
  };
}
