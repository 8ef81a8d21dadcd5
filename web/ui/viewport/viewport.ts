import { drawScenery, type Rect } from "../../render/index.ts";
import type { WallLines } from "../../sim/index.ts";
import { h, setText } from "../dom/index.ts";
import type { Player, Rates } from "../player/index.ts";
import {
  buildLayers,
  buildScenery,
  type Cell,
  divideArea,
  drawsAsPoints,
  fitCells,
  listWalls,
  MAX_DRAWN_IN_SOFTWARE,
  TrailFader,
} from "./composition.ts";
import { LaneTag } from "./lane-tag.ts";
import { AdaptiveQuality, type Quality } from "./quality.ts";
import { describeStatus } from "./status.ts";
import { Surface } from "./surface.ts";

/** A paused picture is redrawn at higher quality after this many seconds, so that scrubbing stays quick. */
const STILL_AFTER_SECONDS = 0.25;

/** Draws over the picture, in CSS pixels. */
type Overlay = (context: CanvasRenderingContext2D, cells: readonly Cell[]) => void;

function haveSameLines(a: WallLines, b: WallLines | undefined): boolean {
  return a.lines.length === b?.lines.length && a.lines.every((value, index) => value === b.lines[index]);
}

/** Draws the lanes. Its canvases fill their parent, and the lanes are laid out inside `area`. */
export class Viewport {
  readonly area = h("div", { class: "area" });
  readonly canvases: readonly HTMLCanvasElement[];
  /** One for each lane. Overlaid lanes share the same one. */
  cells: Cell[] = [];
  #overlay: Overlay | undefined;
  #needsLayout = true;
  #showsDetails = false;
  readonly #player: Player;
  readonly #surface = new Surface(() => this.invalidate());
  /** A 2D canvas over the bodies, for walls, guides and labels. */
  readonly #sceneryCanvas = h("canvas", { class: "picture", "aria-hidden": "true" });
  readonly #tagSlots = h("div", { class: "slots" });
  readonly #alert = h("p", { class: "alert", role: "alert", hidden: true });
  readonly #status = h("p", { class: "status" });
  readonly #quality = new AdaptiveQuality();
  readonly #trailFader = new TrailFader();
  readonly #resizeObserver = new ResizeObserver(() => this.invalidate());
  #tags: LaneTag[] = [];
  /** The last readout came in the middle of a step, when the bodies could not be measured. */
  #tagsAreStale = false;
  #measuredTags = { layoutKey: "", height: 0 };
  #walls: WallLines[] = [];
  #canvasBox = new DOMRect();
  #sceneryPixelRatio = 1;
  #fontSize = 14;
  #lastDrawn: { stateKey: number; pixelRatio: number; quality?: Quality } = {
    stateKey: NaN,
    pixelRatio: 0,
  };
  #secondsUnchanged = 0;

  constructor(player: Player) {
    this.#player = player;
    this.canvases = [this.#surface.canvas, this.#sceneryCanvas];
    this.area.append(this.#tagSlots, this.#alert, this.#status);
    this.#resizeObserver.observe(this.area);
    player.on("change", ({ isNewExperiment }) => {
      if (isNewExperiment) setText(this.#status, "");
      this.invalidate();
    });
    player.on("readout", (rates) => this.#updateText(rates));
    player.on("frame", ({ seconds, workMs }) => {
      const drewLastFrame = this.#secondsUnchanged === 0;
      if (!player.paused && drewLastFrame) this.#quality.addFrame(1000 * seconds - workMs);
      this.#secondsUnchanged += seconds;
      this.#draw({ canWait: true });
      if (this.#tagsAreStale && !player.isMidStep) this.#updateTags();
    });
  }

  /** Whether each lane's tag shows its judder, backend, state hash and time ledger. */
  get showsDetails(): boolean {
    return this.#showsDetails;
  }

  set showsDetails(showsDetails: boolean) {
    this.#showsDetails = showsDetails;
    this.invalidate();
  }

  /** The bodies are dimmed while there is an overlay, so that it stands out. */
  setOverlay(overlay: Overlay | undefined): void {
    this.#overlay = overlay;
    this.#surface.canvas.classList.toggle("dimmed", !!overlay);
    this.invalidate();
  }

  /** Lends the WebGL canvas, which holds the trails, for a picture of another size. */
  borrowSurface<Result>(use: (surface: Surface) => Result): Result {
    try {
      return use(this.#surface);
    } finally {
      this.invalidate();
      this.#draw({ canWait: false });
    }
  }

  dispose(): void {
    this.#resizeObserver.disconnect();
    this.#surface.dispose();
  }

  /** Has the picture laid out and drawn again. */
  invalidate(): void {
    this.#needsLayout = true;
  }

  #layOut(): void {
    const { experiment, scene, lanes } = this.#player.run;
    const { bodies, view } = experiment;
    const canvasBox = this.#surface.canvas.getBoundingClientRect();
    const { x, y, width, height } = this.area.getBoundingClientRect();
    const area = { x: x - canvasBox.x, y: y - canvasBox.y, width, height };
    this.#canvasBox = canvasBox;
    Object.assign(this.#sceneryCanvas, this.#surface.measurePixels(canvasBox));
    this.#sceneryPixelRatio = this.#sceneryCanvas.width / Math.max(canvasBox.width, 1);
    const drawsEachBody = !scene.appearance.water || drawsAsPoints(view);
    this.#quality.setWorkload({
      bodies,
      ...(drawsEachBody &&
        this.#surface.drawsInSoftware && { maxDrawn: MAX_DRAWN_IN_SOFTWARE / lanes.length }),
      canSkipBodies: !scene.appearance.packed,
      needsGlow: view.trails > 0,
      pixelRatio: devicePixelRatio,
      otherFactors: `${experiment.scene} ${lanes.length} ${canvasBox.width} ${canvasBox.height}`,
    });

    const rects = divideArea(this.#player.run, area);
    // Bodies may also pass behind the headline and the panel.
    const wholeCanvas = { x: 0, y: 0, width: canvasBox.width, height: area.y + area.height };
    this.cells = fitCells(this.#player.run, rects, this.#layOutTags(area, rects), wholeCanvas);
  }

  /** Puts each lane's tag at the top of its cell, and returns the height that the tags take. */
  #layOutTags(area: Rect, rects: readonly Rect[]): number {
    const isSideBySide = rects.length > 1;
    this.#tags = this.#player.run.lanes.map(
      (_, index) => this.#tags[index] ?? new LaneTag(index, this.#player),
    );
    const slots = rects.map((rect, index) => {
      const tags = isSideBySide ? [this.#tags[index]] : this.#tags;
      const slot = h(
        "div",
        { class: isSideBySide ? "slot framed" : "slot" },
        ...tags.map((tag) => tag.element),
      );
      slot.style.cssText = `left:${rect.x - area.x}px;top:${rect.y - area.y}px;width:${rect.width}px;height:${rect.height}px`;
      return slot;
    });
    this.#tagSlots.replaceChildren(...slots);
    this.#updateTags();
    this.#fontSize = Number.parseFloat(getComputedStyle(this.area).fontSize);

    // They are measured only once for a layout, or the scene would jump whenever a line of text wrapped.
    const layoutKey = JSON.stringify([rects, this.#tags.length, this.#fontSize, this.#showsDetails]);
    if (this.#measuredTags.layoutKey !== layoutKey) {
      const bottoms = this.#tags.map(({ element }) => element.offsetTop + element.offsetHeight);
      this.#measuredTags = { layoutKey, height: Math.max(...bottoms) };
    }
    return this.#measuredTags.height;
  }

  /** Draws if anything has changed. */
  #draw({ canWait }: { canWait: boolean }): void {
    const { run } = this.#player;
    const { experiment, scene, lanes } = run;
    const { view } = experiment;
    const needsLayout =
      this.#needsLayout ||
      this.#lastDrawn.pixelRatio !== devicePixelRatio ||
      this.cells.length !== lanes.length;
    if (this.#player.isMidStep && !needsLayout) return;
    // This sum changes whenever a world, the interpolation or a wall stroke does.
    const stateKey = lanes.reduce(
      (sum, lane) => sum + lane.worlds.world.revision + lane.pacer.alpha,
      this.#player.nextInputTime,
    );
    const hasChanged = needsLayout || stateKey !== this.#lastDrawn.stateKey;
    if (hasChanged && canWait && this.#player.postponeDrawing(needsLayout)) return;
    if (hasChanged) this.#secondsUnchanged = 0;
    if (needsLayout) this.#layOut();
    const isStill = this.#player.paused && this.#secondsUnchanged > STILL_AFTER_SECONDS;
    const quality = isStill ? this.#quality.whileStill : this.#quality.whileMoving;
    if (!hasChanged && quality === this.#lastDrawn.quality) return;

    this.#surface.draw({
      stride: quality.stride,
      withoutGlow: quality.withoutGlow,
      layers: buildLayers(run, this.cells),
      pixelRatio: this.#surface.fit(this.#canvasBox, quality.resolutionScale),
      trailRetention: this.#trailFader.advance(run),
      drawAsPoints: drawsAsPoints(view),
    });
    if (this.#updateWalls() || needsLayout || scene.appearance.markedBodies || this.#overlay)
      this.#drawScenery();
    this.#lastDrawn = { stateKey, pixelRatio: devicePixelRatio, quality };
    this.#needsLayout = false;
  }

  /** Returns true if the walls have changed. A stroke shows as it is drawn, before the lanes have reached it. */
  #updateWalls(): boolean {
    const { run, nextInputTime } = this.#player;
    const previous = this.#walls;
    this.#walls = listWalls(run, nextInputTime);
    return this.#walls.some((walls, lane) => !haveSameLines(walls, previous[lane]));
  }

  #drawScenery(): void {
    const context = this.#sceneryCanvas.getContext("2d") as CanvasRenderingContext2D;
    drawScenery(
      context,
      this.#sceneryPixelRatio,
      this.#fontSize,
      buildScenery(this.#player.run, this.cells, this.#walls),
    );
    this.#overlay?.(context, this.cells);
  }

  #updateTags(): void {
    const { experiment, lanes } = this.#player.run;
    this.#tagsAreStale = this.#player.isMidStep;
    for (const lane of lanes) this.#tags[lane.index]?.update(lane, experiment.displays, this.#showsDetails);
  }

  #updateText(rates: Rates): void {
    const stride = this.#lastDrawn.quality?.stride ?? 1;
    setText(
      this.#status,
      describeStatus(this.#player, { ...rates, stride, wallsAreFull: !!this.#walls[0]?.full }),
    );
    const { problem } = this.#surface;
    setText(this.#alert, problem ?? "");
    this.#alert.hidden = !problem;
    this.#updateTags();
  }
}
