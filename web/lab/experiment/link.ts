// Stores an experiment in a URL's fragment: `v=` and the format version, then `e=` and its JSON, deflated and
// in base64url. The zlib checksum detects a link that was truncated or edited.
import { zlibSync } from "fflate";
import type { InputEvent } from "../../sim/index.ts";
import { formatInteger, InputError, parseJson, quote } from "../../util/text/index.ts";
import { type Experiment, VERSION } from "./experiment.ts";
import { loadExperiment } from "./parse.ts";
import { listCaptures } from "./recording.ts";

/** In characters. Every current browser takes a URL this long. */
const MAX_LINK_LENGTH = 32_000;
/** Bounds what a crafted link can make the page parse. */
const MAX_JSON_BYTES = 2 ** 20;
/** A number in a JSON list takes about 4 bytes or more, so a longer list is not worth trying to compress. */
const MAX_LIST_LENGTH = MAX_JSON_BYTES / 4;

/**
 * Multiplying each field of an input event (time, tool, x, y, vx, vy) by its scale gives an integer, for input
 * that the page recorded. The tool is text, and has no scale.
 */
const INPUT_SCALES = [1e4, undefined, 1e3, 1e3, 1e3, 1e3];

/**
 * Delta-encodes pointer input, with one list for each field. That compresses to a third of the size. It returns
 * undefined for hand-written input that the rounding would change.
 */
function encodeInput(input: readonly InputEvent[]): unknown[][] | undefined {
  const columns = INPUT_SCALES.map((scale, field) => {
    if (!scale) return input.map((event) => event[field]);
    const integers = input.map((event) => Math.round(scale * Number(event[field])));
    return integers.map((value, row) => value - (integers[row - 1] ?? 0));
  });
  return JSON.stringify(decodeInput(columns)) === JSON.stringify(input) ? columns : undefined;
}

function decodeInput(columns: unknown): unknown[][] {
  if (!Array.isArray(columns) || columns.length !== INPUT_SCALES.length || !columns.every(Array.isArray))
    throw new InputError("This link is damaged: its pointer input is not six lists.");
  const totals = INPUT_SCALES.map(() => 0);
  return columns[0].map((_, row) =>
    INPUT_SCALES.map((scale, field) => {
      if (!scale) return columns[field][row];
      totals[field] += Number(columns[field][row]);
      return totals[field] / scale;
    }),
  );
}

/**
 * Returns the fragment, or undefined if it would be too long. Every key is written, so that the link depends on
 * no default. This is synchronous because a browser lets a page copy text only directly after a click.
 */
export function writeLink(experiment: Experiment): string | undefined {
  const { recording, input } = experiment;
  const lists = [input, recording?.screenMs ?? [], ...listCaptures(experiment)];
  if (lists.some((list) => list.length > MAX_LIST_LENGTH)) return undefined;
  const inputSteps = input.length > 0 ? encodeInput(input) : undefined;
  const text = packForLink(inputSteps ? { ...experiment, input: undefined, inputSteps } : experiment);
  return text && `v=${VERSION}&e=${text}`;
}

/** Compresses JSON data into text for a URL. It returns undefined if that is too long for a link. */
export function packForLink(data: unknown): string | undefined {
  const json = new TextEncoder().encode(JSON.stringify(data));
  if (json.length > MAX_JSON_BYTES) return undefined;
  const base64 = btoa(Array.from(zlibSync(json), (byte) => String.fromCharCode(byte)).join(""));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return text.length > MAX_LINK_LENGTH ? undefined : text;
}

async function inflate(base64url: string): Promise<Blob | undefined> {
  try {
    const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
    // Deflate expands at most about 1,000 times, so even the longest link is safe to inflate in full.
    return await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).blob();
  } catch {
    return undefined;
  }
}

/** The inverse of `packForLink`. */
export async function unpackFromLink(text: string): Promise<unknown> {
  if (text.length > MAX_LINK_LENGTH) {
    throw new InputError(
      `This link is too long: ${formatInteger(text.length)} characters, and the limit is ${formatInteger(MAX_LINK_LENGTH)}.`,
    );
  }
  const json = text === "" ? undefined : await inflate(text);
  if (!json) throw new InputError("This link is damaged: it was cut short or edited.");
  if (json.size > MAX_JSON_BYTES)
    throw new InputError("This link unpacks to more than 1 MB, which is the limit.");
  return parseJson(await json.text());
}

/** Reads the experiment in a URL's fragment. It returns undefined if the fragment has none. */
export async function readLink(fragment: {
  get(name: string): string | null;
}): Promise<Experiment | undefined> {
  const version = fragment.get("v");
  const text = fragment.get("e");
  if (version === null && text === null) return undefined;
  if (Number(version) > VERSION) {
    throw new InputError(
      `This link is version ${Number(version)}, from a newer Timestep Lab. This one reads up to version ${VERSION}.`,
    );
  }
  if (version !== "1" && version !== "2")
    throw new InputError(
      `This link's version is ${quote(version ?? "")}, not 1 or 2. It may have been edited.`,
    );
  const data = await unpackFromLink(text ?? "");
  if (!(data instanceof Object && "inputSteps" in data)) return loadExperiment(data);
  const { inputSteps, ...rest } = data;
  return loadExperiment({ ...rest, input: decodeInput(inputSteps) });
}
