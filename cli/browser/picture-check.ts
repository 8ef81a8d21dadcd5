// Compares two screenshots, to find a change that no tracked object accounts for.
import { PNG } from "pngjs";
import type { Box } from "../../web/diagnose/page/protocol.ts";

/** A smaller change in a channel, out of 255, is antialiasing that builds up where a shape is drawn over itself. */
const MIN_CHANNEL_CHANGE = 48;
/** Fewer changed pixels are a blinking caret or the like. */
const MIN_PIXELS = 100;
/** An object's shadow and its overflow may lie this many pixels outside its box. */
const MARGIN = 80;

/** The centre of the pixels that differ between two PNGs outside all of the boxes, if there are enough to matter. */
export function findUnexplainedChange(
  before: Buffer,
  after: Buffer,
  boxes: readonly Box[],
): { x: number; y: number } | undefined {
  const [first, second] = [before, after].map((png) => PNG.sync.read(png));
  const { width, height } = first;
  const isExplained = new Uint8Array(width * height);
  for (const box of boxes) {
    const left = Math.max(Math.floor(box.left - MARGIN), 0);
    const right = Math.min(Math.ceil(box.left + box.width + MARGIN), width);
    for (
      let y = Math.max(Math.floor(box.top - MARGIN), 0);
      y < Math.min(box.top + box.height + MARGIN, height);
      y++
    )
      if (right > left) isExplained.fill(1, y * width + left, y * width + right);
  }
  let count = 0;
  let sumX = 0;
  let sumY = 0;
  for (let pixel = 0; pixel < isExplained.length; pixel++) {
    if (isExplained[pixel]) continue;
    let change = 0;
    for (let at = 4 * pixel; at < 4 * pixel + 3; at++)
      change = Math.max(change, Math.abs(first.data[at] - second.data[at]));
    if (change < MIN_CHANNEL_CHANGE) continue;
    count++;
    sumX += pixel % width;
    sumY += Math.floor(pixel / width);
  }
  return count >= MIN_PIXELS ? { x: Math.round(sumX / count), y: Math.round(sumY / count) } : undefined;
}
