// An experiment as the fragment of an address: `v=`, then `e=` and its JSON, deflated and in base64url.
// The checksum is what tells a cut or edited link from a sound one.
import { zlibSync } from "fflate";
import type { InputEvent } from "../../sim/index.ts";
import { formatInteger, InputError, parseJson, quote } from "../../util/text/index.ts";
import { type Experiment, VERSION, versionOf } from "./experiment.ts";
import { loadExperiment } from "./parse.ts";

const LONGEST_LINK = 32_000;
const MOST_UNPACKED_BYTES = 2 ** 20;

/** What an event's time, place and velocity are multiples of, when the page records them. */
const SCALES = [1e4, 0, 1e3, 1e3, 1e3, 1e3];

/** A column for each part of an event, with each number as a whole step from the one before. That deflates to a third. */
function packInput(input: readonly InputEvent[]): unknown[][] | undefined {
  const columns = SCALES.map((scale, part) => {
    const whole = (row: number): number => Math.round(scale * Number(input[row]?.[part] ?? 0));
    return input.map((event, row) => (scale ? whole(row) - whole(row - 1) : event[part]));
  });
  return JSON.stringify(unpackInput(columns)) === JSON.stringify(input) ? columns : undefined;
}

function unpackInput(columns: unknown): unknown[][] {
  if (!Array.isArray(columns) || columns.length !== SCALES.length || !columns.every(Array.isArray))
    throw new InputError("This link's pointer input is not six lists.");
  const totals = SCALES.map(() => 0);
  return columns[0].map((_, row) =>
    SCALES.map((scale, part) => {
      totals[part] += Number(columns[part][row]);
      return scale ? totals[part] / scale : columns[part][row];
    }),
  );
}

/**
 * Every key is written, so the link leans on no default. Undefined if it would be too long. It does
 * not wait, since a browser lets a page copy only straight after a click.
 */
export function writeLink(experiment: Experiment): string | undefined {
  const { displays, recording, input } = experiment;
  const lists = [
    input,
    recording?.screenMs,
    ...displays.map(({ frameMs }) => frameMs),
    ...(recording?.captures ?? []),
  ];
  if (lists.some((list) => list && list.length > MOST_UNPACKED_BYTES / 4)) return undefined;
  const inputSteps = input.length > 0 ? packInput(input) : undefined;
  const text = packForLink(inputSteps ? { ...experiment, input: undefined, inputSteps } : experiment);
  return text && `v=${inputSteps ? VERSION : versionOf(experiment)}&e=${text}`;
}

/** Some data as it stands in a link, or undefined if it is too long for one. */
export function packForLink(data: unknown): string | undefined {
  const json = new TextEncoder().encode(JSON.stringify(data));
  if (json.length > MOST_UNPACKED_BYTES) return undefined;
  const base64 = btoa(Array.from(zlibSync(json), (byte) => String.fromCharCode(byte)).join(""));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return text.length > LONGEST_LINK ? undefined : text;
}

async function inflate(text: string): Promise<string> {
  const binary = atob((text || "!").replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
  // A link is short enough that even the most that it can unpack to is harmless.
  const unpacked = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).blob();
  if (unpacked.size > MOST_UNPACKED_BYTES)
    throw new InputError("This link unpacks to more than 1 MB, which is the limit.");
  return unpacked.text();
}

export async function unpackFromLink(text: string): Promise<unknown> {
  if (text.length > LONGEST_LINK) {
    throw new InputError(
      `This link is too long: ${formatInteger(text.length)} characters, and the limit is ${formatInteger(LONGEST_LINK)}.`,
    );
  }
  const json = await inflate(text).catch((error: unknown) => {
    throw error instanceof InputError
      ? error
      : new InputError("This link is damaged: it was cut short or edited.");
  });
  return parseJson(json);
}

/** Undefined if the fragment holds no experiment. */
export async function readLink(fragment: {
  get(name: string): string | null;
}): Promise<Experiment | undefined> {
  const [version, text] = [fragment.get("v"), fragment.get("e")];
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
  return loadExperiment({ ...rest, input: unpackInput(inputSteps) });
}
