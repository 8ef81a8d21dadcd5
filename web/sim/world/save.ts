// A world as bytes, for its user to keep: a tag, a checksum of the rest, the length of a JSON header, that header,
// and then every saved array.
import type { WorldSettings } from "./scene.ts";
import type { Simulation } from "./simulation.ts";

/** "TSL" and the format's number. */
const TAG = 0x014c5354;
const HEADER_AT = 12;

export interface SavedWorld {
  /** What a world must have been made with, to take the save. */
  readonly world: Record<string, unknown>;
  readonly settings: WorldSettings;
}

function arraysOf({ bodies }: Simulation): Uint8Array[] {
  return [...bodies.state, ...bodies.extras].map(
    (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
  );
}

const lengthOf = (parts: readonly Uint8Array[]): number => parts.reduce((sum, { length }) => sum + length, 0);

/** Each round can be undone, so no change to one word goes unseen. */
function checksum(bytes: DataView): number {
  let sum = bytes.byteLength;
  for (let at = 8; at + 4 <= bytes.byteLength; at += 4) {
    sum = Math.imul(sum ^ bytes.getInt32(at, true), 0x9e3779b1);
    sum ^= sum >>> 15;
  }
  return sum;
}

export function writeSave(simulation: Simulation, world: SavedWorld["world"]): Uint8Array {
  const text = new TextEncoder().encode(JSON.stringify({ world, settings: simulation.settings }));
  const parts = [text, new Uint8Array(-text.length & 3), ...arraysOf(simulation)];
  const bytes = new Uint8Array(HEADER_AT + lengthOf(parts));
  let at = HEADER_AT;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  const view = new DataView(bytes.buffer);
  view.setUint32(0, TAG, true);
  view.setUint32(8, text.length, true);
  view.setInt32(4, checksum(view), true);
  return bytes;
}

/** Checks a save against a world and changes nothing. `load` then copies its arrays in. */
export function readSave(
  bytes: Uint8Array,
  simulation: Simulation,
  world: SavedWorld["world"],
): { settings: WorldSettings; load(): void } {
  if (!ArrayBuffer.isView(bytes)) throw new TypeError("restore takes the Uint8Array that save gave.");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const tag = view.byteLength < HEADER_AT ? 0 : view.getUint32(0, true);
  if (tag !== TAG)
    throw new RangeError(
      tag << 8 === TAG << 8
        ? "This save is from a newer Timestep Lab, or is damaged."
        : "This is not a saved world.",
    );
  const damaged = new RangeError("This save is damaged: it was cut short or changed.");
  if (view.getInt32(4, true) !== checksum(view)) throw damaged;

  const part = (from: number, length: number): Uint8Array =>
    new Uint8Array(view.buffer, view.byteOffset + from, length);
  const length = view.getUint32(8, true);
  const saved = JSON.parse(new TextDecoder().decode(part(HEADER_AT, length))) as SavedWorld;
  for (const [key, own] of Object.entries(world)) {
    if (saved.world[key] === own) continue;
    const difference =
      key === "source"
        ? "another source"
        : `${key} ${JSON.stringify(saved.world[key])}, and this one has ${JSON.stringify(own)}`;
    throw new RangeError(`This save is of a world with ${difference}.`);
  }
  const arrays = arraysOf(simulation);
  let at = HEADER_AT + length + (-length & 3);
  if (at + lengthOf(arrays) !== view.byteLength) throw damaged;
  return {
    settings: saved.settings,
    load() {
      for (const array of arrays) {
        array.set(part(at, array.length));
        at += array.length;
      }
    },
  };
}
