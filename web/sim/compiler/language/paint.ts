// The functions by which a body sets how it is drawn. Each sets one field, whose 0 means the default look.
import type { Graph, GraphNode } from "../graph.ts";
import { PAINT_FIELDS } from "../program.ts";
import { clamp } from "./library.ts";

/** A value a little over 1 is clamped. One this far over was meant to be out of 100 or 255. */
const MAX_CONSTANT_CHANNEL = 10;

interface PaintFunction {
  readonly usage: string;
  readonly field: string;
  /** How many numbers it takes after the body. */
  readonly counts: readonly number[];
  /** A constant above this is a mistake, such as a colour given from 0 to 255. */
  readonly max?: number;
  build(g: Graph, ...args: GraphNode[]): GraphNode;
}

/** Packs a colour as 1 + 65,536·red + 256·green + blue, in bytes. An f32 holds all such numbers exactly. */
function packColour(g: Graph, ...channels: GraphNode[]): GraphNode {
  const bytes = channels.map((channel) => g.apply("floor", g.add(g.mul(clamp(g, channel, 0, 1), 255), 0.5)));
  return g.add(
    bytes.reduce((packed, byte) => g.add(g.mul(packed, 256), byte)),
    1,
  );
}

export const PAINT_FUNCTIONS: Record<string, PaintFunction> = {
  paint: {
    usage: "paint(b, red, green, blue)",
    field: PAINT_FIELDS.rgb,
    counts: [3],
    max: MAX_CONSTANT_CHANNEL,
    build: packColour,
  },
  setAlpha: {
    usage: "setAlpha(b, alpha)",
    field: PAINT_FIELDS.transparency,
    counts: [1],
    max: MAX_CONSTANT_CHANNEL,
    build: (g, alpha) => g.sub(1, clamp(g, alpha, 0, 1)),
  },
  hide: {
    usage: "hide(b) or hide(b, condition)",
    field: PAINT_FIELDS.hidden,
    counts: [0, 1],
    build: (g, condition = g.constant(1)) => g.toNumber(g.toBoolean(condition)),
  },
};
