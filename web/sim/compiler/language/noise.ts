// Gradient noise, after Perlin. Each corner of the cell round a point has a random gradient, from a hash of its position.
import type { Graph, GraphNode } from "../graph.ts";

/** Large odd numbers with well mixed bits: one for each axis, and two to scramble their combination. */
const AXIS_MULTIPLIERS = [0x8da6b343, 0xd8163841, 0xcb1ab31f];
const SCRAMBLERS = [0x85ebca6b, 0xc2b2ae35];
/** Each of a gradient's components comes from this many bits of the hash. */
const COMPONENT_BITS = 10;
/** By the number of axes. These stretch nearly all values over the range from 0 to 1, and the few beyond it are clamped. */
const GAINS = [1, 0.8, 0.8];
/** Gradient noise is 0 at every whole number, so these keep noise(b.index) from being the same for every body. */
const AXIS_OFFSETS = [0.37109375, 0.61328125, 0.27734375];

export function buildNoise(g: Graph, ...coordinates: GraphNode[]): GraphNode {
  const axes = coordinates.map((coordinate, axis) => {
    const position = g.add(coordinate, AXIS_OFFSETS[axis]);
    const cell = g.apply("floor", position);
    const offset = g.sub(position, cell);
    const hash = g.apply("mulBits", g.apply("truncate", cell), AXIS_MULTIPLIERS[axis] | 0);
    // 6t⁵ - 15t⁴ + 10t³ has no slope or curvature at the cell's edges, so no crease shows there.
    const weight = g.mul(
      g.mul(g.mul(offset, offset), offset),
      g.add(g.mul(offset, g.sub(g.mul(offset, 6), 15)), 10),
    );
    return {
      hashes: [hash, g.apply("addBits", hash, AXIS_MULTIPLIERS[axis] | 0)],
      offsets: [offset, g.sub(offset, 1)],
      weight,
    };
  });
  const largest = 2 ** COMPONENT_BITS - 1;

  /** `sides` has 0 or 1 for each axis. */
  function evaluateCorner(sides: readonly number[]): GraphNode {
    const combined = sides
      .map((side, axis) => axes[axis].hashes[side])
      .reduce((a, b) => g.apply("xor", a, b));
    const hash = SCRAMBLERS.reduce(
      (bits, scrambler) =>
        g.apply(
          "mulBits",
          g.apply("addBits", g.apply("xor", bits, g.applyWithImmediate("shr", 15, bits)), scrambler | 0),
          scrambler | 0,
        ),
      combined,
    );
    const products = sides.map((side, axis) => {
      const bits = g.apply(
        "andBits",
        g.applyWithImmediate("shr", 32 - COMPONENT_BITS * (axis + 1), hash),
        largest,
      );
      return g.mul(g.sub(g.intToFloat(bits), largest / 2), axes[axis].offsets[side]);
    });
    return products.reduce((a, b) => g.add(a, b));
  }

  function interpolate(sides: readonly number[]): GraphNode {
    if (sides.length === axes.length) return evaluateCorner(sides);
    const [low, high] = [0, 1].map((side) => interpolate([...sides, side]));
    return g.add(low, g.mul(g.sub(high, low), axes[sides.length].weight));
  }

  const signed = g.mul(interpolate([]), (2 * GAINS[axes.length - 1]) / largest);
  return g.add(g.apply("atMost", g.apply("atLeast", signed, -0.5), 0.5), 0.5);
}
