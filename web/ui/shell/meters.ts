import { formatNumber } from "../../util/text/index.ts";
import { h, setText } from "../dom/index.ts";
import type { Player, Rates } from "../player/index.ts";

const BARS = 40;
const BAR_HEIGHT = 32;

interface Meter {
  readonly label: string;
  readonly colour: string;
  read(rates: Rates): number;
  write(value: number): string;
}

const METERS: readonly Meter[] = [
  {
    label: "real screen",
    colour: "#7fd1ff",
    read: ({ fps }) => fps,
    write: (fps) => `${fps.toFixed(0)} fps`,
  },
  {
    label: "step time",
    colour: "#7fe8bd",
    read: ({ stepMs }) => stepMs,
    write: (ms) => (ms < 0.9995 ? `${(ms * 1000).toFixed(0)} µs` : `${formatNumber(ms)} ms`),
  },
  {
    label: "steps a frame",
    colour: "#ffc07a",
    read: ({ stepsPerFrame }) => stepsPerFrame,
    write: (steps) => steps.toFixed(1),
  },
];

/** A figure over its last ten seconds, which are scaled to their highest. */
function meter(player: Player, { label, colour, read, write }: Meter): HTMLElement {
  const reading = h("strong", {}, "–");
  const canvas = h("canvas", { width: BARS, height: BAR_HEIGHT });
  // Kept in main memory, so that drawing it never waits for the GPU.
  const context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  context.fillStyle = colour;
  const history = new Array<number>(BARS).fill(0);
  player.on("readout", (rates) => {
    if (player.paused) return;
    history.shift();
    history.push(read(rates));
    setText(reading, write(read(rates)));
    const scale = BAR_HEIGHT / Math.max(...history, Number.MIN_VALUE);
    context.clearRect(0, 0, BARS, BAR_HEIGHT);
    for (const [bar, value] of history.entries()) context.fillRect(bar, BAR_HEIGHT, 1, -value * scale);
  });
  return h("figure", {}, canvas, h("figcaption", {}, reading, label));
}

export function meters(player: Player): HTMLElement {
  return h(
    "div",
    { class: "meters", title: "Steps a frame are the first lane's" },
    ...METERS.map((each) => meter(player, each)),
  );
}
