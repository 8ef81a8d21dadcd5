// The files that the Benchmark tab saves.
import type { BenchmarkReport } from "../../benchmark/index.ts";
import { toCsv } from "../../lab/report/index.ts";
import { getBrowserInfo } from "./browser-info.ts";
import type { BodyLimit } from "./limit-search.ts";

const CSV_KEYS = [
  "scene",
  "integrator",
  "bodies",
  "contender",
  "threads",
  "nsPerBodyStep",
  "spread",
] as const;

/** Every row repeats the environment, so that files from several machines can be joined. */
export function formatResultsCsv({ results, environment }: BenchmarkReport): string {
  const rows = results.map((result) => [
    ...CSV_KEYS.map((key) => result[key] ?? ""),
    ...Object.values(environment),
    result.frame ? "frame" : "step",
  ]);
  return toCsv([...CSV_KEYS, ...Object.keys(environment), "work"], rows);
}

/** The same JSON as `timestep-lab bench --json`, plus `limits`. There is no report if only limits were found. */
export function formatResultsJson(report: BenchmarkReport | undefined, limits: readonly BodyLimit[]): string {
  const emptyReport = { environment: getBrowserInfo(), results: [], notes: [], cancelled: false };
  return JSON.stringify({ ...(report ?? emptyReport), limits }, null, 2);
}
