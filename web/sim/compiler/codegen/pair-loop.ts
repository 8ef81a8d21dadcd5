// The loop over pairs of neighbours, in WebAssembly text. assembly/neighbours/grid.ts describes the memory that it reads.
//
// A vector holds one group's bodies, and each candidate is tried against all of them. A body's sums are therefore added
// in the order of its candidates with or without SIMD, so the bits agree. A first loop lists the candidates that are near
// any of the bodies, with no branch to mispredict, and a second runs the user's code on that list.
import {
  FORMULA_SCRATCH_BYTES,
  GROUP_SIZE,
  GROUP_WORDS,
  GridWord,
  type PairShape,
  REDUCTIONS,
} from "../../runtime/index.ts";
import type { GraphNode } from "../graph.ts";
import { fillTemplate, OPERATIONS } from "./operations.ts";
import { findLookups, type Lookup } from "./pair-lookups.ts";
import type { Schedule } from "./schedule.ts";
import { VECTOR_BYTES } from "./stages.ts";
import { WatFunction } from "./wat-function.ts";

/** An entry in the list is dx, dy and the candidate's address. */
const ENTRY_BYTES = 3 * VECTOR_BYTES;
/** The scratch memory holds the list, and then the values of lookups. */
const LOOKUP_BYTES = 8192;
const LIST_BYTES = FORMULA_SCRATCH_BYTES - LOOKUP_BYTES;
const AXES = [0, 1];

/** Returns the locals and the body of a function with `LOOP_PARAMETERS`. The schedule's results are the contributions. */
export function writePairLoop(
  schedule: Schedule,
  { inputCount, reductions, wraps }: PairShape,
  simd: boolean,
): string {
  const wat = new WatFunction(schedule, simd, false);
  const type = simd ? "v128" : "f32";
  const lanes = simd ? [0, 1, 2, 3] : [0];
  const recordBytes = 4 * (inputCount + 1);
  const get = (local: string): string => `local.get ${local}`;
  const set = (local: string, value: string): string => `${value} local.set ${wat.declare(local, type)}`;
  const splat = (address: string, offset: number): string =>
    `${get(address)} ${simd ? "v128.load32_splat" : "f32.load"} offset=${offset}`;
  const readGrid = (word: number): string => splat("$grid", 4 * word);
  const readAddress = (word: number): string => `(i32.load offset=${4 * word} (local.get $grid))`;
  const advance = (local: string, bytes: number): string =>
    `(local.tee ${local} (i32.add (local.get ${local}) (i32.const ${bytes})))`;
  const constant = (value: number): string =>
    `f32.const ${String(value).replace("Infinity", "inf")} ${simd ? "f32x4.splat" : ""}`;
  const apply = (op: keyof typeof OPERATIONS, ...args: string[]): string =>
    fillTemplate(OPERATIONS[op][simd ? "simd" : "scalar"], (index) => args[index], 0);
  const keepIf = (mask: string, value: string, otherwise = 0): string =>
    simd && otherwise === 0 ? `${value} ${mask} v128.and` : apply("select", mask, value, constant(otherwise));

  function loadOwn(input: number): string {
    if (!simd) return splat("$own", 4 * input);
    const offsets = lanes.map((lane) => `offset=${lane * recordBytes + 4 * input}`);
    return `${lanes.map(() => get("$own")).join(" ")} v128.load32_zero ${offsets[0]} ${lanes
      .slice(1)
      .map((lane) => `v128.load32_lane ${offsets[lane]} ${lane}`)
      .join(" ")}`;
  }

  const [dx, dy] = AXES.map((axis) => get(`$delta${axis}`));
  const isNear = apply("<", apply("+", apply("*", dx, dx), apply("*", dy, dy)), get("$reachSquared"));

  /** Across a seam, the shortest way is a period less. */
  function foldDelta(axis: number): string {
    const [delta, period, half] = ["$delta", "$period", "$halfPeriod"].map((name) => get(name + axis));
    const shift = apply(
      "-",
      keepIf(apply("<", half, delta), period),
      keepIf(apply("<", delta, apply("neg", half)), period),
    );
    return set(`$delta${axis}`, apply("-", delta, shift));
  }

  const listCandidates = (isNearSeam: boolean): string => `(loop $candidates
    ${AXES.map((axis) => set(`$delta${axis}`, apply("-", splat("$other", 4 * axis), get(`$position${axis}`)))).join(" ")}
    ${isNearSeam ? AXES.map(foldDelta).join(" ") : ""}
    ${AXES.map((axis) => `local.get $listEnd local.get $delta${axis} ${type}.store offset=${VECTOR_BYTES * axis}`).join(" ")}
    (i32.store offset=${2 * VECTOR_BYTES} (local.get $listEnd) (local.get $other))
    ${isNear} ${simd ? "v128.any_true" : ""} i32.const ${ENTRY_BYTES} i32.mul local.get $listEnd i32.add local.set $listEnd
    (br_if $candidates (i32.lt_u ${advance("$other", recordBytes)} (local.get $stop))))`;
  const isNearSeam = AXES.flatMap((axis) => [
    apply("<", get(`$position${axis}`), readGrid(GridWord.InnerEdges + 2 * axis)),
    apply("<", readGrid(GridWord.InnerEdges + 2 * axis + 1), get(`$position${axis}`)),
  ]).reduce((a, b) => apply("or", a, b));

  // What depends only on the group's own bodies is computed once for the group.
  const perPair = new Set<GraphNode>();
  for (const node of schedule.instructions)
    if (node.op === "field" ? node.value >= inputCount : node.args.some((arg) => perPair.has(arg)))
      perPair.add(node);
  const isOthersField = ({ op, value }: GraphNode): boolean =>
    op === "field" && value >= inputCount && value < 2 * inputCount;
  const lookups = findLookups([...perPair], isOthersField, LOOKUP_BYTES / VECTOR_BYTES);
  const storeLookups = [...lookups.values()].flatMap(({ values, firstSlot }) =>
    values.map(
      (value, i) =>
        `local.get $scratch ${get(wat.useLocal(value))} ${type}.store offset=${LIST_BYTES + VECTOR_BYTES * (firstSlot + i)}`,
    ),
  );
  function writeLookup({ index, values, firstSlot }: Lookup): string {
    const value = `(f32.load offset=${4 * (index.value - inputCount)} (local.get $listed))`;
    const last = `(i32.const ${values.length - 1})`;
    return `(${type}.load offset=${LIST_BYTES + VECTOR_BYTES * firstSlot} (i32.add (local.get $scratch) (i32.shl
      (select (local.tee $index (i32.trunc_sat_f32_s ${value})) ${last}
        (i32.and (i32.lt_u (local.get $index) ${last}) (f32.eq (f32.convert_i32_s (local.get $index)) ${value})))
      (i32.const ${Math.log2(VECTOR_BYTES)}))))`;
  }

  function writeNode(node: GraphNode): string {
    const { op, value } = node;
    const lookup = lookups.get(node);
    if (lookup) return writeLookup(lookup);
    if (op !== "field") return wat.writeOperation(node, (operand) => get(wat.useLocal(operand)));
    if (value >= 2 * inputCount) return get(`$delta${value - 2 * inputCount}`);
    return value < inputCount ? loadOwn(value) : splat("$listed", 4 * (value - inputCount));
  }
  const writeNodes = (nodes: readonly GraphNode[]): string =>
    nodes.map((node) => `${writeNode(node)} local.set ${wat.useLocal(node)}`).join("\n");

  const counts = simd
    ? `${isNear} local.get $entry v128.load32_splat offset=${2 * VECTOR_BYTES} local.get ${wat.declare("$ownAddresses", "v128")} i32x4.eq v128.andnot`
    : `${isNear} local.get $listed local.get $own i32.ne i32.and`;
  const accumulate = [...schedule.stores.values()].map((node, sum) => {
    // V8 takes three instructions to negate.
    const subtracts = reductions[sum] === "+" && node.op === "neg" && node.varies;
    const contribution = keepIf(
      get("$counts"),
      get(wat.useLocal(subtracts ? node.args[0] : node)),
      REDUCTIONS[reductions[sum]],
    );
    return set(`$sum${sum}`, apply(subtracts ? "-" : reductions[sum], get(`$sum${sum}`), contribution));
  });
  const storeSums = lanes.map(
    (lane) => `(local.set $entry (i32.add (local.get $sums) (i32.mul (i32.const ${4 * reductions.length})
      (i32.load offset=${(lane + 1) * recordBytes - 4} (local.get $own)))))
    ${reductions.map((_, sum) => `local.get $entry local.get $sum${sum} ${simd ? `v128.store32_lane offset=${4 * sum} ${lane}` : `f32.store offset=${4 * sum}`}`).join(" ")}`,
  );
  const maxListed = Math.floor(LIST_BYTES / ENTRY_BYTES / 2);

  const body = `${wat.loadUniforms(schedule.uniforms)}
    ${set("$reachSquared", readGrid(GridWord.ReachSquared))}
    ${AXES.map((axis) => `${set(`$period${axis}`, readGrid(GridWord.Periods + axis))} ${set(`$halfPeriod${axis}`, apply("*", get(`$period${axis}`), constant(0.5)))}`).join(" ")}
    (local.set $sums ${readAddress(GridWord.Buckets)})
    (loop $groups
      (local.set $own (i32.add ${readAddress(GridWord.Records)} (i32.mul (local.get $from) (i32.const ${recordBytes}))))
      (local.set $runs (i32.add ${readAddress(GridWord.Groups)}
        (i32.mul (i32.div_u (local.get $from) (i32.const ${GROUP_SIZE})) (i32.const ${4 * GROUP_WORDS}))))
      ${AXES.map((axis) => set(`$position${axis}`, loadOwn(axis))).join(" ")}
      ${simd ? `local.get $own i32x4.splat v128.const i32x4 ${lanes.map((lane) => lane * recordBytes).join(" ")} i32x4.add local.set $ownAddresses` : ""}
      ${wraps ? `${isNearSeam} ${simd ? "v128.any_true" : ""} local.set $isNearSeam` : ""}
      ${reductions.map((reduction, sum) => set(`$sum${sum}`, constant(REDUCTIONS[reduction]))).join(" ")}
      (local.set $other (i32.load (local.get $runs)))
      (loop $lists
        (local.set $listEnd (local.get $scratch))
        ;; Each piece can fill half of the list, so pieces are added until it is half full or the runs have ended.
        (if (local.get $other) (then (loop $pieces
          (local.set $runEnd (i32.load offset=4 (local.get $runs)))
          (local.set $stop (i32.add (local.get $other) (i32.const ${maxListed * recordBytes})))
          (local.set $stop (select (local.get $stop) (local.get $runEnd) (i32.lt_u (local.get $stop) (local.get $runEnd))))
          ${wraps ? `(if (local.get $isNearSeam) (then ${listCandidates(true)}) (else ${listCandidates(false)}))` : listCandidates(false)}
          (if (i32.eq (local.get $other) (local.get $runEnd)) (then (local.set $other (i32.load ${advance("$runs", 8)}))))
          (br_if $pieces (i32.and (i32.ne (local.get $other) (i32.const 0))
            (i32.lt_u (local.get $listEnd) (i32.add (local.get $scratch) (i32.const ${maxListed * ENTRY_BYTES}))))))))
        ${writeNodes(schedule.instructions.filter((node) => !perPair.has(node)))}
        ${storeLookups.join(" ")}
        (if (i32.lt_u (local.tee $entry (local.get $scratch)) (local.get $listEnd)) (then (loop $pairs
          ${AXES.map((axis) => set(`$delta${axis}`, `local.get $entry ${type}.load offset=${VECTOR_BYTES * axis}`)).join(" ")}
          (local.set $listed (i32.load offset=${2 * VECTOR_BYTES} (local.get $entry)))
          ${writeNodes([...perPair])}
          ${counts} local.set ${wat.declare("$counts", simd ? "v128" : "i32")}
          ${accumulate.join("\n")}
          (br_if $pairs (i32.lt_u ${advance("$entry", ENTRY_BYTES)} (local.get $listEnd))))))
        (br_if $lists (local.get $other)))
      ${storeSums.join("\n")}
      (br_if $groups (i32.lt_u ${advance("$from", lanes.length)} (local.get $to))))`;
  for (const name of [
    "own",
    "other",
    "listed",
    "runs",
    "runEnd",
    "stop",
    "entry",
    "listEnd",
    "sums",
    "isNearSeam",
    "index",
  ])
    wat.declare(`$${name}`, "i32");
  return `${wat.declarations}\n${body}`;
}
