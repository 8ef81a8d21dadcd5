/** In a shorter name, one letter's difference is more likely another name than a typo: vx and vy, for example. */
const MIN_TYPO_LENGTH = 4;
/** The work grows with the square of a name's length, so a longer name is matched only by case. */
const MAX_TYPO_LENGTH = 40;

/** A name in lower case, and each way to delete one letter from it. */
function listVariants(name: string): string[] {
  const allowsTypo = name.length >= MIN_TYPO_LENGTH && name.length <= MAX_TYPO_LENGTH;
  const deletions = allowsTypo ? Array.from(name, (_, i) => name.slice(0, i) + name.slice(i + 1)) : [];
  return [name, ...deletions].map((variant) => variant.toLowerCase());
}

/** Finds a name that differs from `typed` only by case, or by one letter added, dropped, changed or moved. */
export function findSimilarName(typed: string, names: Iterable<string>): string | undefined {
  const variants = new Set(listVariants(typed));
  return [...names].find(
    (name) => name !== typed && listVariants(name).some((variant) => variants.has(variant)),
  );
}
