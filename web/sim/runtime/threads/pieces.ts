// Work stealing: how threads divide queued passes, through the first words of the world's memory.
//
// The work is cut into pieces, and each thread is dealt a run of them. It works through its own and
// then takes from the others. The main thread works too, so nothing waits on a worker that is slow
// to start or gone; it waits only for a piece that a worker has actually taken.
import type { Routine } from "../kernel.ts";
import { runPasses } from "../queue.ts";

export enum Control {
  /** Rises with each job; workers sleep on it. */
  Job,
  Stop,
  Failed,
  Passes,
  To,
  Grain,
  Pieces,
  /** These get a cache line each, since threads fight over them. */
  Done = 16,
  Left = 32,
}

/** The count of pieces that a thread has left. */
export function leftOf(thread: number): number {
  return Control.Left + 16 * thread;
}

/** The first piece that a thread is dealt. */
export function firstPiece(thread: number, threads: number, pieces: number): number {
  return ((thread * pieces) / threads) | 0;
}

/** Takes and does pieces until none is left, and returns how many it did. */
export function help(
  ints: Int32Array,
  routines: readonly Routine[],
  thread: number,
  threads: number,
): number {
  let done = 0;
  for (let turn = 0; turn < threads; turn++) {
    const owner = (thread + turn) % threads;
    const counter = leftOf(owner);
    for (let left = Atomics.load(ints, counter); left > 0; left = Atomics.load(ints, counter)) {
      if (Atomics.compareExchange(ints, counter, left, left - 1) !== left) continue;
      // The job cannot end while this piece is out, so only now is its description safe to read.
      const grain = ints[Control.Grain];
      const from = (firstPiece(owner + 1, threads, ints[Control.Pieces]) - left) * grain;
      runPasses(ints, routines, ints[Control.Passes], from, Math.min(from + grain, ints[Control.To]));
      Atomics.add(ints, Control.Done, 1);
      done++;
    }
  }
  return done;
}
