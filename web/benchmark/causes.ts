// Splits the gain of the fastest contender over everyday JavaScript into its causes. Each is one change from the one before.
import { formatInteger } from "../util/text/index.ts";
import type { Contender } from "./contenders.ts";
import { describeRow, type GlossaryEntry } from "./format.ts";
import { type ContenderResult, computeSpeedup, findResult, groupByCase } from "./results.ts";

const CAUSES: readonly (readonly [heading: string, from: Contender, to: Contender, explanation: string])[] = [
  ["Memory layout", "js-objects", "js-arrays", "Typed arrays in place of objects"],
  [
    "Cheaper maths",
    "js-arrays",
    "js-tuned",
    "Folded invariants, reused results, and approximations in place of Math",
  ],
  ["WebAssembly", "js-tuned", "wasm", "The kernel, on one body at a time"],
  ["SIMD", "wasm", "simd", "Four bodies at a time"],
  ["Threads", "simd", "simd-threads", "Several cores. A small world stays on one"],
];

export const CAUSE_TABLE_CAPTION =
  "Where the speed comes from, among our own contenders. Each change multiplies the speed by this much, and under 1× is slower.";

export const CAUSE_COLUMNS: readonly GlossaryEntry[] = [
  ["Scene", "The scene that was timed."],
  ["Bodies", "The number of bodies in the world."],
  ...CAUSES.map(
    ([heading, from, to, explanation]): GlossaryEntry => [heading, `${explanation}: ${to} against ${from}.`],
  ),
  ["In all", "The product of the changes in its row."],
];

const formatFactor = (factor: number): string => `${factor.toFixed(factor < 10 ? 2 : 1)}×`;

/** Returns a row for each case. The factors are ratios of the medians, so that they multiply to the total. */
export function buildCauseRows(results: readonly ContenderResult[]): string[][] {
  return groupByCase(results).map((caseResults) => {
    const factors = CAUSES.map(([, from, to]) => {
      const [before, after] = [from, to].map((name) => findResult(caseResults, name));
      const isSameCode = to === "simd-threads" && after?.threads === 1;
      if (!before || !after || isSameCode) return { factor: 1, cell: "" };
      const factor = before.nsPerBodyStep / after.nsPerBodyStep;
      return {
        factor,
        cell: (computeSpeedup(after, before).outcome === "noisy" ? "about " : "") + formatFactor(factor),
      };
    });
    const total = factors.reduce((product, { factor }) => product * factor, 1);
    const cells = factors.map(({ cell }) => cell);
    return [describeRow(caseResults[0]), formatInteger(caseResults[0].bodies), ...cells, formatFactor(total)];
  });
}
