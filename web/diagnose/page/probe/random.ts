// Seeded randomness, with a stream for each place in the code that asks for it. A roll in every frame then leaves the
// other places' numbers alone, so the fifth enemy is the same on any display.
import { hashRandom, makeSalt } from "../../../util/random.ts";
import { getCallers } from "./patch.ts";
import { share } from "./shared.ts";

/** Reading the stack costs microseconds. After this many calls in one task, the last stream is used for the rest. */
const MAX_STACK_READS = 400;
/** Games wrap Math.random in helpers, so a place is told by this many callers. */
const CALLERS_PER_STREAM = 3;

export const random = share("random", () => ({
  draws: {} as Record<number, number>,
  reseeded: new Set<number>(),
  stackReads: 0,
  stream: 0,
}));

export function hashText(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = makeSalt(hash, text.charCodeAt(i));
  return hash >>> 0;
}

function drawNumber(): number {
  if (random.stackReads++ < MAX_STACK_READS) {
    // Columns are left out, because trying a fix moves them.
    const places = getCallers(CALLERS_PER_STREAM).map(
      (caller) => `${caller.getLineNumber()}${caller.getFunctionName()}`,
    );
    random.stream = hashText(places.join());
  }
  const { stream, draws, reseeded } = random;
  draws[stream] = (draws[stream] ?? 0) + 1;
  return hashRandom(draws[stream], stream, Number(reseeded.has(stream)));
}

export function installRandom(): void {
  Math.random = drawNumber;
  Crypto.prototype.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes.set(bytes.map(() => 256 * drawNumber()));
    return array;
  };
  Crypto.prototype.randomUUID = () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
      Math.floor(16 * drawNumber()).toString(16),
    ) as never;
}
