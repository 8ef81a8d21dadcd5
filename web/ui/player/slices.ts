import { type ShouldPause, Task, type Work } from "../../sim/index.ts";

/** One slice of work shares a frame with the run that is still playing, so it is short. */
const SLICE_MS = 20;

/** Returns a function that becomes true this long from now. */
export function createDeadline(ms: number): ShouldPause {
  const endMs = performance.now() + ms;
  return () => performance.now() > endMs;
}

/** Runs some work to its end, and lets the page answer input meanwhile. */
export async function runInSlices(work: Work, signal?: AbortSignal): Promise<void> {
  const task = new Task(work);
  // The event loop is given a turn first too, since many short pieces of work may follow one another.
  do {
    await nextTask();
    signal?.throwIfAborted();
  } while (!task.resume(createDeadline(SLICE_MS)));
}

/** A timer would be delayed, and by a whole second in a hidden tab. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}
