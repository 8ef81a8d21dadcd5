// Detects two common mistakes in calling `Clock.tick`: passing seconds, and passing the frame's delta.

/** How many timestamps are examined together. This is half a second at 60 Hz. */
const BATCH_SIZE = 30;
/** A shorter interval would mean over 10,000 frames per second, which no display reaches. */
const MIN_PLAUSIBLE_INTERVAL_MS = 0.095;
/** Real timestamps soon pass this value, whereas frame deltas stay below it. */
const MAX_PLAUSIBLE_DELTA_MS = 100;
/** A real timer may be reset now and then, but noisy deltas decrease on about every other frame. */
const MAX_DECREASES_PER_BATCH = 3;

/** Returns a function to call with each timestamp. It warns once if they look like seconds or like deltas. */
export function createUnitCheck(): (timestampMs: number) => void {
  // This becomes undefined after the warning, which turns the check off.
  let batch: number[] | undefined = [];
  return (latest) => {
    if (!batch || batch.push(latest) < BATCH_SIZE) return;
    const intervals = batch.slice(1).map((timestamp, i) => timestamp - (batch as number[])[i]);
    const tinyIntervals = intervals.filter((ms) => ms > 0 && ms < MIN_PLAUSIBLE_INTERVAL_MS).length;
    const decreases = intervals.filter((ms) => ms < 0).length;
    const isConstant = intervals.filter(Boolean).length < 2;
    const looksLikeSeconds = decreases === 0 && tinyIntervals > BATCH_SIZE / 2;
    const looksLikeDeltas =
      latest > 0 && latest < MAX_PLAUSIBLE_DELTA_MS && (decreases > MAX_DECREASES_PER_BATCH || isConstant);
    batch = looksLikeSeconds || looksLikeDeltas ? undefined : [];
    if (!batch)
      console.warn(
        `Clock.tick takes a timestamp in milliseconds, but these look like ${looksLikeSeconds ? "seconds" : "deltas"}.`,
      );
  };
}
