// The live meters under the panel: stats.js, with its own FPS and MS panels and two of ours.
import Stats from "stats.js";
import { h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** stats.js redraws its MS panel in every frame. That is too fast to read, and slow where there is no GPU. */
const REDRAW_INTERVAL_MS = 500;

// The values at the top of each graph. A graph whose value goes past that is simply full.
/** stats.js uses 200 ms, at which a healthy frame is too small to see. This is two frames at 60 Hz. */
const GRAPH_TOP_FRAME_MS = 1000 / 30;
/** The graphs of our own panels leave this much room above their recent peak. */
const GRAPH_HEADROOM = 1.25;
/** The peak fades by this factor at each update, so that one slow start does not flatten a graph for good. */
const PEAK_DECAY = 0.9;

interface Meter {
  readonly caption: string;
  readonly hint: string;
  /** The theme's CSS variable for its colour. */
  readonly colour: string;
  readonly graphTop?: number;
}

/** By the name that stats.js prints in the panel. */
const METERS: Record<string, Meter> = {
  FPS: {
    caption: "your screen",
    hint: "Frames a second on your real screen, with the lowest and highest so far. The lanes' displays are simulated.",
    colour: "--accent",
  },
  MS: {
    caption: "frame cost",
    hint: "Milliseconds of script in each real frame: simulating every lane, and sending it to be drawn.",
    colour: "--good",
    graphTop: GRAPH_TOP_FRAME_MS,
  },
  µs: { caption: "step cost", hint: "Microseconds to compute one step of one lane.", colour: "--bad" },
  Hz: {
    caption: "step rate",
    hint: "Steps that the first lane takes in each real second.",
    colour: "--violet",
  },
};

const StockPanel = Stats.Panel;

function readThemeColour(variable: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(variable);
}

/** A stats.js panel in the page's colours, which shows the mean of the values since it was last drawn. */
class ThemedPanel implements Stats.Panel {
  readonly dom: HTMLCanvasElement;
  readonly #panel: Stats.Panel;
  readonly #graphTop: number | undefined;
  #values: number[] = [];
  #drawnAtMs = -Infinity;

  constructor(name: string) {
    const meter: Meter | undefined = METERS[name];
    this.#panel = new StockPanel(name, readThemeColour(meter?.colour ?? "--dim"), readThemeColour("--night"));
    this.#graphTop = meter?.graphTop;
    this.dom = this.#panel.dom;
    this.dom.dataset.meter = name;
  }

  update(value: number, graphTop: number): void {
    this.#values.push(value);
    if (performance.now() - this.#drawnAtMs < REDRAW_INTERVAL_MS) return;
    const mean = this.#values.reduce((sum, each) => sum + each) / this.#values.length;
    this.#values = [];
    this.#drawnAtMs = performance.now();
    this.#panel.update(mean, Math.max(this.#graphTop ?? graphTop, mean));
  }
}

/** stats.js hard-codes the colours of its own panels, so its constructor is lent ours to build them with. */
function createThemedStats(): Stats {
  Stats.Panel = ThemedPanel;
  try {
    return new Stats();
  } finally {
    Stats.Panel = StockPanel;
  }
}

/** Adds a panel whose graph scales to its recent peak, and returns the function that updates it. */
function addCustomPanel(stats: Stats, name: string): (value: number) => void {
  const panel = stats.addPanel(new ThemedPanel(name));
  let peak = 1;
  return (value) => {
    peak = Math.max(PEAK_DECAY * peak, value);
    panel.update(value, GRAPH_HEADROOM * peak);
  };
}

export function createMeters(player: Player): HTMLElement {
  const stats = createThemedStats();
  const showStepTime = addCustomPanel(stats, "µs");
  const showStepRate = addCustomPanel(stats, "Hz");
  player.on("frameStart", () => stats.begin());
  player.on("frameEnd", () => stats.end());
  player.on("readout", ({ stepMs, stepsPerSecond }) => {
    if (player.paused || stepMs === 0) return;
    showStepTime(stepMs * 1000);
    showStepRate(stepsPerSecond);
  });

  // stats.js shows one panel at a time in a floating box. Here they stand in a row, each with a caption.
  const figures = Object.entries(METERS).map(([name, { caption, hint }]) => {
    const canvas = stats.dom.querySelector(`[data-meter="${name}"]`) as HTMLCanvasElement;
    canvas.style.display = "block";
    return h("figure", { title: hint }, canvas, h("figcaption", {}, caption));
  });
  return h("div", { class: "meters" }, ...figures);
}
