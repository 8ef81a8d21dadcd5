// In-memory copies of a world's state, for rewinding and for looking ahead. save.ts has the format that users keep.
import type { Bodies } from "./bodies.ts";
import type { Scene } from "./scene.ts";

/** Every array that the scene declares as saved, for the active bodies. */
export interface Snapshot {
  readonly scene: Scene;
  /** The active ranges of the saved columns, concatenated. */
  readonly columns: Float32Array;
  readonly savedGlobals: Bodies["savedGlobals"];
}

/** Visits each active range of each saved column, with its offset in `Snapshot.columns`. */
function forEachRange(
  { savedColumns, ranges }: Bodies,
  visit: (values: Float32Array, offset: number) => void,
): void {
  let offset = 0;
  for (const column of savedColumns) {
    for (const [from, to] of ranges) {
      visit(column.subarray(from, to), offset);
      offset += to - from;
    }
  }
}

function copyGlobals(source: Pick<Bodies, "savedGlobals">, destination: Pick<Bodies, "savedGlobals">): void {
  for (const [index, array] of destination.savedGlobals.entries()) array.set(source.savedGlobals[index]);
}

export function countSnapshotBytes({ savedColumns, savedGlobals, activeCount }: Bodies): number {
  const columnBytes = Float32Array.BYTES_PER_ELEMENT * savedColumns.length * activeCount;
  return savedGlobals.reduce((sum, { byteLength }) => sum + byteLength, columnBytes);
}

/** Overwrites `reuse` if it is the right size, and otherwise allocates. */
export function takeSnapshot(bodies: Bodies, reuse?: Snapshot): Omit<Snapshot, "scene"> {
  const length = bodies.savedColumns.length * bodies.activeCount;
  const snapshot =
    reuse?.columns.length === length
      ? reuse
      : {
          columns: new Float32Array(length),
          savedGlobals: bodies.savedGlobals.map((array) => array.slice()),
        };
  copyGlobals(bodies, snapshot);
  forEachRange(bodies, (values, offset) => snapshot.columns.set(values, offset));
  return snapshot;
}

export function loadSnapshot(bodies: Bodies, snapshot: Snapshot): void {
  copyGlobals(snapshot, bodies);
  forEachRange(bodies, (values, offset) =>
    values.set(snapshot.columns.subarray(offset, offset + values.length)),
  );
}

/** Copies one world's state straight into another. Every body that is active in the destination must be in the source. */
export function copyState(source: Bodies, destination: Bodies): void {
  copyGlobals(source, destination);
  for (const [index, column] of destination.savedColumns.entries())
    for (const [from, to] of destination.ranges)
      column.set(source.savedColumns[index].subarray(from, to), from);
}
