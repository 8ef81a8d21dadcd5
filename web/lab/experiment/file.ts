// Reads and writes the files that hold an experiment or a scene's source.
import { LIMITS } from "../../util/limits.ts";
import { assertFileSize, assertIsText, decodeText, parseJson } from "../../util/text/index.ts";
import type { Experiment } from "./experiment.ts";
import { resolveWorldOptions } from "./parse.ts";

/** Keys that mark a JSON object as a frame-time capture or a browser profile. */
const CAPTURE_KEYS = /"(runs|traceEvents|metadata|meta)"\s*:/i;

/** Tells from a file's first bytes whether it is an experiment or a lesson, as opposed to a capture. */
export function looksLikeExperiment(firstBytes: Uint8Array): boolean {
  const text = decodeText(firstBytes);
  return text.trimStart().startsWith("{") && !CAPTURE_KEYS.test(text);
}

/** Parses an experiment's or a lesson's file. The result has not been validated. */
export function readJson(bytes: Uint8Array): unknown {
  assertFileSize(bytes.length, LIMITS.experimentBytes);
  const text = decodeText(bytes);
  assertIsText(text);
  return parseJson(text);
}

/** Decodes a custom scene's source and checks that it compiles. The compiler must have been loaded with `loadScene`. */
export function readSceneSource(bytes: Uint8Array): string {
  const source = decodeText(bytes).replace(/\r\n?/g, "\n");
  assertIsText(source);
  resolveWorldOptions({ source });
  return source;
}

/** Writes every key, so that the file depends on no default. One key to a line keeps it easy to edit. */
export function writeExperiment(experiment: Experiment): string {
  const lines = Object.entries(experiment)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`);
  return `{\n${lines.join(",\n")}\n}\n`;
}
