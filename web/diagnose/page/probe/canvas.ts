// Records what is drawn with canvas 2D.
import { getOrCreate } from "../../../util/objects.ts";
import type { Wash } from "../recording.ts";
import { clock } from "./clock.ts";
import { getCurrentCall } from "./lines.ts";
import { listFlatProperties } from "./objects.ts";
import { afterCalls, afterSetting, createNumbering, replaceMethods } from "./patch.ts";
import { type Context, getOutlines, placeBox, placeRectangle, watchPaths } from "./paths.ts";
import { drawPixels } from "./pixels.ts";
import { hashText } from "./random.ts";
import { share } from "./shared.ts";
import { readColour, readText } from "./styles.ts";
import { type Canvas, getCanvas, noteCopy, painting, untrackable } from "./surfaces.ts";

const SPRITE_PROPERTIES = listFlatProperties("sprite frame");
const TEXT_PROPERTIES = listFlatProperties("number");
/** A rectangle over this fraction of a canvas covers it. The rest allows for a border. */
const FULL_COVERAGE = 0.9;
/** Once this much of a canvas has been painted over in a frame, nothing of the last frame is left to fade. */
const ERASED_COVERAGE = 0.5;
/** A path that was given as SVG text shows only through its transform, as a box of this size. */
const UNKNOWN_PATH_SIZE = 20;
/** The code of an image's name is kept small, so that changing the image is a modest change in the object's row. */
const IMAGE_CODES = 997;

export const washes = share("washes", () => new Map<Canvas, Wash>());
const gradients = new WeakMap<object, number[]>();
const images = new WeakMap<object, { source: string; name: string; code: number }>();
const getImageNumber = createNumbering();

const getCoverage = ({ canvas }: Context, [, , width, height]: readonly number[]): number =>
  (width * height) / (canvas.width * canvas.height);
const getOctave = (size: number): number => 32 - Math.clz32(size + 0.01);

function drawShape(
  context: Context,
  shape: string,
  row: number[],
  style: unknown,
  extra?: readonly number[],
): void {
  const [red, green, blue, alpha] = readColour(style);
  const [first = 0, second = 0, third = 0] = gradients.get(style as object) ?? extra ?? [];
  row.push(alpha * context.globalAlpha, red, green, blue, first, second, third);
  // Shapes are of one type if they agree in the top two bits of each colour channel, and roughly in size.
  const look =
    ((red >> 6) << 14) |
    ((green >> 6) << 12) |
    ((blue >> 6) << 10) |
    (getOctave(row[2]) << 5) |
    getOctave(row[3]);
  getCanvas(context.canvas).addDraw(shape, look, row, SPRITE_PROPERTIES);
}

function drawPath(context: Context, path: unknown, style: unknown): void {
  const isPath2D = path instanceof Path2D;
  const outlines = getOutlines(isPath2D ? path : context);
  if (isPath2D && outlines.length === 0)
    drawShape(context, "shape", placeBox(context, 0, 0, UNKNOWN_PATH_SIZE, UNKNOWN_PATH_SIZE), style);
  for (const { shape, x, y, width, height, angle, arc } of outlines) {
    if (shape === "point") continue;
    const row = isPath2D ? placeBox(context, x, y, width, height) : [x, y, width, height, 0];
    row[4] += angle;
    if (
      style === context.fillStyle &&
      noteFill(context, row, readColour(style)[3] * context.globalAlpha, shape === "rectangle")
    )
      continue;
    drawShape(context, shape, row, style, arc ?? [context.lineDashOffset]);
  }
}

/** Notes whether a fill erases the earlier picture or fades it. It returns true for a fade, which is not an object. */
function noteFill(context: Context, row: readonly number[], alpha: number, isRectangle: boolean): boolean {
  const canvas = getCanvas(context.canvas);
  const coverage = getCoverage(context, row);
  const coversCanvas = isRectangle && coverage >= FULL_COVERAGE;
  if (alpha >= 1) {
    if (
      coversCanvas &&
      context.globalCompositeOperation === "source-over" &&
      typeof context.fillStyle === "string"
    )
      canvas.clear();
    else canvas.coverage += coverage;
  }
  if (alpha >= 1 || !coversCanvas || canvas.coverage >= ERASED_COVERAGE) return false;
  canvas.hasNewPicture = true;
  if (clock.time < 0) return true;
  const wash = getOrCreate(washes, canvas, () => ({
    surface: canvas.surface,
    site: getCurrentCall(),
    times: [],
    alphas: [],
  }));
  wash.times.push(clock.time);
  wash.alphas.push(alpha);
  return true;
}

function drawImage(context: Context, [image, ...numbers]: [HTMLImageElement, ...number[]]): void {
  noteCopy(image);
  const source = image.src ?? "";
  let known = images.get(image);
  if (known?.source !== source) {
    const name = /^(data|blob):/.test(source) ? image.id : source.replace(/[?#].*/, "").replace(/.*\//, "");
    // A canvas has no source. It may be created anew for each frame, and is still the same picture.
    const code = name ? hashText(name) % IMAGE_CODES : Number(source && getImageNumber(image));
    known = { source, name, code };
    images.set(image, known);
  }
  const isCropped = numbers.length > 4;
  const [u, v, cropWidth, cropHeight] = isCropped ? numbers : [0, 0, image.width, image.height];
  const [x, y, width = cropWidth, height = cropHeight] = isCropped ? numbers.slice(4) : numbers;
  const row = placeRectangle(context, [x, y, width, height]);
  noteFill(context, row, context.globalAlpha, false);
  const { name, code } = known;
  row.push(context.globalAlpha, 0, 0, 0, Number(u), Number(v), code);
  const look = code * 2 ** 24 + (cropWidth & 0xfff) * 2 ** 12 + (cropHeight & 0xfff);
  getCanvas(context.canvas).addDraw("image", look, row, SPRITE_PROPERTIES, () => name);
}

/** Text is placed by its anchor, which does not move when a number in it gets longer. */
function drawText(context: Context, [text, x, y]: [unknown, number, number], style: unknown): void {
  const { pattern, numbers } = readText(String(text));
  if (!pattern) return;
  const [red, green, blue, alpha] = readColour(style);
  const size = Number(/([\d.]+)px/.exec(context.font)?.[1] ?? 10);
  const row = placeBox(context, x, y, size * pattern.length, size);
  row.push(alpha * context.globalAlpha, red, green, blue, ...numbers);
  getCanvas(context.canvas).addDraw("text", pattern, row, TEXT_PROPERTIES, () => pattern);
}

/** A canvas that is off screen may be painted once and used for long, so it is always painted. */
const shouldPaint = ({ canvas }: Context): boolean =>
  painting.isOn || painting.isAlwaysOnIn2D || painting.isReadBack || !canvas.isConnected;

function watchContext(owner: Context): void {
  replaceMethods(
    owner,
    "fill stroke fillText strokeText fillRect strokeRect clearRect",
    (self, _, paint) => void (shouldPaint(self) && paint()),
  );
  // An image that is missing or broken must still throw.
  replaceMethods(
    owner,
    "drawImage",
    (self, [image]: [HTMLImageElement?], paint) =>
      void ((shouldPaint(self) || !image || image.naturalWidth === 0) && paint()),
  );
  afterCalls(owner, "getImageData", ({ canvas }) => {
    painting.isReadBack ||= canvas.isConnected;
  });
  afterCalls(
    owner,
    "createLinearGradient createRadialGradient createConicGradient",
    (_, numbers: number[], gradient: object) => gradients.set(gradient, numbers),
  );
  afterCalls(owner, "fillRect", (self, numbers: number[]) => {
    const row = placeRectangle(self, numbers);
    if (noteFill(self, row, readColour(self.fillStyle)[3] * self.globalAlpha, true)) return;
    drawShape(self, "rectangle", row, self.fillStyle);
  });
  afterCalls(owner, "strokeRect", (self, numbers: number[]) =>
    drawShape(self, "rectangle", placeRectangle(self, numbers), self.strokeStyle),
  );
  for (const use of ["fill", "stroke"] as const) {
    afterCalls(owner, use, (self, [path]) => drawPath(self, path, self[`${use}Style`]));
    afterCalls(owner, `${use}Text`, (self, args: [unknown, number, number]) =>
      drawText(self, args, self[`${use}Style`]),
    );
  }
  afterCalls(owner, "clip", (self, [path]) => drawPath(self, path, undefined));
  afterCalls(owner, "drawImage", drawImage);
  afterCalls(owner, "putImageData", (self, [image, x, y]: [ImageData, number, number]) =>
    drawPixels(self.canvas, image, x, y),
  );
  afterCalls(owner, "reset", (self) => getCanvas(self.canvas).clear());
  afterCalls(owner, "clearRect", (self, numbers: number[]) => {
    const canvas = getCanvas(self.canvas);
    const coverage = getCoverage(self, placeRectangle(self, numbers));
    if (coverage >= FULL_COVERAGE) canvas.clear();
    else canvas.coverage += coverage;
    canvas.hasNewPicture = true;
  });
}

export function watchCanvases(): void {
  const contexts = [
    CanvasRenderingContext2D.prototype,
    OffscreenCanvasRenderingContext2D.prototype as unknown as Context,
  ];
  watchPaths(contexts);
  for (const owner of contexts) watchContext(owner);
  // Setting a canvas's size erases it.
  afterSetting(HTMLCanvasElement.prototype, "width height", (canvas) => {
    getCanvas(canvas).coverage = 1;
  });
  afterCalls(OffscreenCanvas.prototype, "transferToImageBitmap", noteCopy);
  afterCalls(HTMLCanvasElement.prototype, "transferControlToOffscreen", () =>
    untrackable.add("a canvas that is drawn in a worker"),
  );
  afterCalls(HTMLCanvasElement.prototype, "getContext", (canvas, [type]) => {
    // Canvases are numbered as they are set up, which happens in the same order in every run.
    getCanvas(canvas);
    if (type === "webgpu") untrackable.add("a canvas that is drawn with WebGPU");
  });
}
