import type { View } from "../../lab/experiment/index.ts";
import type { PointerState } from "../../lab/playback/index.ts";
import { screenToWorld } from "../../render/index.ts";
import { isStroke, type Tool } from "../../sim/index.ts";
import { smooth } from "../../time/index.ts";
import type { Player } from "../player/index.ts";
import type { Cell } from "./composition.ts";
import { createToolMenu, PAN } from "./tool-menu.ts";
import type { Viewport } from "./viewport.ts";

/** A position on the canvas, in CSS pixels. */
interface Point {
  x: number;
  y: number;
}

/** A little under 1/30 s, so that at 60 Hz the pointer is recorded in every other frame. That keeps links short. */
const RECORDING_INTERVAL_SECONDS = 0.03;
/** The pointer's velocity is smoothed over about one recording interval, since a mouse reports unevenly. */
const VELOCITY_HALF_LIFE = 0.03;

/** A stroke gets a new point after this many CSS pixels. Less is the shaking of a hand. */
const MIN_STROKE_SEGMENT = 4;
/** A press that lasts this long is not half of a double click, so it draws a dot. */
const LONG_PRESS_MS = 400;

const MIN_ZOOM = 0.05;
const MAX_ZOOM = 200;
/** A wheel reports in pixels or in lines. Either way, one notch zooms by about 20%. */
const ZOOM_PER_WHEEL_PIXEL = 0.002;
const ZOOM_PER_WHEEL_LINE = 0.05;

const RELEASED: PointerState = { tool: "none", x: 0, y: 0, vx: 0, vy: 0 };

const getDistance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
const getMidpoint = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** Mouse and touch input on the picture. One pointer uses the chosen tool; the wheel, a pinch or another button moves the camera. */
export class Pointer {
  readonly toolMenu: HTMLSelectElement;
  /** While this is set, a click or a tap picks a place in a lane, in world units, and no tool is used. */
  onPick: ((lane: number, x: number, y: number) => void) | undefined;
  readonly #player: Player;
  readonly #viewport: Viewport;
  /** The pointers that are down, by id. */
  readonly #pressed = new Map<number, Point>();
  #pressedAtMs = 0;
  #isPanning = false;
  /** Where the press began, for as long as it may still be a click. */
  #clickPoint: Point | undefined;
  /** A drag stays in the cell where it began. */
  #cellIndex = 0;
  /** Where the mouse is, if the user has moved it there. */
  #hoverPoint: Point | undefined;
  #lastMovePoint: Point | undefined;
  #lastRecorded: PointerState | undefined;
  #secondsSinceRecorded = 0;
  /** The latest point of the stroke that is being drawn. */
  #strokeEnd: Point | undefined;
  /** A stroke begins here once the pointer moves or is held. It waits, so that a double click leaves no dot. */
  #pendingStrokeStart: Point | undefined;

  /** With `zoomNeedsCtrl`, the wheel alone scrolls the page, as it should over an embed. */
  constructor(player: Player, viewport: Viewport, zoomNeedsCtrl: boolean) {
    this.#player = player;
    this.#viewport = viewport;
    this.toolMenu = createToolMenu(player);
    player.on("restart", () => {
      this.#lastRecorded = undefined;
      this.#hoverPoint = undefined;
      this.#strokeEnd = undefined;
    });
    player.on("frame", ({ seconds }) => {
      this.#drawDotIfHeld();
      this.#recordPointer(seconds);
    });

    const { area } = viewport;
    area.addEventListener("pointerdown", (event) => this.#onPress(event));
    area.addEventListener("pointermove", (event) => this.#onMove(event));
    for (const type of ["pointerup", "pointercancel", "pointerleave"] as const)
      area.addEventListener(type, (event) => this.#onRelease(event));
    area.addEventListener("contextmenu", (event) => event.preventDefault());
    area.addEventListener("dblclick", () => this.#updateView({ zoom: 1, panX: 0, panY: 0 }));
    const onWheel = (event: WheelEvent): void => {
      if (!zoomNeedsCtrl || event.ctrlKey) this.#zoomByWheel(event);
    };
    area.addEventListener("wheel", onWheel, { passive: false });
  }

  get #cell(): Cell | undefined {
    return this.#viewport.cells[this.#cellIndex] ?? this.#viewport.cells[0];
  }

  #getPoint({ clientX, clientY }: MouseEvent): Point {
    const { x, y } = this.#viewport.canvases[0].getBoundingClientRect();
    return { x: clientX - x, y: clientY - y };
  }

  #selectCellAt({ x, y }: Point): void {
    this.#cellIndex = this.#viewport.cells.findIndex(
      ({ rect }) => x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height,
    );
  }

  #onPress(event: PointerEvent): void {
    // A tag's text can be selected.
    if ((event.target as Element).closest(".lane-tag")) return;
    const point = this.#getPoint(event);
    if (this.#pressed.size === 0) this.#selectCellAt(point);
    this.#pressed.set(event.pointerId, point);
    this.#isPanning =
      this.#pressed.size > 1 ||
      event.button > 0 ||
      event.shiftKey ||
      this.toolMenu.value === PAN ||
      !!this.onPick;
    this.#clickPoint = this.#pressed.size === 1 && event.button === 0 ? point : undefined;
    // Capturing a pointer that a script made up would throw.
    if (event.isTrusted) this.#viewport.area.setPointerCapture(event.pointerId);
    this.#pressedAtMs = performance.now();
    if (this.#isPanning) this.#endStroke();
    else this.#pendingStrokeStart = point;
  }

  #onRelease({ pointerId, type }: PointerEvent): void {
    const [click, cell] = [this.#clickPoint, this.#cell];
    if (type === "pointerup" && click && cell)
      this.onPick?.(Math.max(this.#cellIndex, 0), ...screenToWorld(cell.camera, click.x, click.y));
    this.#clickPoint = undefined;
    this.#pressed.delete(pointerId);
    this.#endStroke();
    this.#hoverPoint = undefined;
    this.#lastMovePoint = undefined;
  }

  #onMove(event: PointerEvent): void {
    const point = this.#getPoint(event);
    const previous = this.#pressed.get(event.pointerId);
    if (!previous) {
      this.#onHover(point, event.pointerType === "mouse");
      return;
    }
    if (this.onPick && this.#clickPoint && getDistance(point, this.#clickPoint) < MIN_STROKE_SEGMENT) return;
    this.#clickPoint = undefined;
    this.#pressed.set(event.pointerId, point);
    if (!this.#isPanning) {
      this.#extendStroke(point);
      return;
    }
    const otherFinger = [...this.#pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (!otherFinger) {
      this.#moveCamera(previous, point, 1);
      return;
    }
    const getSpan = (finger: Point): number => Math.max(getDistance(finger, otherFinger), 1);
    const pinch = getSpan(point) / getSpan(previous);
    this.#moveCamera(getMidpoint(previous, otherFinger), getMidpoint(point, otherFinger), pinch);
  }

  #onHover(point: Point, isMouse: boolean): void {
    // A browser also reports a move when the page shifts under a mouse that is still.
    const hasMoved = !this.#lastMovePoint || getDistance(point, this.#lastMovePoint) > 0;
    this.#lastMovePoint = point;
    if (hasMoved) this.#hoverPoint = isMouse ? point : undefined;
    if (this.#pressed.size === 0) this.#selectCellAt(point);
  }

  #zoomByWheel(event: WheelEvent): void {
    event.preventDefault();
    const point = this.#getPoint(event);
    this.#selectCellAt(point);
    const rate = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? ZOOM_PER_WHEEL_PIXEL : ZOOM_PER_WHEEL_LINE;
    this.#moveCamera(point, point, Math.exp(-event.deltaY * rate));
  }

  /** Zooms by a factor, and pans so that what was at `from` ends up at `to`. */
  #moveCamera(from: Point, to: Point, zoomFactor: number): void {
    const cell = this.#cell;
    if (!cell) return;
    const { view } = this.#player.requested;
    const { centreX, centreY, unzoomedScale } = cell.camera;
    const zoom = Math.min(Math.max(view.zoom * zoomFactor, MIN_ZOOM), MAX_ZOOM);
    this.#updateView({
      zoom,
      panX: view.panX + ((from.x - centreX) / view.zoom - (to.x - centreX) / zoom) / unzoomedScale,
      panY: view.panY - ((from.y - centreY) / view.zoom - (to.y - centreY) / zoom) / unzoomedScale,
    });
  }

  #updateView(changes: Partial<View>): void {
    void this.#player.update({ view: { ...this.#player.requested.view, ...changes } });
  }

  /** A stroke is a shape, so it is recorded by distance and not by time. Walls can also be drawn in a pause. */
  #extendStroke(point: Point): void {
    const player = this.#player;
    const cell = this.#cell;
    const tool = this.toolMenu.value as Tool;
    const canDrawNow = !player.isSeeking && (!player.paused || player.run.scene.appearance.walls);
    if (!isStroke(tool) || !cell || !canDrawNow) return;
    const from = this.#strokeEnd ?? this.#pendingStrokeStart;
    if (from && getDistance(point, from) < MIN_STROKE_SEGMENT) return;
    const newPoints = from && !this.#strokeEnd ? [from, point] : [point];
    for (const newPoint of newPoints) {
      const [x, y] = screenToWorld(cell.camera, newPoint.x, newPoint.y);
      player.recordPointer({ tool, x, y, vx: 0, vy: 0 });
    }
    this.#strokeEnd = point;
  }

  #endStroke(): void {
    if (this.#strokeEnd) this.#player.recordPointer(RELEASED);
    this.#strokeEnd = undefined;
    this.#pendingStrokeStart = undefined;
  }

  #drawDotIfHeld(): void {
    const start = this.#pendingStrokeStart;
    if (!start || this.#strokeEnd || performance.now() - this.#pressedAtMs <= LONG_PRESS_MS) return;
    this.#pendingStrokeStart = undefined;
    this.#extendStroke(start);
  }

  /** Records the pointer at a steady rate, whatever the rates of the mouse and the screen. */
  #recordPointer(frameSeconds: number): void {
    const player = this.#player;
    const isDragging = this.#pressed.size > 0 && !this.#isPanning && !isStroke(this.toolMenu.value);
    // Only a drag interrupts a replay. After the replay, the mouse has to move again before it counts.
    const yieldsToReplay = player.isReplaying && !isDragging;
    if (yieldsToReplay) this.#hoverPoint = undefined;
    this.#secondsSinceRecorded += frameSeconds;
    if (player.paused || frameSeconds === 0 || yieldsToReplay) return;

    const { pointer: pointerUse } = player.run.scene.physics;
    const usesHover = pointerUse && !this.onPick && this.toolMenu.value !== PAN && this.#pressed.size === 0;
    const point = isDragging ? [...this.#pressed.values()][0] : usesHover && this.#hoverPoint;
    const cell = this.#cell;
    const last = this.#lastRecorded;
    if (!point || !cell) {
      // A scene that reads the pointer's position keeps the last one.
      if (last)
        player.recordPointer(pointerUse === "read" ? { ...RELEASED, x: last.x, y: last.y } : RELEASED);
      this.#lastRecorded = undefined;
      return;
    }
    const elapsed = this.#secondsSinceRecorded;
    if (last && elapsed < RECORDING_INTERVAL_SECONDS) return;
    const [x, y] = screenToWorld(cell.camera, point.x, point.y);
    const vx = last ? smooth(last.vx, (x - last.x) / elapsed, VELOCITY_HALF_LIFE, elapsed) : 0;
    const vy = last ? smooth(last.vy, (y - last.y) / elapsed, VELOCITY_HALF_LIFE, elapsed) : 0;
    const tool = isDragging || pointerUse === "follow" ? (this.toolMenu.value as Tool) : "none";
    this.#lastRecorded = { tool, x, y, vx, vy };
    this.#secondsSinceRecorded = 0;
    player.recordPointer(this.#lastRecorded);
  }
}
