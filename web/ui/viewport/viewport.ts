import type { Experiment } from "../../lab/experiment/index.ts";
import { LANE_COLOURS } from "../../lab/report/index.ts";
import { type Camera, drawScenery, fitCamera, type Layer, type Rect, tileArea } from "../../render/index.ts";
import type { WallLines } from "../../sim/index.ts";
import { h, setText } from "../dom/index.ts";
import type { Player, Rates } from "../player/index.ts";
import { LaneTag } from "./lane-tag.ts";
import { AdaptiveQuality, type Quality } from "./quality.ts";
import { describeStatus } from "./status.ts";
import { Surface } from "./surface.ts";

/** The part of the picture that shows one lane, in CSS pixels. */
export interface Cell {
  /** The scene is fitted into this. */
  readonly rect: Rect;
  /** Bodies that leave the scene are drawn as far as this. */
  readonly clip: Rect;
  readonly camera: Camera;
}

/** A paused picture is redrawn at higher quality after this many seconds, so that scrubbing stays quick. */
const STILL_AFTER_SECONDS = 0.25;

/** Drawing this many bodies with no GPU holds up the page for about 50 ms. */
const MAX_DRAWN_IN_SOFTWARE = 64_000;

/** The margins between a cell's edge and its scene, in CSS pixels. The lane tags take the top one. */
const SIDE_MARGIN = 8;
const BOTTOM_MARGIN = 4;
/** In a small cell, the tags may overlap the scene rather than take more of the height than this. */
const MAX_TAG_SHARE = 1 / 3;

const SCREENSHOT_FONT_SIZE = 15;
/** An alpha of about 70%, to append to a hex colour. */
const MARK_ALPHA_HEX = "b0";

function drawsAsPoints({ points, colour }: Experiment["view"]): boolean {
  return points || colour !== "lane";
}

function haveSameLines(a: WallLines, b: WallLines | undefined): boolean {
  return a.lines.length === b?.lines.length && a.lines.every((value, index) => value === b.lines[index]);
}

/** Draws the lanes. Its canvases fill their parent, and the lanes are laid out inside `area`. */
export class Viewport {
  readonly area = h("div", { class: "area" });
  readonly canvases: readonly HTMLCanvasElement[];
  /** One for each lane. Overlaid lanes share the same one. */
  cells: Cell[] = [];
  #needsLayout = true;
  #showsDetails = false;
  readonly #player: Player;
  readonly #surface = new Surface(() => this.#invalidate());
  /** A 2D canvas over the bodies, for walls, guides and labels. */
  readonly #sceneryCanvas = h("canvas", { class: "picture", "aria-hidden": "true" });
  readonly #tagSlots = h("div", { class: "slots" });
  readonly #alert = h("p", { class: "alert", role: "alert", hidden: true });
  readonly #status = h("p", { class: "status" });
  readonly #quality = new AdaptiveQuality();
  readonly #resizeObserver = new ResizeObserver(() => this.#invalidate());
  #tags: LaneTag[] = [];
  /** The last readout came in the middle of a step, when the bodies could not be measured. */
  #tagsAreStale = false;
  #measuredTags = { layoutKey: "", height: 0 };
  #walls: WallLines[] = [];
  #canvasBox = new DOMRect();
  #sceneryPixelRatio = 1;
  #fontSize = 14;
  #lastDrawn: { stateKey: number; gameTime: number; pixelRatio: number; quality?: Quality } = {
    stateKey: NaN,
    gameTime: 0,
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
      this.#invalidate();
    });
    player.on("readout", (rates) => this.#updateText(rates));
    player.on("frame", ({ seconds, workMs }) => {
      const drewLastFrame = this.#secondsUnchanged === 0;
      if (!player.paused && drewLastFrame) this.#quality.addFrame(1000 * seconds - workMs);
      this.#secondsUnchanged += seconds;
      this.#draw(false);
      if (this.#tagsAreStale && !player.isMidStep) this.#updateTags();
    });
  }

  /** Whether each lane's tag shows its judder, backend, state hash and time ledger. */
  get showsDetails(): boolean {
    return this.#showsDetails;
  }

  set showsDetails(showsDetails: boolean) {
    this.#showsDetails = showsDetails;
    this.#invalidate();
  }

  /** A copy of the current picture, with its scenery and the lanes' names. */
  takeScreenshot(): HTMLCanvasElement {
    this.#draw(true);
    const { width, height } = this.#sceneryCanvas;
    const screenshot = h("canvas", { width, height });
    const context = screenshot.getContext("2d") as CanvasRenderingContext2D;
    for (const canvas of this.canvases) context.drawImage(canvas, 0, 0, width, height);
    context.scale(this.#sceneryPixelRatio, this.#sceneryPixelRatio);
    context.font = `600 ${SCREENSHOT_FONT_SIZE}px Inter, system-ui, sans-serif`;
    const origin = this.#surface.canvas.getBoundingClientRect();
    for (const [index, { element, name }] of this.#tags.entries()) {
      const { x, y } = element.getBoundingClientRect();
      context.fillStyle = LANE_COLOURS[index];
      context.fillText(name, x - origin.x, y - origin.y + SCREENSHOT_FONT_SIZE);
    }
    return screenshot;
  }

  dispose(): void {
    this.#resizeObserver.disconnect();
    this.#surface.dispose();
  }

  #invalidate(): void {
    this.#needsLayout = true;
  }

  #layOut(): void {
    const { experiment, scene, lanes } = this.#player.run;
    const { bodies, params, view } = experiment;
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

    const sceneBounds = scene.appearance.closeUp?.(bodies, params) ?? scene.physics.bounds(bodies);
    const rects = tileArea(area, view.layout === "overlaid" ? 1 : lanes.length, sceneBounds);
    const tagHeight = this.#layOutTags(area, rects);
    // A single cell has no neighbour, so its bodies may also pass behind the headline and the panel.
    const wholeCanvas = { x: 0, y: 0, width: canvasBox.width, height: area.y + area.height };
    const cells = rects.map((rect) => {
      const topMargin = Math.min(tagHeight, rect.height * MAX_TAG_SHARE);
      const inner = {
        x: rect.x + SIDE_MARGIN,
        y: rect.y + topMargin,
        width: rect.width - 2 * SIDE_MARGIN,
        height: rect.height - topMargin - BOTTOM_MARGIN,
      };
      return {
        rect,
        clip: rects.length > 1 ? rect : wholeCanvas,
        camera: fitCamera(sceneBounds, inner, view),
      };
    });
    this.cells = lanes.map((_, index) => cells[index % cells.length]);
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

  /** Draws if anything has changed. For a screenshot it always draws, and at the quality of a still picture. */
  #draw(isScreenshot: boolean): void {
    const { experiment, scene, lanes } = this.#player.run;
    const { view } = experiment;
    const needsLayout =
      this.#needsLayout ||
      this.#lastDrawn.pixelRatio !== devicePixelRatio ||
      this.cells.length !== lanes.length;
    if (this.#player.isMidStep && !needsLayout && !isScreenshot) return;
    // This sum changes whenever a world, the interpolation or a wall stroke does.
    const stateKey = lanes.reduce(
      (sum, lane) => sum + lane.worlds.world.revision + lane.pacer.alpha,
      this.#player.nextInputTime,
    );
    const hasChanged = needsLayout || stateKey !== this.#lastDrawn.stateKey;
    if (hasChanged) this.#secondsUnchanged = 0;
    if (needsLayout) this.#layOut();
    const isStill = isScreenshot || (this.#player.paused && this.#secondsUnchanged > STILL_AFTER_SECONDS);
    const quality = isStill ? this.#quality.whileStill : this.#quality.whileMoving;
    if (!hasChanged && !isScreenshot && quality === this.#lastDrawn.quality) return;

    this.#surface.draw({
      stride: quality.stride,
      withoutGlow: quality.withoutGlow,
      layers: this.#buildLayers(),
      pixelRatio: this.#surface.fit(this.#canvasBox, quality.resolutionScale),
      trailRetention: this.#getTrailRetention(needsLayout),
      drawAsPoints: drawsAsPoints(view),
    });
    if (this.#updateWalls() || needsLayout || scene.appearance.markedBodies) this.#drawScenery();
    this.#lastDrawn = { stateKey, gameTime: lanes[0].time, pixelRatio: devicePixelRatio, quality };
    this.#needsLayout = false;
  }

  #buildLayers(): Layer[] {
    const { experiment, lanes } = this.#player.run;
    const { layout, colour, ghost } = experiment.view;
    const isOverlaid = layout === "overlaid";
    return lanes.map(({ worlds, pacer }, index): Layer => {
      const laneColour = lanes.length > 1 ? LANE_COLOURS[index] : "palette";
      return {
        world: worlds.world,
        reference: worlds.reference,
        camera: this.cells[index].camera,
        clip: this.cells[index].clip,
        alpha: pacer.alpha,
        colouring: colour === "lane" ? laneColour : colour,
        ghost: ghost && !(isOverlaid && index > 0) ? worlds.exact : undefined,
        brightness: isOverlaid ? 1 / Math.sqrt(lanes.length) : 1,
      };
    });
  }

  /** How much of the last picture is kept. Trails fade by game time, so they hold still in a pause. */
  #getTrailRetention(hasNewLayout: boolean): number | undefined {
    const { experiment, lanes } = this.#player.run;
    const halfLife = experiment.view.trails;
    if (halfLife === 0) return undefined;
    const elapsed = lanes[0].time - this.#lastDrawn.gameTime;
    return hasNewLayout || elapsed < 0 ? 0 : 0.5 ** (elapsed / halfLife);
  }

  /** Returns true if the walls have changed. A stroke shows as it is drawn, before the lanes have reached it. */
  #updateWalls(): boolean {
    const { run, nextInputTime } = this.#player;
    const previous = this.#walls;
    this.#walls = run.lanes.flatMap(({ worlds: { world } }) => {
      const walls = run.scene.appearance.walls?.(world, world.clock.inputTime, nextInputTime);
      return walls ? { ...walls, lines: walls.lines.slice() } : [];
    });
    return this.#walls.some((walls, lane) => !haveSameLines(walls, previous[lane]));
  }

  #drawScenery(): void {
    const { experiment, scene, lanes } = this.#player.run;
    const guides = scene.appearance.guides?.(experiment.bodies, experiment.params) ?? [];
    const isOverlaid = experiment.view.layout === "overlaid";
    const backdrops = lanes.map((lane, index) => {
      const sharesFirstCell = isOverlaid && index > 0;
      return {
        camera: this.cells[index].camera,
        clip: this.cells[index].rect,
        guides: sharesFirstCell ? [] : guides,
        walls: sharesFirstCell ? undefined : this.#walls[index],
        marks: lane.marks,
        markRow: isOverlaid ? index : 0,
        markColour: LANE_COLOURS[index] + MARK_ALPHA_HEX,
      };
    });
    const context = this.#sceneryCanvas.getContext("2d") as CanvasRenderingContext2D;
    drawScenery(context, this.#sceneryPixelRatio, this.#fontSize, backdrops);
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
