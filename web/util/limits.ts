const MB = 2 ** 20;

/** Input beyond these limits is rejected at once. Each scene also has its own limit on bodies. */
export const LIMITS = {
  /** The longest run: one day. */
  seconds: 86_400,
  /** The range of frame rates and step rates, in Hz. It covers any real display with room to spare. */
  minRate: 1,
  maxRate: 10_000,
  /** There is one colour for each lane. */
  lanes: 8,
  /** More than this would make each lane's picture too small to read. */
  lanesInPage: 4,
  /** The total over all lanes: four lanes of the largest scene. */
  bodies: 16_000_000,
  /** About an hour of steady dragging, at 30 events a second. */
  inputEvents: 100_000,
  /** About a day at 60 fps. */
  captureFrames: 5_000_000,
  /** Ten minutes. A longer frame is far more likely to be in the wrong unit than to be real. */
  maxFrameMs: 600_000,
  /** File sizes. They leave room for the longest source, capture and recording that the other limits allow. */
  sourceBytes: 1 * MB,
  fileBytes: 400 * MB,
  experimentBytes: 64 * MB,
} as const;
