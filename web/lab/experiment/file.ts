import { LIMITS } from "../../util/limits.ts";
import { assertFileSize, assertIsText, decodeText, parseJson } from "../../util/text/index.ts";
import type { Experiment } from "./experiment.ts";
import { resolveWorldOptions } from "./parse.ts";

/** From a file's first bytes. The other JSON objects that people bring are captures and profiles. */
export function looksLikeExperiment(start: Uint8Array): boolean {
  const text = decodeText(start);
  return text.trimStart().startsWith("{") && !/"(runs|traceEvents|metadata|meta)"\s*:/i.test(text);
}

/** What an experiment's or a lesson's file holds, as it was written and not yet checked. */
export function readJson(bytes: Uint8Array): unknown {
  assertFileSize(bytes.length, LIMITS.experimentBytes);
  const text = decodeText(bytes);
  assertIsText(text);
  return parseJson(text);
}

/** A custom scene's source, checked. That scene must be loaded. */
export function readSceneSource(bytes: Uint8Array): string {
  const source = decodeText(bytes).replace(/\r\n?/g, "\n");
  assertIsText(source);
  resolveWorldOptions({ source });
  return source;
}

/** Every key is written, so the file leans on no default. One key a line keeps it easy to edit. */
export function writeExperiment(experiment: Experiment): string {
  const lines = Object.entries(experiment)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`);
  return `{\n${lines.join(",\n")}\n}\n`;
}
