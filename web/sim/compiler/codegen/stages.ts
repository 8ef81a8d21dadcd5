// Loop fission. A body's operations mostly wait for one another, and a processor can look only a few dozen ahead
// for others to do meanwhile. So a long loop is cut into short ones, its stages, which run in turn on a small block
// of bodies and pass values on through scratch memory. Each body gets the same operations, so the bits do not change.
import { FORMULA_SCRATCH_BYTES } from "../../runtime/index.ts";
import type { GraphNode } from "../graph.ts";
import type { Schedule } from "./schedule.ts";

export const VECTOR_BYTES = 16;

/** In cycles, on recent x86 processors. Any other operation takes about `DEFAULT_LATENCY`. */
const LATENCIES: Record<string, number> = { "/": 11, sqrt: 15, "%": 40, field: 0, toInteger: 0, fromBits: 0 };
const DEFAULT_LATENCY = 3;
/** In cycles. This measured fastest on the example scenes: shorter stages spend too much on passing values on. */
const STAGE_LATENCY = 24;
/** With smaller blocks, starting each stage's loop would cost more than the stages gain. */
const MIN_VECTORS_PER_BLOCK = 8;
/** A block of this many keeps its fields and its scratch memory in the first-level cache. */
const MAX_VECTORS_PER_BLOCK = 32;

export interface Stages {
  /** Each stage's instructions, in order. The results are stored after the last stage's. */
  readonly instructions: readonly (readonly GraphNode[])[];
  /** The place in scratch memory, in vectors, of each value that a later stage reads. A field is loaded again instead. */
  readonly slots: ReadonlyMap<GraphNode, number>;
  /** Undefined if there is only one stage. */
  readonly vectorsPerBlock?: number;
}

export function createSingleStage({ instructions }: Schedule): Stages {
  return { instructions: [instructions], slots: new Map() };
}

/** Puts each instruction as late as it can go, so that few values have to be passed on. */
export function splitIntoStages(schedule: Schedule): Stages {
  const cyclesAfter = new Map<GraphNode, number>();
  for (const node of schedule.instructions.toReversed()) {
    const cycles = (cyclesAfter.get(node) ?? 0) + (LATENCIES[node.op] ?? DEFAULT_LATENCY);
    for (const arg of node.args)
      if (arg.varies) cyclesAfter.set(arg, Math.max(cyclesAfter.get(arg) ?? 0, cycles));
  }
  const longest = [...cyclesAfter.values()].reduce((a, b) => Math.max(a, b), 0);
  const stageCount = Math.round(longest / STAGE_LATENCY);
  if (stageCount < 2) return createSingleStage(schedule);
  const getStage = (node: GraphNode): number =>
    Math.max(stageCount - 1 - Math.floor(((cyclesAfter.get(node) ?? 0) * stageCount) / longest), 0);

  const instructions = Array.from({ length: stageCount }, (): GraphNode[] => []);
  const slots = new Map<GraphNode, number>();
  function noteUse(node: GraphNode, stage: number): void {
    const isPassedOn = node.varies && node.op !== "field" && getStage(node) < stage;
    if (isPassedOn && !slots.has(node)) slots.set(node, slots.size);
  }
  for (const node of schedule.instructions) {
    instructions[getStage(node)].push(node);
    for (const arg of node.args) noteUse(arg, getStage(node));
  }
  for (const result of schedule.stores.values()) noteUse(result, stageCount - 1);
  const vectorsThatFit = Math.floor(FORMULA_SCRATCH_BYTES / (VECTOR_BYTES * slots.size));
  if (vectorsThatFit < MIN_VECTORS_PER_BLOCK) return createSingleStage(schedule);
  return { instructions, slots, vectorsPerBlock: Math.min(vectorsThatFit, MAX_VECTORS_PER_BLOCK) };
}
