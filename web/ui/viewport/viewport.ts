import { LANE_COLOURS } from "../../lab/report/index.ts";
import {
  type Camera,
  drawScenery,
  ERROR_COLOUR_MAX,
  fitCamera,
  type Layer,
  type Rect,
  tileArea,
} from "../../render/index.ts";
import { NO_ROOM_FOR_WALLS, type WallLines } from "../../sim/index.ts";
import { formatDuration, formatPercent } from "../../util/text/index.ts";
import { h, setText } from "../dom/index.ts";
import type { Player, Rates } from "../player/index.ts";
import { LaneTag } from "./lane-tag.ts";
import { type Quality, QualityFinder } from "./quality.ts";
import { Surface } from "./surface.ts";

export interface Cell {
  /** Where the scene is fitted, and how far its bodies may stray. */
  readonly rect: Rect;
  readonly clip: Rect;
  readonly camera: Camera;
}

/** A picture that has stood still for this many seconds is drawn again, finely. */
const STILL_AFTER = 0.25;

/** The picture. Its canvases fill their parent, and the lanes are laid out within `area`. */
export class Viewport {
  readonly area = h("div", { class: "area" });
  readonly canvases: readonly HTMLCanvasElement[];
  /** One for each lane. Overlaid lanes have the same one. */
  cells: Cell[] = [];
  #stale = true;
  readonly #player: Player;
  readonly #surface = new Surface(() => this.#invalidate());
  readonly #scenery = h("canvas", { class: "picture", "aria-hidden": "true" });
  readonly #slots = h("div", { class: "slots" });
  readonly #trouble = h("p", { class: "trouble", role: "alert", hidden: true });
  readonly #status = h("p", { class: "status" });
  readonly #finder = new QualityFinder();
  readonly #watcher = new ResizeObserver(() => this.#invalidate());
  #tags: LaneTag[] = [];
  #walls: WallLines[] = [];
  #pixelRatio = 1;
  #fontSize = 14;
  #tagRoom = { layout: "", height: 0 };
  #drawn: { state: number; time: number; pixelRatio: number; quality?: Quality } = {
    state: NaN,
    time: 0,
    pixelRatio: 0,
  };
  #stillFor = 0;
  #box = new DOMRect();

  constructor(player: Player) {
    this.#player = player;
    this.canvases = [this.#surface.canvas, this.#scenery];
    this.area.append(this.#slots, this.#trouble, this.#status);
    this.#watcher.observe(this.area);
    player.on("change", ({ opened }) => {
      if (opened) setText(this.#status, "");
      this.#invalidate();
    });
    player.on("readout", (rates) => this.#readOut(rates));
    player.on("frame", ({ seconds, workMs }) => {
      if (!player.paused && this.#stillFor === 0) this.#finder.observe(1000 * seconds - workMs);
      this.#stillFor += seconds;
      this.#draw(false);
    });
  }

  /** The picture as it stands, with its scenery and the lanes' names. */
  photograph(): HTMLCanvasElement {
    this.#draw(true);
    const { width, height } = this.#scenery;
    const photo = h("canvas", { width, height });
    const context = photo.getContext("2d") as CanvasRenderingContext2D;
    for (const canvas of this.canvases) context.drawImage(canvas, 0, 0, width, height);
    context.scale(this.#pixelRatio, this.#pixelRatio);
    context.font = "600 15px Inter, system-ui, sans-serif";
    const origin = this.#surface.canvas.getBoundingClientRect();
    for (const [index, { element }] of this.#tags.entries()) {
      const { x, y } = element.getBoundingClientRect();
      context.fillStyle = LANE_COLOURS[index];
      context.fillText(element.querySelector("strong")?.textContent ?? "", x - origin.x, y - origin.y + 15);
    }
    return photo;
  }

  dispose(): void {
    this.#watcher.disconnect();
    this.#surface.dispose();
  }

  #invalidate(): void {
    this.#stale = true;
  }

  #layOut(): void {
    const { experiment, scene, lanes } = this.#player.run;
    const whole = this.#surface.canvas.getBoundingClientRect();
    const { x, y, width, height } = this.area.getBoundingClientRect();
    const area = { x: x - whole.x, y: y - whole.y, width, height };
    this.#box = whole;
    Object.assign(this.#scenery, this.#surface.measurePixels(whole));
    this.#pixelRatio = this.#scenery.width / Math.max(whole.width, 1);
    this.#finder.expect({
      bodies: experiment.bodies,
      thins: !scene.appearance.packed,
      glows: experiment.view.trails > 0,
      pixelRatio: devicePixelRatio,
      rest: `${experiment.scene} ${lanes.length} ${whole.width} ${whole.height}`,
    });

    const box =
      scene.appearance.closeUp?.(experiment.bodies, experiment.params) ??
      scene.physics.bounds(experiment.bodies);
    const rects = tileArea(area, experiment.view.layout === "overlaid" ? 1 : lanes.length, box);
    this.#tags = lanes.map((_, index) => this.#tags[index] ?? new LaneTag(index));
    const slots = rects.map((rect, index) => {
      const tags = rects.length > 1 ? [this.#tags[index]] : this.#tags;
      const slot = h(
        "div",
        { class: rects.length > 1 ? "slot framed" : "slot" },
        ...tags.map((tag) => tag.element),
      );
      slot.style.cssText = `left:${rect.x - area.x}px;top:${rect.y - area.y}px;width:${rect.width}px;height:${rect.height}px`;
      return slot;
    });
    this.#slots.replaceChildren(...slots);
    this.#updateTags();
    this.#fontSize = Number.parseFloat(getComputedStyle(this.area).fontSize);

    // The scene is fitted below its tags. They are measured once for a layout, or a longer ledger would move it.
    const layout = JSON.stringify([rects, this.#tags.length, this.#fontSize]);
    if (this.#tagRoom.layout !== layout) {
      const bottoms = this.#tags.map(({ element }) => element.offsetTop + element.offsetHeight);
      this.#tagRoom = { layout, height: Math.max(...bottoms) };
    }
    const cells = rects.map((rect) => {
      const room = Math.min(this.#tagRoom.height, rect.height / 3);
      const inner = {
        x: rect.x + 8,
        y: rect.y + room,
        width: rect.width - 16,
        height: rect.height - room - 4,
      };
      const clip = rects.length > 1 ? rect : { x: 0, y: 0, width: whole.width, height: area.y + area.height };
      return { rect, clip, camera: fitCamera(box, inner, experiment.view) };
    });
    this.cells = lanes.map((_, index) => cells[index % cells.length]);
  }

  #draw(forced: boolean): void {
    const { experiment, scene, lanes } = this.#player.run;
    const { view } = experiment;
    const stale =
      this.#stale || this.#drawn.pixelRatio !== devicePixelRatio || this.cells.length !== lanes.length;
    const state = lanes.reduce(
      (sum, lane) => sum + lane.worlds.world.revision + lane.pacer.alpha,
      this.#player.strokesUntil,
    );
    const changed = stale || state !== this.#drawn.state;
    if (changed) this.#stillFor = 0;
    if (stale) this.#layOut();
    const still = forced || (this.#player.paused && this.#stillFor > STILL_AFTER);
    const quality = still ? this.#finder.still : this.#finder.moving;
    if (!changed && !forced && quality === this.#drawn.quality) return;

    const overlaid = view.layout === "overlaid";
    const layers = lanes.map(
      ({ worlds, pacer }, index): Layer => ({
        world: worlds.world,
        reference: worlds.reference,
        ...this.cells[index],
        alpha: pacer.alpha,
        colouring: view.colour !== "lane" ? view.colour : lanes.length > 1 ? LANE_COLOURS[index] : "palette",
        ghost: view.ghost && !(overlaid && index > 0) ? worlds.exact : undefined,
        brightness: overlaid ? 1 / Math.sqrt(lanes.length) : 1,
      }),
    );
    // Trails fade by game time, so they are as long at any frame rate and hold still in a pause.
    const elapsed = lanes[0].time - this.#drawn.time;
    const trailKept =
      view.trails === 0 ? undefined : stale || elapsed < 0 ? 0 : 0.5 ** (elapsed / view.trails);
    const points = view.points || view.colour !== "lane";
    const pixelRatio = this.#surface.fit(this.#box, quality.sharpness);
    this.#surface.draw({ ...quality, layers, pixelRatio, trailRetention: trailKept, points });
    if (this.#findWalls() || stale || scene.appearance.markedBodies) this.#drawScenery();
    this.#drawn = { state, time: lanes[0].time, pixelRatio: devicePixelRatio, quality };
    this.#stale = false;
  }

  /** True if they have changed. A stroke shows as it is drawn, before the lanes have reached it. */
  #findWalls(): boolean {
    const { run, strokesUntil: drawnUntil } = this.#player;
    const before = this.#walls;
    this.#walls = run.lanes.flatMap(({ worlds: { world } }) => {
      const walls = run.scene.appearance.walls?.(world, world.clock.inputTime, drawnUntil);
      return walls ? { ...walls, lines: walls.lines.slice() } : [];
    });
    return this.#walls.some(
      ({ lines }, lane) =>
        lines.length !== before[lane]?.lines.length ||
        lines.some((value, at) => value !== before[lane].lines[at]),
    );
  }

  #drawScenery(): void {
    const { experiment, scene, lanes } = this.#player.run;
    const guides = scene.appearance.guides?.(experiment.bodies, experiment.params) ?? [];
    const overlaid = experiment.view.layout === "overlaid";
    const backdrops = lanes.map((lane, index) => ({
      camera: this.cells[index].camera,
      clip: this.cells[index].rect,
      guides: overlaid && index > 0 ? [] : guides,
      walls: overlaid && index > 0 ? undefined : this.#walls[index],
      marks: lane.marks,
      markRow: overlaid ? index : 0,
      markColour: `${LANE_COLOURS[index]}b0`,
    }));
    drawScenery(
      this.#scenery.getContext("2d") as CanvasRenderingContext2D,
      this.#pixelRatio,
      this.#fontSize,
      backdrops,
    );
  }

  #updateTags(): void {
    const { experiment, lanes } = this.#player.run;
    for (const lane of lanes) this.#tags[lane.index]?.update(lane, experiment.displays[lane.index]);
  }

  #readOut({ speedRatio: pace }: Rates): void {
    const { experiment, scene, lanes } = this.#player.run;
    const stride = this.#drawn.quality?.stride ?? 1;
    const { colour, ghost } = experiment.view;
    const { referenceSince } = lanes[0].worlds;
    const reference = `${scene.physics.exact ? "the exact solution" : "a run in finer steps"}${referenceSince > 0 ? ` from ${formatDuration(referenceSince)} on` : ""}`;
    const notes = [
      this.#player.seeking ? "Replaying to that moment…" : this.#player.paused && "Paused.",
      this.#player.experiment.timeScale === 0 && "The time scale is 0, so nothing moves.",
      pace < 0.85 &&
        `Running slower than real time (${formatPercent(Number(Math.max(pace, 0.01).toFixed(2)))}).`,
      stride > 1 && `Drawing 1 body in ${stride}.`,
      this.#walls[0]?.full && NO_ROOM_FOR_WALLS,
      ghost && scene.physics.exact && "White marks the exact solution.",
      colour === "speed" &&
        (lanes.every(({ worlds }) => worlds.world.hasPrevious)
          ? "Blue is still, yellow is fast."
          : "Speeds show after the next step."),
      colour === "error" &&
        `Colour is distance from ${reference}: blue for none, yellow for ${formatPercent(ERROR_COLOUR_MAX)}.`,
      ...lanes[0].worlds.world.executor.notices,
    ];
    setText(this.#status, notes.filter(Boolean).join(" "));
    const { problem: trouble } = this.#surface;
    setText(this.#trouble, trouble ?? "");
    this.#trouble.hidden = !trouble;
    this.#updateTags();
  }
}
