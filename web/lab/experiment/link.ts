// An experiment as the fragment of an address: `v=1&e=` and its JSON, deflated and in base64url.
// Deflate's checksum is what tells a cut or edited link from a sound one.
import { InputError, parseJson, quoted, whole } from "../text/index.ts";
import { type Experiment, VERSION } from "./experiment.ts";
import { parseExperiment } from "./parse.ts";

const LONGEST_LINK = 32_000;
const MOST_UNPACKED_BYTES = 2 ** 20;

async function piped(
  bytes: Uint8Array<ArrayBuffer>,
  transform: CompressionStream | DecompressionStream,
): Promise<Uint8Array<ArrayBuffer>> {
  const reader = new Blob([bytes]).stream().pipeThrough(transform).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_UNPACKED_BYTES) {
      await reader.cancel();
      throw new InputError("This link unpacks to more than 1 MB, which is the limit.");
    }
    chunks.push(next.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** Every key is written, so the link leans on no default. Undefined if it would be too long. */
export async function writeLink(experiment: Experiment): Promise<string | undefined> {
  if (experiment.displays.some(({ frameMs }) => frameMs && frameMs.length > MOST_UNPACKED_BYTES / 2))
    return undefined;
  const json = new TextEncoder().encode(JSON.stringify(experiment));
  if (json.length > MOST_UNPACKED_BYTES / 2) return undefined;
  const packed = await piped(json, new CompressionStream("deflate"));
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return text.length > LONGEST_LINK ? undefined : `v=${VERSION}&e=${text}`;
}

/** Undefined if the fragment holds no experiment. */
export async function readLink(fragment: URLSearchParams): Promise<Experiment | undefined> {
  const [version, text] = [fragment.get("v"), fragment.get("e")];
  if (version === null && text === null) return undefined;
  if (Number(version) > VERSION) {
    throw new InputError(
      `This link is version ${Number(version)}, from a newer Timestep Lab. This one reads version ${VERSION}.`,
    );
  }
  if (version !== String(VERSION))
    throw new InputError(
      `This link's version is ${quoted(version ?? "")}, not ${VERSION}. It may have been edited.`,
    );
  if (text && text.length > LONGEST_LINK) {
    throw new InputError(
      `This link is too long: ${whole(text.length)} characters, and the limit is ${whole(LONGEST_LINK)}.`,
    );
  }
  let json: Uint8Array;
  try {
    const binary = atob((text || "!").replaceAll("-", "+").replaceAll("_", "/"));
    json = await piped(
      Uint8Array.from(binary, (character) => character.charCodeAt(0)),
      new DecompressionStream("deflate"),
    );
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError("This link is damaged: it was cut short or edited.");
  }
  return parseExperiment(parseJson(new TextDecoder().decode(json)));
}
