// What the columns of a home-made log are usually called.

const UNIT = "ms|[uµμ\ufffd]s|ns|s|secs?|(milli|micro)?seconds";
const matchKey = (names: string): RegExp => new RegExp(`^(${names})(in)?(${UNIT})?$`);

/** The time between frames, as the game's own clock gave it. It may be clamped or scaled. */
export const DELTA_KEY = matchKey("(time|game)?(delta|dt)(time)?s?");
export const FRAME_TIME_KEY = matchKey("frame(times?|deltas?|durations?|intervals?|(?=ms))|msperframe");
export const UNIT_ONLY_KEY = new RegExp(`^(${UNIT})$`);
export const TIMESTAMP_KEY = matchKey("time|timestamp|elapsed(time)?|t|datetime|date");
export const FRAME_NUMBER_KEY = /^(frame(number|no|id|index|count)?|index)$/;
export const FRAME_RATE_KEY = /^(fps|framerate)$/;

/** The names for a frame's duration, from the surest to the least sure. */
const DURATION_KEYS = [
  matchKey("(time)?(unscaled|real|raw)(delta|dt)(time)?"),
  FRAME_TIME_KEY,
  DELTA_KEY,
  matchKey("cpuframetime"),
  matchKey("durations?"),
  UNIT_ONLY_KEY,
];

/** A column's key is its name without case, spaces or punctuation: "Time (ms)" is "timems". */
export function toKey(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9µμ\ufffd]/g, "");
}

/** The keys that are most likely to hold each frame's duration. There are several only if they are equally likely. */
export function findDurationKeys(keys: readonly string[]): string[] {
  return (
    DURATION_KEYS.map((pattern) => keys.filter((key) => pattern.test(key))).find(
      ({ length }) => length > 0,
    ) ?? []
  );
}
