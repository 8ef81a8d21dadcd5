/** A scene may arrive in a stranger's link, so these bound the time and memory that it can take. */
export const SOURCE_LIMITS = {
  /** The length of the source: several hundred lines. */
  characters: 16_000,
  /** How deep syntax and calls may nest. The compiler recurses over both, and must not overflow the stack. */
  nesting: 200,
  /** Graph nodes after inlining and lowering. `start` may have this many, and so may `force` and `update` together. */
  operations: 10_000,
  /** Fields that the scene adds to a body. A world reserves a column for each, so that an edit can add one. */
  ownFields: 16,
  /** The values in one array, which a step passes to the loop as a table. */
  arrayLength: 256,
  /** Sliders, which all have to fit in the panel. */
  params: 16,
} as const;
