// Raw pixels have no objects in them. An image is followed as one object, at its centre of brightness.
import type { Property } from "../recording.ts";
import { addVisibility } from "./objects.ts";
import { type AnyCanvas, getCanvas } from "./surfaces.ts";

/** A larger image is sampled, to keep the cost of a frame down. */
const MAX_SAMPLES = 40_000;
/** A small sprite moves the centre of a whole image by far less than a pixel. */
const PROPERTIES: Property[] = addVisibility([
  { name: "position", from: 0, to: 2, resolution: 0.01 },
  { name: "colour", from: 2, to: 3, resolution: 0.01 },
]);

export function drawPixels(
  canvas: AnyCanvas,
  { data, width, height }: ImageData,
  left: number,
  top: number,
): void {
  const count = width * height;
  // An odd stride visits every column of an image whose width is a power of two.
  const stride = Math.ceil(count / MAX_SAMPLES) | 1;
  let total = 0;
  let sumX = 0;
  let sumY = 0;
  for (let pixel = 0; pixel < count; pixel += stride) {
    const at = 4 * pixel;
    const brightness = (data[at] + data[at + 1] + data[at + 2] + data[at + 3]) / 4;
    total += brightness;
    sumX += brightness * (pixel % width);
    sumY += brightness * Math.floor(pixel / width);
  }
  const row = [left + (sumX / total || 0), top + (sumY / total || 0), (total * stride) / count];
  getCanvas(canvas).addDraw("block of pixels", `${width}x${height}`, row, PROPERTIES);
}
