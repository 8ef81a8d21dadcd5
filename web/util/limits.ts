/** Beyond these, input is refused at once. Each scene has its own limit on bodies. */
export const LIMITS = {
  seconds: 86_400,
  minRate: 1,
  maxRate: 10_000,
  lanes: 8,
  lanesInPage: 4,
  /** Over all lanes. */
  bodies: 16_000_000,
  inputEvents: 100_000,
  captureFrames: 5_000_000,
  maxFrameMs: 600_000,
  sourceBytes: 2 ** 20,
  fileBytes: 400 * 2 ** 20,
  experimentBytes: 64 * 2 ** 20,
} as const;
