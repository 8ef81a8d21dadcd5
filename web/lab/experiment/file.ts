import { LIMITS } from "../limits.ts";
import { checkFileSize, checkText, decodeText, parseJson } from "../text/index.ts";
import type { Experiment, ExperimentInput } from "./experiment.ts";
import { parseExperiment } from "./parse.ts";

/** From a file's first bytes. The other JSON objects that people bring are captures and profiles. */
export function looksLikeExperiment(start: Uint8Array): boolean {
  const text = decodeText(start);
  return text.trimStart().startsWith("{") && !/"(runs|traceEvents|metadata|meta)"\s*:/i.test(text);
}

/** A file's experiment, and the same as it was written, with its defaults left open for flags to be laid over. */
export function readExperiment(bytes: Uint8Array): { experiment: Experiment; written: ExperimentInput } {
  checkFileSize(bytes.length, LIMITS.experimentBytes);
  const text = decodeText(bytes);
  checkText(text);
  const data = parseJson(text);
  return { experiment: parseExperiment(data), written: data as ExperimentInput };
}

/** Every key is written, so the file leans on no default. One key a line keeps it easy to edit. */
export function writeExperiment(experiment: Experiment): string {
  const lines = Object.entries(experiment).map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`);
  return `{\n${lines.join(",\n")}\n}\n`;
}
