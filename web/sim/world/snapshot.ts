import type { Bodies } from "./bodies.ts";
import type { Scene } from "./scene.ts";

/** Everything that a scene declares as saved, for the bodies being worked on. */
export interface Snapshot {
  readonly scene: Scene;
  /** The columns, end to end. */
  readonly columns: Float32Array;
  readonly extras: Bodies["extras"];
}

function eachStretch({ state, ranges }: Bodies, visit: (stretch: Float32Array, at: number) => void): void {
  let at = 0;
  for (const column of state) {
    for (const [from, to] of ranges) {
      visit(column.subarray(from, to), at);
      at += to - from;
    }
  }
}

function copyExtras(from: Pick<Bodies, "extras">, to: Pick<Bodies, "extras">): void {
  for (const [index, array] of to.extras.entries()) array.set(from.extras[index]);
}

export function countSnapshotBytes({ state, extras, activeCount }: Bodies): number {
  return extras.reduce((sum, { byteLength }) => sum + byteLength, 4 * state.length * activeCount);
}

/** Fills `reuse`, if it is the right size. */
export function takeSnapshot(bodies: Bodies, reuse?: Snapshot): Omit<Snapshot, "scene"> {
  const length = bodies.state.length * bodies.activeCount;
  const snapshot =
    reuse?.columns.length === length
      ? reuse
      : { columns: new Float32Array(length), extras: bodies.extras.map((array) => array.slice()) };
  copyExtras(bodies, snapshot);
  eachStretch(bodies, (stretch, at) => snapshot.columns.set(stretch, at));
  return snapshot;
}

export function loadSnapshot(bodies: Bodies, snapshot: Snapshot): void {
  copyExtras(snapshot, bodies);
  eachStretch(bodies, (stretch, at) => stretch.set(snapshot.columns.subarray(at, at + stretch.length)));
}

/** The same as saving one world and loading another, where the first works on at least the second's bodies. */
export function copyState(source: Bodies, bodies: Bodies): void {
  copyExtras(source, bodies);
  for (const [index, column] of bodies.state.entries())
    for (const [from, to] of bodies.ranges) column.set(source.state[index].subarray(from, to), from);
}
