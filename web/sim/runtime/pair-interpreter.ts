// The `js` backend's loop over pairs of neighbours. It finds the pairs as compiler/codegen/pair-loop.ts does, copies their
// inputs into columns of its own, and has the interpreter work out their contributions a batch at a time.
import { BATCH_SIZE, interpret } from "./interpreter.ts";
import { GROUP_SIZE, GROUP_WORDS, GridWord } from "./kernels.generated.ts";

/** How a field combines its neighbours' contributions, and the value that it starts from. */
export const REDUCTIONS = { "+": 0, min: Infinity, max: -Infinity } as const;
export type Reduction = keyof typeof REDUCTIONS;

/** What a loop over pairs needs besides its operations. */
export interface PairShape {
  readonly inputCount: number;
  /** One for each sum. */
  readonly reductions: readonly Reduction[];
  readonly wraps: boolean;
}

/** A pair's program starts with these words. One word for each sum's reduction follows, and then the interpreter's program. */
enum PairWord {
  /** Negative, which the first word of any other program is not. */
  Marker,
  InputCount,
  SumCount,
  TableLength,
  Reductions,
}

const REDUCTION_NAMES = Object.keys(REDUCTIONS) as Reduction[];
const { fround } = Math;

export function isPairProgram(program: Int32Array): boolean {
  return program[PairWord.Marker] < 0;
}

/** `compile` gets the addresses of the columns to read, and of those to write. */
export function createPairProgram(
  { inputCount, reductions }: PairShape,
  tableLength: number,
  compile: (sources: number[], results: number[]) => Int32Array,
): Int32Array {
  const firstResult = 2 * inputCount + 2;
  const addresses = Array.from(
    { length: firstResult + reductions.length },
    (_, column) => 4 * BATCH_SIZE * column,
  );
  const header = [
    -1,
    inputCount,
    reductions.length,
    tableLength,
    ...reductions.map((name) => REDUCTION_NAMES.indexOf(name)),
  ];
  return Int32Array.from([...header, ...compile(addresses, addresses.slice(firstResult))]);
}

/** Across a seam, the shortest way is a period less. */
function fold(delta: number, period: number): number {
  if (delta > period / 2) return fround(delta - period);
  return delta < -period / 2 ? fround(delta + period) : delta;
}

export function interpretPairs(
  program: Int32Array,
  ints: Int32Array,
): (table: number, from: number, to: number, scratch: number, grid: number) => void {
  const [, inputCount, sumCount, tableLength] = program;
  const reductions = Array.from(
    program.subarray(PairWord.Reductions, PairWord.Reductions + sumCount),
    (index) => REDUCTION_NAMES[index],
  );
  const floats = new Float32Array(ints.buffer);
  const recordWords = inputCount + 1;
  const deltas = 2 * inputCount * BATCH_SIZE;
  const results = deltas + 2 * BATCH_SIZE;
  const batchTable = results + sumCount * BATCH_SIZE;
  const batch = new Float32Array(batchTable + tableLength);
  const batchInts = new Int32Array(batch.buffer);
  const runBatch = interpret(program.subarray(PairWord.Reductions + sumCount), { ints: batchInts });
  /** For each pair in the batch, the word at which its first body's sums start. */
  const targets = new Int32Array(BATCH_SIZE);
  let size = 0;

  function flush(): void {
    runBatch(4 * batchTable, 0, size);
    for (let sum = 0; sum < sumCount; sum++) {
      const reduction = reductions[sum];
      for (let pair = 0; pair < size; pair++) {
        const word = targets[pair] + sum;
        const value = batch[results + sum * BATCH_SIZE + pair];
        floats[word] = reduction === "+" ? floats[word] + value : Math[reduction](floats[word], value);
      }
    }
    size = 0;
  }

  function visitBody(slot: number, header: number): void {
    const reachSquared = floats[header + GridWord.ReachSquared];
    const periodX = floats[header + GridWord.Periods];
    const periodY = floats[header + GridWord.Periods + 1];
    const own = (ints[header + GridWord.Records] >> 2) + slot * recordWords;
    const target = (ints[header + GridWord.Buckets] >> 2) + ints[own + inputCount] * sumCount;
    for (let sum = 0; sum < sumCount; sum++) floats[target + sum] = REDUCTIONS[reductions[sum]];
    const x = floats[own];
    const y = floats[own + 1];
    for (
      let run = (ints[header + GridWord.Groups] >> 2) + Math.floor(slot / GROUP_SIZE) * GROUP_WORDS;
      ints[run] !== 0;
      run += 2
    ) {
      for (let other = ints[run] >> 2, end = ints[run + 1] >> 2; other < end; other += recordWords) {
        const dx = fold(fround(floats[other] - x), periodX);
        const dy = fold(fround(floats[other + 1] - y), periodY);
        if (!(fround(fround(dx * dx) + fround(dy * dy)) < reachSquared) || other === own) continue;
        for (let input = 0; input < inputCount; input++) {
          batchInts[input * BATCH_SIZE + size] = ints[own + input];
          batchInts[(inputCount + input) * BATCH_SIZE + size] = ints[other + input];
        }
        batch[deltas + size] = dx;
        batch[deltas + BATCH_SIZE + size] = dy;
        targets[size++] = target;
        if (size === BATCH_SIZE) flush();
      }
    }
  }

  return (table, from, to, _scratch, grid) => {
    for (let i = 0; i < tableLength; i++) batchInts[batchTable + i] = ints[(table >> 2) + i];
    for (let slot = from; slot < to; slot++) visitBody(slot, grid >> 2);
    flush();
  };
}
