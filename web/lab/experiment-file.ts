import { checkFileSize } from "./capture/capture.ts";
import { decodeText } from "./capture/decode.ts";
import { parseJson } from "./capture/json.ts";
import { type Experiment, type ExperimentInput, parseExperiment } from "./experiment.ts";
import { LIMITS } from "./limits.ts";

/** A file's experiment, checked but with its defaults left open, so that flags can be laid over it. */
export function readExperimentData(bytes: Uint8Array): ExperimentInput {
  checkFileSize(bytes.length, LIMITS.experimentBytes);
  const data = parseJson(decodeText(bytes));
  parseExperiment(data);
  return data as ExperimentInput;
}

/** Every key is written, so the file leans on no default. One key a line keeps it easy to edit. */
export function writeExperiment(experiment: Experiment): string {
  const lines = Object.entries(experiment).map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`);
  return `{\n${lines.join(",\n")}\n}\n`;
}
