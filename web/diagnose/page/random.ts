// Seeded randomness, with a stream for each place that asks. A roll in every frame then leaves the
// other places' numbers alone, and the nth enemy is the same on any display.
import { callers } from "./patch.ts";

/** Finding the place costs microseconds, so past this many calls in a task the last one stands. */
const MOST_LOOKUPS = 400;

export const random = {
  /** How many numbers each stream has given. */
  draws: {} as Record<number, number>,
  lookups: 0,
};
let stream = 0;

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return (twice ^ (twice >>> 15)) >>> 0;
}

export function hashOf(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = mix(hash + text.charCodeAt(i));
  return hash;
}

function next(): number {
  // Not by column, which rewriting a script would change.
  if (random.lookups++ < MOST_LOOKUPS)
    stream = hashOf(
      callers(3)
        .map((site) => `${site.getLineNumber()}${site.getFunctionName()}`)
        .join(),
    );
  const count = (random.draws[stream] ?? 0) + 1;
  random.draws[stream] = count;
  return mix(mix(stream) ^ mix(count)) / 2 ** 32;
}

export function installRandom(): void {
  Math.random = next;
  Crypto.prototype.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    bytes.set(bytes.map(() => 256 * next()));
    return array;
  };
  Crypto.prototype.randomUUID = () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => Math.floor(16 * next()).toString(16)) as never;
}
