import type { Graph, GraphNode } from "../graph.ts";

/** 2³² divided by the golden ratio. */
const GOLDEN = 0x9e3779b9;

/** Each call of `random()` in a source is one `draw`, and has a salt of its own. */
export function offsetSalt(g: Graph, salt: GraphNode, draw: number): GraphNode {
  return draw === 0 ? salt : g.apply("addBits", salt, Math.imul(draw, GOLDEN));
}

/** `random()` in integer operations. It gives the same values as `hashRandom` in util/random.ts. */
export function expandRandom(g: Graph, index: GraphNode, salt: GraphNode, draw: number): GraphNode {
  const xorShift = (bits: GraphNode, shift: number): GraphNode =>
    g.apply("xor", bits, g.applyWithImmediate("shr", shift, bits));
  const key = g.apply("addBits", index, offsetSalt(g, salt, draw));
  // This is MurmurHash3's finaliser.
  const once = g.apply("mulBits", xorShift(key, 16), 0x85ebca6b);
  const twice = g.apply("mulBits", xorShift(once, 13), 0xc2b2ae35);
  const top24Bits = g.applyWithImmediate("shr", 8, xorShift(twice, 16));
  return g.mul(g.intToFloat(top24Bits), 1 / 2 ** 24);
}
