// In-memory copies of a world's state, for rewinding and for looking ahead. save.ts has the format that users keep.
import type { Work } from "../runtime/index.ts";
import type { Bodies } from "./bodies.ts";
import type { Scene } from "./scene.ts";

/** Every array that the scene declares as saved, for the active bodies. */
export interface Snapshot {
  readonly scene: Scene;
  /** The active ranges of the saved columns, concatenated. */
  readonly columns: Float32Array;
  readonly savedGlobals: Bodies["savedGlobals"];
}

/** Copying this many values takes about a millisecond, even into memory that has never been touched. */
const VALUES_BETWEEN_PAUSES = 2 ** 18;

/** Visits the active ranges of each saved column in pieces, each with its offset in `Snapshot.columns`. */
function* forEachPiece(
  { savedColumns, ranges }: Bodies,
  visit: (values: Float32Array, offset: number, column: number, firstBody: number) => void,
): Work {
  let offset = 0;
  for (const [index, column] of savedColumns.entries()) {
    for (const [from, to] of ranges) {
      for (let start = from; start < to; start += VALUES_BETWEEN_PAUSES) {
        const values = column.subarray(start, Math.min(start + VALUES_BETWEEN_PAUSES, to));
        visit(values, offset, index, start);
        offset += values.length;
        yield;
      }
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
export function* takeSnapshot(bodies: Bodies, reuse?: Snapshot): Work<Omit<Snapshot, "scene">> {
  const length = bodies.savedColumns.length * bodies.activeCount;
  const snapshot =
    reuse?.columns.length === length
      ? reuse
      : {
          columns: new Float32Array(length),
          savedGlobals: bodies.savedGlobals.map((array) => array.slice()),
        };
  copyGlobals(bodies, snapshot);
  yield* forEachPiece(bodies, (values, offset) => snapshot.columns.set(values, offset));
  return snapshot;
}

export function* loadSnapshot(bodies: Bodies, snapshot: Snapshot): Work {
  copyGlobals(snapshot, bodies);
  yield* forEachPiece(bodies, (values, offset) =>
    values.set(snapshot.columns.subarray(offset, offset + values.length)),
  );
}

/** Copies one world's state straight into another. Every body that is active in the destination must be in the source. */
export function* copyState(source: Bodies, destination: Bodies): Work {
  copyGlobals(source, destination);
  yield* forEachPiece(destination, (values, _offset, column, firstBody) =>
    values.set(source.savedColumns[column].subarray(firstBody, firstBody + values.length)),
  );
}
