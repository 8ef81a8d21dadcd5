// What is drawn with canvas 2D, in the canvas's own pixels.
import { after, afterSetting, around, numbering } from "./patch.ts";
import { hashOf } from "./random.ts";
import { type Canvas, canvasOf, colourOf, noteCopy, rasterising, readText, unseen } from "./surfaces.ts";
import { flatAspects, tracks } from "./tracks.ts";

type Context = CanvasRenderingContext2D;
type Matrix = readonly number[];

/** One part of a path: the mean of its points, its first, and its size. */
interface Outline {
  shape: string;
  count: number;
  x: number;
  y: number;
  firstX: number;
  firstY: number;
  width: number;
  height: number;
  angle: number;
  /** Where an arc begins and ends. */
  arc: readonly number[];
}

interface Pen {
  matrix: Matrix | undefined;
  outlines: Outline[];
  /** Whether the next point goes on with the last outline. */
  open: boolean;
}

const [SPRITE, TEXT] = [flatAspects("picture"), flatAspects("number")];
const IDENTITY = [1, 0, 0, 1, 0, 0];
const NOTHING = [0, 0, 0];
const pens = new WeakMap<object, Pen>();
const numberOf = numbering();

function penOf(owner: Context | Path2D): Pen {
  // By canvas, since setting its size resets the pen.
  const key = "canvas" in owner ? owner.canvas : owner;
  return pens.get(key) ?? (pens.set(key, { matrix: undefined, outlines: [], open: false }).get(key) as Pen);
}

function matrixOf(owner: Context | Path2D): Matrix {
  if (owner instanceof Path2D) return IDENTITY;
  const pen = penOf(owner);
  if (!pen.matrix) {
    const { a, b, c, d, e, f } = owner.getTransform();
    pen.matrix = [a, b, c, d, e, f];
  }
  return pen.matrix;
}

/** Position, size and angle of a box, given by its centre. */
function place(m: Matrix, x: number, y: number, width: number, height: number): number[] {
  const upright = m[1] === 0 && m[2] === 0;
  return [
    m[0] * x + m[2] * y + m[4],
    m[1] * x + m[3] * y + m[5],
    Math.abs(width * (upright ? m[0] : Math.hypot(m[0], m[1]))),
    Math.abs(height * (upright ? m[3] : Math.hypot(m[2], m[3]))),
    upright ? 0 : Math.atan2(m[1], m[0]),
  ];
}

const octave = (size: number): number => 32 - Math.clz32(size + 0.01);

function paint(
  context: Context,
  shape: string,
  row: number[],
  style: unknown,
  own: readonly number[] = NOTHING,
): void {
  const [red, green, blue, alpha] = colourOf(style);
  row.push(alpha * context.globalAlpha, red, green, blue, own[0], own[1], own[2]);
  const look =
    ((red >> 6) << 14) | ((green >> 6) << 12) | ((blue >> 6) << 10) | (octave(row[2]) << 5) | octave(row[3]);
  canvasOf(context.canvas).mark(shape, look, row, SPRITE);
}

function addOutline(
  owner: Context | Path2D,
  shape: string,
  box: number[],
  arc: readonly number[] = NOTHING,
): void {
  const [x, y, width, height, angle] = box;
  const pen = penOf(owner);
  if (pen.outlines.length < 5000)
    pen.outlines.push({ shape, count: 1, x, y, firstX: x, firstY: y, width, height, angle, arc });
  pen.open = shape === "point";
}

function addPoint(owner: Context | Path2D, atX: number, atY: number, begins = false): void {
  const { outlines, open } = penOf(owner);
  const box = place(matrixOf(owner), atX, atY, 0, 0);
  const last = outlines[outlines.length - 1];
  if (begins || !open || !last) {
    addOutline(owner, "point", box);
    return;
  }
  last.count++;
  last.x += (box[0] - last.x) / last.count;
  last.y += (box[1] - last.y) / last.count;
  last.shape = last.count === 2 ? "line" : "shape";
  // By its first point, so that both stay right as it turns.
  last.width = last.height = 2 * Math.hypot(last.firstX - last.x, last.firstY - last.y);
  last.angle = last.width > 2 ? Math.atan2(last.firstY - last.y, last.firstX - last.x) : 0;
}

function watchPaths(owner: Context | Path2D): void {
  after(owner, "moveTo", (self, [x, y]: number[]) => addPoint(self, x, y, true));
  after(owner, "lineTo arcTo", (self, [x, y]: number[]) => addPoint(self, x, y));
  after(owner, "quadraticCurveTo bezierCurveTo", (self, numbers: number[]) => {
    for (let i = 0; i < numbers.length; i += 2) addPoint(self, numbers[i], numbers[i + 1]);
  });
  after(owner, "rect roundRect", (self, [x, y, width, height]: number[]) =>
    addOutline(self, "rectangle", place(matrixOf(self), x + width / 2, y + height / 2, width, height)),
  );
  after(owner, "arc", (self, [x, y, radius, from, to]: number[]) =>
    addOutline(self, "circle", place(matrixOf(self), x, y, 2 * radius, 2 * radius), [from, to, 0]),
  );
  after(owner, "ellipse", (self, [x, y, across, down, turn, from, to]: number[]) =>
    addOutline(self, "ellipse", place(matrixOf(self), x, y, 2 * across, 2 * down), [from, to, turn]),
  );
}

function paintPath(context: Context, path: unknown, style: unknown): void {
  const own = path instanceof Path2D;
  const { outlines } = penOf(own ? path : context);
  // A path that was given as text shows only its transform.
  if (own && outlines.length === 0) paint(context, "shape", place(matrixOf(context), 0, 0, 20, 20), style);
  for (const { shape, x, y, width, height, angle, arc } of outlines) {
    if (shape === "point") continue;
    const row = own ? place(matrixOf(context), x, y, width, height) : [x, y, width, height, 0];
    row[4] += angle;
    paint(context, shape, row, style, arc === NOTHING ? [context.lineDashOffset, 0, 0] : arc);
  }
}

const images = new WeakMap<object, { source: string; name: string; code: number }>();

function paintImage(context: Context, [image, ...numbers]: [HTMLImageElement, ...number[]]): void {
  noteCopy(image);
  const source = image.src ?? "";
  let known = images.get(image);
  if (known?.source !== source) {
    const name = /^(data|blob):/.test(source) ? image.id : source.replace(/[?#].*/, "").replace(/.*\//, "");
    known = { source, name, code: name ? hashOf(name) % 997 : numberOf(image) };
    images.set(image, known);
  }
  const [u, v, across, down] = numbers.length > 4 ? numbers : [0, 0, image.width, image.height];
  const [x, y, width = across, height = down] = numbers.length > 4 ? numbers.slice(4) : numbers;
  const row = place(matrixOf(context), x + width / 2, y + height / 2, width, height);
  // A canvas may be made anew for each frame, and is no other picture for that.
  const code = source ? known.code : 0;
  row.push(context.globalAlpha, 0, 0, 0, Number(u), Number(v), code);
  const { name } = known;
  canvasOf(context.canvas).mark(
    "image",
    code * 2 ** 24 + (across & 4095) * 4096 + (down & 4095),
    row,
    SPRITE,
    () => name,
  );
}

function paintText(context: Context, [text, x, y]: [unknown, number, number], style: unknown): void {
  const { pattern, numbers } = readText(String(text));
  if (!pattern) return;
  const [red, green, blue, alpha] = colourOf(style);
  const size = Number(/([\d.]+)px/.exec(context.font)?.[1] ?? 10);
  const row = place(matrixOf(context), x, y, size * pattern.length, size);
  row.push(alpha * context.globalAlpha, red, green, blue, ...numbers, 0);
  canvasOf(context.canvas).mark("text", pattern, row, TEXT, () => pattern);
}

/** One that is off screen may be drawn once and used for long. An image that has not loaded may throw. */
function isWorthPainting({ canvas }: Context, source: unknown): boolean {
  const unloaded = source === undefined || source === null || (source as HTMLImageElement).naturalWidth === 0;
  return rasterising.flat || rasterising.readBack || !canvas.isConnected || unloaded;
}

function watch(owner: Context): void {
  for (const name of "fill stroke fillText strokeText fillRect strokeRect clearRect drawImage".split(" "))
    around(
      owner,
      name,
      (self, args, draw) =>
        isWorthPainting(self, name === "drawImage" ? args[0] : self) && Reflect.apply(draw, self, args),
    );
  after(owner, "getImageData", ({ canvas }) => {
    rasterising.readBack ||= canvas.isConnected;
  });
  watchPaths(owner);
  after(owner, "translate rotate scale transform setTransform resetTransform restore reset", (self) => {
    penOf(self).matrix = undefined;
  });
  after(owner, "beginPath", (self) => Object.assign(penOf(self), { outlines: [], open: false }));
  for (const use of ["fill", "stroke"] as const) {
    const style = `${use}Style` as const;
    after(owner, use, (self, [path]) => paintPath(self, path, self[style]));
    after(owner, `${use}Text`, (self, args: [unknown, number, number]) => paintText(self, args, self[style]));
    after(owner, `${use}Rect`, (self, [x, y, width, height]: number[]) =>
      paint(
        self,
        "rectangle",
        place(matrixOf(self), Number(x) + width / 2, Number(y) + height / 2, width, height),
        self[style],
      ),
    );
  }
  after(owner, "drawImage", paintImage);
  after(owner, "clearRect", (self) => {
    canvasOf(self.canvas).drawn = true;
  });
  const puts = new Map<Canvas, Set<number>>();
  around(owner, "putImageData", (self, args, put) => {
    const canvas = canvasOf(self.canvas);
    const frames = puts.get(canvas) ?? new Set();
    if (frames.size <= 20) puts.set(canvas, frames.add(tracks.frame));
    // Meters draw their little graphs this way.
    else if (self.canvas.width > 100 || self.canvas.clientWidth > 100)
      unseen.add("pixels drawn with putImageData");
    return Reflect.apply(put, self, args);
  });
}

export function watchCanvases(): void {
  watch(CanvasRenderingContext2D.prototype);
  watch(OffscreenCanvasRenderingContext2D.prototype as unknown as Context);
  watchPaths(Path2D.prototype);
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas])
    for (const side of ["width", "height"])
      afterSetting<object>(prototype, side, (canvas) => pens.delete(canvas));
  after(OffscreenCanvas.prototype, "transferToImageBitmap", noteCopy);
  after(HTMLCanvasElement.prototype, "transferControlToOffscreen", () =>
    unseen.add("a canvas that is drawn in a worker"),
  );
  after(HTMLCanvasElement.prototype, "getContext", (canvas, [type]) => {
    // Numbered as they are made, which is the same in every run.
    canvasOf(canvas);
    if (type === "webgpu") unseen.add("a canvas that is drawn with WebGPU");
  });
}
