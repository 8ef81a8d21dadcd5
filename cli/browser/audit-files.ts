// The files that an audit's options name: a recording, a baseline and a SARIF log.
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import packageFile from "../../package.json" with { type: "json" };
import { type AuditOptions, parseSettings, type Settings } from "../../web/diagnose/page/options.ts";
import { parseSavedInputs } from "../../web/diagnose/page/saved-inputs.ts";
import type { AuditReport } from "../../web/diagnose/report/audit-report.ts";
import { Baseline } from "../../web/diagnose/report/baseline.ts";
import { formatSarif } from "../../web/diagnose/report/sarif.ts";
import { nameFile } from "../../web/diagnose/source/scripts.ts";
import { assertIsText, decodeText, InputError, parseJson } from "../../web/util/text/index.ts";
import { readFileUpTo } from "../io/files.ts";
import { isInside } from "../io/paths.ts";
import { assertOutputPath, writeOutput } from "../io/report-file.ts";
import { recordInputs } from "./record.ts";
import type { Site } from "./site.ts";

/** It is several times the size of a report of the longest recording. */
const MAX_JSON_BYTES = 8 * 2 ** 20;
/** A run must be at least this many seconds long to measure a speed. */
const MIN_SECONDS = 0.5;

function readJson<Result>(path: string, parse: (json: unknown) => Result): Result {
  return readFileUpTo(path, MAX_JSON_BYTES, (bytes) => {
    const text = decodeText(bytes);
    assertIsText(text);
    return parse(parseJson(text));
  });
}

/** Validates the options and reads their files. With `record`, it first lets the user play. */
export async function prepareSettings(target: string, options: AuditOptions): Promise<Settings> {
  const parsed = parseSettings(options);
  const { record, inputs = record, baseline, sarif } = options;
  const settings = {
    ...parsed,
    baseline: baseline ? readJson(baseline, (json) => new Baseline(json)) : undefined,
  };
  const read = [target, inputs ?? [], baseline ?? []].flat();
  if (sarif)
    assertOutputPath(sarif, {
      flag: "--sarif",
      inputs: read,
      mark: '"$schema": "https://json.schemastore.org/sarif',
    });
  if (record) {
    // A recording cannot be made again, so not even an earlier one is replaced.
    assertOutputPath(record, { flag: "--record", inputs: [target] });
    await recordInputs(target, settings, record, options.seconds);
  }
  if (!inputs) return settings;
  const saved = readJson(inputs, parseSavedInputs);
  const seconds = options.seconds ?? saved.seconds;
  if (seconds < MIN_SECONDS) throw new InputError(`${inputs} has less than ${MIN_SECONDS} s of play.`);
  return { ...settings, ...saved, seconds, playsItself: false };
}

export function writeSarif(path: string, report: AuditReport, { url, root = "." }: Site): void {
  // GitHub expects paths from the repository's root, which is where a CI job runs. A build's source map names files
  // from the project's folder, which is above the one that is served.
  function toPath(file: string): string {
    for (let folder = resolve(root); isInside(".", folder); folder = dirname(folder)) {
      if (existsSync(join(folder, file))) return relative(".", join(folder, file)).split(sep).join("/");
      if (folder === dirname(folder)) break;
    }
    return file;
  }
  const page = nameFile(url.href, url.origin);
  writeOutput(path, formatSarif(report, { version: packageFile.version, page, toPath }));
}
