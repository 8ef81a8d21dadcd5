// Draws a run at a chosen size, for a saved picture or a clip.
import { nameLane } from "../../lab/experiment/index.ts";
import { LANE_COLOURS } from "../../lab/report/index.ts";
import type { RunView } from "../../lab/run/index.ts";
import { drawScenery, type Picture } from "../../render/index.ts";
import { InputError } from "../../util/text/index.ts";
import { h } from "../dom/index.ts";
import {
  BOTTOM_MARGIN,
  buildLayers,
  buildScenery,
  divideArea,
  drawsAsPoints,
  fitCells,
  listWalls,
  MAX_DRAWN_IN_SOFTWARE,
} from "../viewport/composition.ts";
import { chooseMinStride } from "../viewport/quality.ts";
import type { Surface } from "../viewport/surface.ts";

export interface FrameFormat {
  readonly width: number;
  readonly height: number;
  readonly showsLabels: boolean;
}

/** A frame is laid out as a window with this many CSS pixels would be, so that it looks the same at any resolution. */
const LAYOUT_PIXELS = 1280 * 720;
/** These are in CSS pixels. */
const FONT_SIZE = 15;
const LABEL_MARGIN = 12;
const LINE_HEIGHT = 20;

export class FrameComposer {
  readonly canvas: HTMLCanvasElement;
  readonly #scenery: HTMLCanvasElement;
  readonly #surface: Surface;
  readonly #showsLabels: boolean;

  constructor(surface: Surface, { width, height, showsLabels }: FrameFormat) {
    this.canvas = h("canvas", { width, height });
    this.#scenery = h("canvas", { width, height });
    this.#surface = surface;
    this.#showsLabels = showsLabels;
  }

  draw(run: RunView, inputTime: number, trails: Pick<Picture, "trailRetention" | "isSnapshot">): void {
    const { width, height } = this.canvas;
    const surface = this.#surface;
    const { bodies, view, displays } = run.experiment;
    if (surface.problem) throw new InputError(surface.problem);
    if (!surface.resize(width, height))
      throw new InputError(`This browser cannot draw ${width} × ${height} pixels. Choose a smaller size.`);
    const pixelRatio = Math.sqrt((width * height) / LAYOUT_PIXELS);
    const area = { x: 0, y: 0, width: width / pixelRatio, height: height / pixelRatio };
    const rects = divideArea(run, area);
    const cells = fitCells(run, rects, BOTTOM_MARGIN, area);
    const drawsEachBody = !run.scene.appearance.water || drawsAsPoints(view);
    surface.draw({
      layers: buildLayers(run, cells),
      pixelRatio,
      stride: drawsEachBody && surface.drawsInSoftware ? chooseMinStride(bodies, MAX_DRAWN_IN_SOFTWARE) : 1,
      drawAsPoints: drawsAsPoints(view),
      ...trails,
    });

    const scenery = buildScenery(run, cells, listWalls(run, inputTime)).map((lane) =>
      this.#showsLabels ? lane : { ...lane, guides: lane.guides.filter(({ label }) => !label) },
    );
    const overlay = this.#scenery.getContext("2d") as CanvasRenderingContext2D;
    drawScenery(overlay, pixelRatio, FONT_SIZE, scenery);
    overlay.font = `600 ${FONT_SIZE}px Inter, system-ui, sans-serif`;
    for (const [index, { rect }] of this.#showsLabels ? cells.entries() : []) {
      const line = rects.length > 1 ? 0 : index;
      overlay.fillStyle = LANE_COLOURS[index];
      overlay.fillText(
        nameLane(displays, index),
        rect.x + LABEL_MARGIN,
        rect.y + LABEL_MARGIN + FONT_SIZE + line * LINE_HEIGHT,
      );
    }
    const context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
    for (const layer of [surface.canvas, this.#scenery]) context.drawImage(layer, 0, 0);
  }
}
