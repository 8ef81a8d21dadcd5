// The format of `World.save`. Users keep these bytes, so it must not change. In order, it holds:
// a magic number, a checksum of all that follows, the length of a JSON header (each a little-endian 32-bit word),
// that header padded to a multiple of four bytes, and then every saved array.
import type { WorldSettings } from "./settings.ts";
import type { Simulation } from "./simulation.ts";

/** The bytes "TSL", followed by the format's version. */
const MAGIC = 0x014c5354;
const MAGIC_WITHOUT_VERSION_MASK = 0xffffff;
const CHECKSUM_OFFSET = 4;
const HEADER_LENGTH_OFFSET = 8;
const HEADER_OFFSET = 12;

const DAMAGED_MESSAGE = "This save is damaged: it was cut short or changed.";

/** The options that two worlds must share for one to restore the other's save. */
export interface WorldIdentity {
  readonly scene: string;
  readonly source: string | undefined;
  readonly bodies: number;
  readonly seed: number;
}

interface SaveHeader {
  readonly world: WorldIdentity;
  readonly settings: WorldSettings;
}

function getSavedArrayBytes({ bodies }: Simulation): Uint8Array[] {
  return [...bodies.savedColumns, ...bodies.savedGlobals].map(
    (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
  );
}

function sumLengths(parts: readonly Uint8Array[]): number {
  return parts.reduce((sum, { length }) => sum + length, 0);
}

function countPaddingBytes(length: number): number {
  return -length & 3;
}

/** Each round is invertible, so a change to any one word always changes the result. */
function computeChecksum(view: DataView): number {
  let checksum = view.byteLength;
  for (let offset = HEADER_LENGTH_OFFSET; offset + 4 <= view.byteLength; offset += 4) {
    checksum = Math.imul(checksum ^ view.getInt32(offset, true), 0x9e3779b1);
    checksum ^= checksum >>> 15;
  }
  return checksum;
}

export function writeSave(simulation: Simulation, identity: WorldIdentity): Uint8Array {
  const header: SaveHeader = { world: identity, settings: simulation.settings };
  const headerBytes = new TextEncoder().encode(JSON.stringify(header));
  const padding = new Uint8Array(countPaddingBytes(headerBytes.length));
  const parts = [headerBytes, padding, ...getSavedArrayBytes(simulation)];
  const bytes = new Uint8Array(HEADER_OFFSET + sumLengths(parts));
  let offset = HEADER_OFFSET;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  const view = new DataView(bytes.buffer);
  view.setUint32(0, MAGIC, true);
  view.setUint32(HEADER_LENGTH_OFFSET, headerBytes.length, true);
  view.setInt32(CHECKSUM_OFFSET, computeChecksum(view), true);
  return bytes;
}

function assertIntact(view: DataView): void {
  const magic = view.byteLength < HEADER_OFFSET ? 0 : view.getUint32(0, true);
  if (((magic ^ MAGIC) & MAGIC_WITHOUT_VERSION_MASK) !== 0)
    throw new RangeError("These bytes are not a saved world. Pass the Uint8Array that save() returned.");
  if (magic !== MAGIC)
    throw new RangeError(
      "This save is from a newer Timestep Lab, or is damaged. Update Timestep Lab, or save the world again.",
    );
  if (view.getInt32(CHECKSUM_OFFSET, true) !== computeChecksum(view)) throw new RangeError(DAMAGED_MESSAGE);
}

function assertSameIdentity(saved: WorldIdentity, current: WorldIdentity): void {
  for (const key of ["scene", "source", "bodies", "seed"] as const) {
    if (saved[key] === current[key]) continue;
    const difference =
      key === "source"
        ? "a different source"
        : `${key}: ${JSON.stringify(saved[key])}, but this one has ${key}: ${JSON.stringify(current[key])}`;
    throw new RangeError(
      `This save is from a world with ${difference}. Create a world with the same scene, source, bodies and seed.`,
    );
  }
}

/** Validates a save against a world, and changes nothing until `loadArrays` is called. */
export function readSave(
  bytes: Uint8Array,
  simulation: Simulation,
  identity: WorldIdentity,
): { settings: WorldSettings; loadArrays(): void } {
  if (!ArrayBuffer.isView(bytes)) throw new TypeError("restore() takes the Uint8Array that save() returned.");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  assertIntact(view);

  const getBytes = (offset: number, length: number): Uint8Array =>
    new Uint8Array(view.buffer, view.byteOffset + offset, length);
  const headerLength = view.getUint32(HEADER_LENGTH_OFFSET, true);
  const header = JSON.parse(new TextDecoder().decode(getBytes(HEADER_OFFSET, headerLength))) as SaveHeader;
  assertSameIdentity(header.world, identity);

  const arrays = getSavedArrayBytes(simulation);
  const arraysOffset = HEADER_OFFSET + headerLength + countPaddingBytes(headerLength);
  if (arraysOffset + sumLengths(arrays) !== view.byteLength) throw new RangeError(DAMAGED_MESSAGE);
  return {
    settings: header.settings,
    loadArrays() {
      let offset = arraysOffset;
      for (const array of arrays) {
        array.set(getBytes(offset, array.length));
        offset += array.length;
      }
    },
  };
}
