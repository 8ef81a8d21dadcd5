import { GROUP_SIZE, GROUP_WORDS, GridWord, MAX_CELLS_PER_BODY, MAX_GRID_ROWS } from "../../runtime/index.ts";

/** The most memory that `layOutGrid` in assembly/neighbours/grid.ts divides up, if no record or list of sums is over `width` words. */
export function measureGrid(width: number): { fixedWords: number; wordsPerBody: number } {
  const wordsPerSlot = 2 * width + Math.ceil(GROUP_WORDS / GROUP_SIZE);
  const paddingSlots = GROUP_SIZE * (MAX_GRID_ROWS + 2);
  return {
    fixedWords: GridWord.End + MAX_GRID_ROWS + paddingSlots * wordsPerSlot,
    wordsPerBody: 1 + MAX_CELLS_PER_BODY + wordsPerSlot,
  };
}
