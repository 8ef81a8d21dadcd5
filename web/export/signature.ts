// Each exported file ends with a checksum of the rest, so that a later export can tell its own files from anyone else's.
import { computeChecksum } from "../util/random.ts";

const LABEL = "timestep-lab export ";
const SIGNATURE_LENGTH = LABEL.length + 8 + 1;

function createSignature(bytes: Uint8Array): Uint8Array {
  const checksum = computeChecksum(bytes);
  return new TextEncoder().encode(`${LABEL}${checksum.toString(16).padStart(8, "0")}\n`);
}

function sign(contents: Uint8Array): Uint8Array<ArrayBuffer> {
  return Uint8Array.from([...contents, ...createSignature(contents)]);
}

export function signText(text: string): Uint8Array<ArrayBuffer> {
  return sign(
    new TextEncoder().encode(
      `${text.trimEnd()}\n\n// Once this file is edited, no export will overwrite it. Checksum of `,
    ),
  );
}

/** The signature is the name of a custom section, which has the id 0. */
export function signWasm(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  return sign(Uint8Array.from([...bytes, 0, SIGNATURE_LENGTH + 1, SIGNATURE_LENGTH]));
}

/** True for a file that an export wrote, and that nobody has changed since. */
export function isUnchangedExport(bytes: Uint8Array): boolean {
  const signature = bytes.subarray(-SIGNATURE_LENGTH);
  return createSignature(bytes.subarray(0, -SIGNATURE_LENGTH)).every((byte, i) => byte === signature[i]);
}
