const TICKS = 30;

/** Makes a watcher of timestamps, which warns once if they look like seconds or like frame lengths. */
export function watchUnits(): (timestampMs: number) => void {
  let seen: number[] | undefined = [];
  return (latest) => {
    if (!seen || seen.push(latest) < TICKS) return;
    const moves = seen.slice(1).map((stamp, i) => stamp - (seen as number[])[i]);
    const small = moves.filter((move) => move > 0 && move < 0.095).length;
    const falls = moves.filter((move) => move < 0).length;
    // No screen shows 10,000 frames a second, and real timestamps soon leave 100 ms behind.
    const seconds = falls === 0 && small > TICKS / 2;
    const deltas = latest > 0 && latest < 100 && (falls > 3 || moves.filter(Boolean).length < 2);
    seen = seconds || deltas ? undefined : [];
    if (!seen)
      console.warn(
        `Clock.tick takes a timestamp in milliseconds, but these look like ${seconds ? "seconds" : "deltas"}.`,
      );
  };
}
