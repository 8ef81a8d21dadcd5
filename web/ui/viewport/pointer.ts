import type { View } from "../../lab/experiment/index.ts";
import { toWorld } from "../../render/index.ts";
import { FORCE_TOOLS, isStroke, type Physics, type Tool } from "../../sim/index.ts";
import { smooth } from "../../time/index.ts";
import { capitalise } from "../../util/text/index.ts";
import { h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import type { Cell, Viewport } from "./viewport.ts";

interface Spot {
  x: number;
  y: number;
}

/** A little under a 30th of a second, so that it is every other frame at 60 Hz. */
const RECORDING_SECONDS = 0.03;

/** In CSS pixels: the shortest line of a stroke. */
const STROKE_STEP = 4;
/** A press this long is no click, and draws a dot. */
const HOLD_MS = 400;

/** The values and labels of the tools that a scene offers. */
function toolsOf({ pointer, tools = FORCE_TOOLS }: Physics): string[][] {
  const own = pointer && { follow: ["Lead"], read: ["Press"], ignore: [] }[pointer];
  const label = (tool: Tool): string => (tool === "wall" ? "Draw wall" : capitalise(tool));
  return [
    ...(own?.map((name) => [FORCE_TOOLS[0], name]) ?? tools.map((tool) => [tool, label(tool)])),
    ["pan", "Pan"],
  ];
}

/** Mouse and touch on the picture: one pointer plays with the bodies; the wheel, a pinch or a second button moves the view. */
export class Pointer {
  readonly chooser: HTMLSelectElement;
  readonly #player: Player;
  readonly #viewport: Viewport;
  readonly #held = new Map<number, Spot>();
  #panning = false;
  #hovering: Spot | undefined;
  #lastSeen: Spot | undefined;
  #sinceRecorded = 0;
  /** A drag stays with the lane that it began in. */
  #cell = 0;
  #last: (Spot & { vx: number; vy: number }) | undefined;
  /** Where the stroke being drawn has got to. */
  #pen: Spot | undefined;
  /** Where it will begin, once the pointer moves or is held: a double click resets the view, and must leave no dot. */
  #poised: Spot | undefined;
  #pressedAt = 0;

  /** With `wheelNeedsKey`, a plain wheel scrolls the page, as it should round an embed. */
  constructor(player: Player, viewport: Viewport, wheelNeedsKey: boolean) {
    this.#player = player;
    this.#viewport = viewport;
    this.chooser = h("select", { "aria-label": "Pointer tool", title: "What dragging does" });
    let offered = "";
    const offer = (): void => {
      const tools = toolsOf(player.run.scene.physics);
      if (offered === tools.join()) return;
      offered = tools.join();
      this.chooser.replaceChildren(...tools.map(([value, label]) => h("option", { value }, label)));
    };
    offer();
    player.on("change", offer);
    player.on("restart", () => {
      this.#last = this.#hovering = this.#pen = undefined;
    });
    player.on("frame", ({ seconds }) => this.#record(seconds));

    const { area } = viewport;
    area.addEventListener("pointerdown", (event) => this.#press(event));
    area.addEventListener("pointermove", (event) => this.#move(event));
    for (const type of ["pointerup", "pointercancel", "pointerleave"] as const) {
      area.addEventListener(type, ({ pointerId }) => {
        this.#held.delete(pointerId);
        this.#liftPen();
        this.#hovering = this.#lastSeen = undefined;
      });
    }
    area.addEventListener("contextmenu", (event) => event.preventDefault());
    area.addEventListener("dblclick", () => this.#look({ zoom: 1, panX: 0, panY: 0 }));
    area.addEventListener(
      "wheel",
      (event) => {
        if (wheelNeedsKey && !event.ctrlKey) return;
        event.preventDefault();
        const spot = this.#spotOf(event);
        this.#cell = this.#cellAt(spot);
        this.#shift(spot, spot, Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)));
      },
      { passive: false },
    );
  }

  get #current(): Cell | undefined {
    return this.#viewport.cells[this.#cell] ?? this.#viewport.cells[0];
  }

  #spotOf({ clientX, clientY }: MouseEvent): Spot {
    const { x, y } = this.#viewport.canvases[0].getBoundingClientRect();
    return { x: clientX - x, y: clientY - y };
  }

  #cellAt({ x, y }: Spot): number {
    return this.#viewport.cells.findIndex(
      ({ rect }) => x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height,
    );
  }

  #press(event: PointerEvent): void {
    if ((event.target as Element).closest(".lane-tag")) return;
    const spot = this.#spotOf(event);
    if (this.#held.size === 0) this.#cell = this.#cellAt(spot);
    this.#held.set(event.pointerId, spot);
    this.#panning = this.#held.size > 1 || event.button > 0 || event.shiftKey || this.chooser.value === "pan";
    if (event.isTrusted) this.#viewport.area.setPointerCapture(event.pointerId);
    this.#pressedAt = performance.now();
    if (this.#panning) this.#liftPen();
    else this.#poised = spot;
  }

  #move(event: PointerEvent): void {
    const spot = this.#spotOf(event);
    const before = this.#held.get(event.pointerId);
    if (!before) {
      // A browser reports a move when the page shifts under a still mouse, too.
      const moved = spot.x !== this.#lastSeen?.x || spot.y !== this.#lastSeen.y;
      this.#lastSeen = spot;
      if (moved) this.#hovering = event.pointerType === "mouse" ? spot : undefined;
      if (this.#held.size === 0) this.#cell = this.#cellAt(spot);
      return;
    }
    this.#held.set(event.pointerId, spot);
    if (!this.#panning) {
      this.#stroke(spot);
      return;
    }
    const other = [...this.#held].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) {
      this.#shift(before, spot, 1);
      return;
    }
    const middle = (a: Spot): Spot => ({ x: (a.x + other.x) / 2, y: (a.y + other.y) / 2 });
    const gap = (a: Spot): number => Math.max(Math.hypot(a.x - other.x, a.y - other.y), 1);
    this.#shift(middle(before), middle(spot), gap(spot) / gap(before));
  }

  /** Zooms by a factor, and pans so that what was at `from` is at `to`. */
  #shift(from: Spot, to: Spot, factor: number): void {
    const cell = this.#current;
    if (!cell) return;
    const { view } = this.#player.requested;
    const { centreX, centreY, fit } = cell.camera;
    const zoom = Math.min(Math.max(view.zoom * factor, 0.05), 200);
    this.#look({
      zoom,
      panX: view.panX + ((from.x - centreX) / view.zoom - (to.x - centreX) / zoom) / fit,
      panY: view.panY - ((from.y - centreY) / view.zoom - (to.y - centreY) / zoom) / fit,
    });
  }

  #look(changes: Partial<View>): void {
    void this.#player.update({ view: { ...this.#player.requested.view, ...changes } });
  }

  /** A stroke is a shape, so it is recorded by distance, not by time. Walls can be drawn in a pause. */
  #stroke(spot: Spot): void {
    const [player, pen, cell, tool] = [this.#player, this.#pen, this.#current, this.chooser.value as Tool];
    if (!isStroke(tool) || !cell || player.seeking || (player.paused && !player.run.scene.appearance.walls))
      return;
    const from = pen ?? this.#poised;
    if (from && Math.hypot(spot.x - from.x, spot.y - from.y) < STROKE_STEP) return;
    for (const { x, y } of !pen && from ? [from, spot] : [spot])
      player.point(tool, ...toWorld(cell.camera, x, y), 0, 0);
    this.#pen = spot;
  }

  #liftPen(): void {
    if (this.#pen) this.#player.point("none", 0, 0, 0, 0);
    this.#pen = this.#poised = undefined;
  }

  /** Records the pointer at a steady pace, whatever the mouse's report rate or the screen's. */
  #record(seconds: number): void {
    const player = this.#player;
    const poised = this.#poised;
    if (poised && !this.#pen && performance.now() - this.#pressedAt > HOLD_MS) {
      this.#poised = undefined;
      this.#stroke(poised);
    }
    const dragging = this.#held.size > 0 && !this.#panning && !isStroke(this.chooser.value);
    // Only a drag takes over from a recording. A mouse must move again before it leads.
    if (player.replaying && !dragging) this.#hovering = undefined;
    this.#sinceRecorded += seconds;
    if (player.paused || seconds === 0 || (player.replaying && !dragging)) return;

    const { pointer } = player.run.scene.physics;
    const leads = pointer && this.chooser.value !== "pan" && this.#held.size === 0;
    const spot = dragging ? [...this.#held.values()][0] : leads && this.#hovering;
    const cell = this.#current;
    const last = this.#last;
    if (!spot || !cell) {
      const rest = pointer === "read" && last ? last : { x: 0, y: 0 };
      if (last) player.point("none", rest.x, rest.y, 0, 0);
      this.#last = undefined;
      return;
    }
    const elapsed = this.#sinceRecorded;
    if (last && elapsed < RECORDING_SECONDS) return;
    const [x, y] = toWorld(cell.camera, spot.x, spot.y);
    const vx = last ? smooth(last.vx, (x - last.x) / elapsed, 0.03, elapsed) : 0;
    const vy = last ? smooth(last.vy, (y - last.y) / elapsed, 0.03, elapsed) : 0;
    this.#last = { x, y, vx, vy };
    this.#sinceRecorded = 0;
    player.point(dragging || pointer === "follow" ? (this.chooser.value as Tool) : "none", x, y, vx, vy);
  }
}
