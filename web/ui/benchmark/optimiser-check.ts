// With its developer tools open, a browser runs WebAssembly unoptimised, but still optimises JavaScript. Every
// speedup then comes out several times too low. No API reports that, so this times work that an optimiser removes.
import assemble from "watr/compile";

export const UNOPTIMISED_WARNING =
  "This browser is running WebAssembly unoptimised, so its times would be several times too long. Close the developer tools, reload the page and try again.";

const ITERATIONS = 1_000_000;
/** Each takes over ten times as long as a turn of the loop, and its result is never used. */
const UNUSED_DIVISIONS = 4;
const MAX_OPTIMISED_RATIO = 3;
/** Optimised code is compiled in the background, which takes this long at most, even on a busy machine. */
const MAX_WAIT_MS = 3000;
/** It keeps a ratio finite when the timer is too coarse to measure the empty loop. */
const MIN_MEASURED_MS = 1;

function writeLoop(name: string, divisions: number): string {
  return `(func (export "${name}") (param $n i32) (local $unused f64)
    (loop $again
      ${"(local.set $unused (f64.div (f64.const 3) (f64.add (local.get $unused) (f64.const 1))))".repeat(divisions)}
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))`;
}

export async function isWasmOptimised(): Promise<boolean> {
  const binary = assemble(`(module ${writeLoop("empty", 0)} ${writeLoop("wasteful", UNUSED_DIVISIONS)})`);
  const { exports } = await WebAssembly.instantiate(await WebAssembly.compile(binary as BufferSource));
  function measureMs(name: string): number {
    const startMs = performance.now();
    (exports[name] as (n: number) => void)(ITERATIONS);
    return Math.max(performance.now() - startMs, MIN_MEASURED_MS);
  }
  for (const endMs = performance.now() + MAX_WAIT_MS; performance.now() < endMs; ) {
    if (measureMs("wasteful") < MAX_OPTIMISED_RATIO * measureMs("empty")) return true;
    await new Promise((resolve) => setTimeout(resolve));
  }
  return false;
}
