// The files that the Benchmark tab saves.
import { type BenchmarkReport, createEmptyReport } from "../../benchmark/index.ts";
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

const LIMIT_KEYS = ["fps", "fits", "stepMs", "uploadMs", "drawMs"] as const;

/** Every row repeats the environment, so that files from several machines can be joined. `work` says which columns a row fills. */
export function formatResultsCsv(report: BenchmarkReport | undefined, limits: readonly BodyLimit[]): string {
  const { results, environment } = report ?? createEmptyReport(getBrowserInfo());
  const records: Record<string, string | number | boolean | undefined>[] = [
    ...results.map(({ rounds: _rounds, ...result }) => ({
      ...result,
      work: result.frame ? "frame" : "step",
    })),
    ...limits.map((limit) => ({ ...limit, contender: "simd", threads: 1, work: "limit" })),
  ];
  const keys = [...CSV_KEYS, ...Object.keys(environment), "work", ...LIMIT_KEYS];
  return toCsv(
    keys,
    records.map((record) => keys.map((key) => record[key] ?? Reflect.get(environment, key) ?? "")),
  );
}

/** The same JSON as `timestep-lab bench --json`, plus `limits`. There is no report if only limits were found. */
export function formatResultsJson(report: BenchmarkReport | undefined, limits: readonly BodyLimit[]): string {
  return JSON.stringify({ ...(report ?? createEmptyReport(getBrowserInfo())), limits }, null, 2);
}
