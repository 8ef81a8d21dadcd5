// What a picture of a run shows, whether it is on the screen, in a saved picture or in a clip.
import type { Experiment } from "../../lab/experiment/index.ts";
import { LANE_COLOURS } from "../../lab/report/index.ts";
import type { RunView } from "../../lab/run/index.ts";
import {
  type Camera,
  fitCamera,
  type LaneScenery,
  type Layer,
  type Rect,
  tileArea,
} from "../../render/index.ts";
import type { Box, WallLines } from "../../sim/index.ts";

/** The part of the picture that shows one lane, in CSS pixels. */
export interface Cell {
  /** The scene is fitted into this. */
  readonly rect: Rect;
  /** Bodies that leave the scene are drawn as far as this. */
  readonly clip: Rect;
  readonly camera: Camera;
}

/** The margins between a cell's edge and its scene, in CSS pixels. */
const SIDE_MARGIN = 8;
export const BOTTOM_MARGIN = 4;
/** In a small cell, the tags may overlap the scene rather than take more of the height than this. */
const MAX_TAG_SHARE = 1 / 3;
/** An alpha of about 70%, to append to a hex colour. */
const MARK_ALPHA_HEX = "b0";
/** Drawing this many bodies with no GPU holds up the page for about 50 ms. */
export const MAX_DRAWN_IN_SOFTWARE = 64_000;

export function drawsAsPoints({ points, colour }: Experiment["view"]): boolean {
  return points || colour !== "lane";
}

function getSceneBounds({ scene, experiment: { bodies, params } }: RunView): Box {
  return scene.appearance.closeUp?.(bodies, params) ?? scene.physics.bounds(bodies);
}

/** One rectangle for each lane, or a single one if they are overlaid. */
export function divideArea(run: RunView, area: Rect): Rect[] {
  return tileArea(
    area,
    run.experiment.view.layout === "overlaid" ? 1 : run.lanes.length,
    getSceneBounds(run),
  );
}

/** Returns a cell for each lane. A single cell has no neighbour, so its bodies are drawn as far as `whole`. */
export function fitCells(run: RunView, rects: readonly Rect[], tagHeight: number, whole: Rect): Cell[] {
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
      clip: rects.length > 1 ? rect : whole,
      camera: fitCamera(getSceneBounds(run), inner, run.experiment.view),
    };
  });
  return run.lanes.map((_, index) => cells[index % cells.length]);
}

/** Bodies that paint themselves keep their colours, unless the lanes are overlaid and have to be told apart. */
export function keepsOwnColours({ experiment, lanes }: RunView): boolean {
  return lanes.length === 1 || (experiment.view.layout !== "overlaid" && !!lanes[0].worlds.world.arrays.rgb);
}

export function buildLayers(run: RunView, cells: readonly Cell[]): Layer[] {
  const { experiment, lanes } = run;
  const { layout, colour, ghost } = experiment.view;
  const isOverlaid = layout === "overlaid";
  return lanes.map(({ worlds, pacer }, index): Layer => {
    const laneColour = keepsOwnColours(run) ? "palette" : LANE_COLOURS[index];
    return {
      world: worlds.world,
      reference: worlds.reference,
      camera: cells[index].camera,
      clip: cells[index].clip,
      alpha: pacer.alpha,
      colouring: colour === "lane" ? laneColour : colour,
      ghost: ghost && !(isOverlaid && index > 0) ? worlds.exact : undefined,
      brightness: isOverlaid ? 1 / Math.sqrt(lanes.length) : 1,
    };
  });
}

/** Each lane's walls, with the strokes up to an input time, even if the lane has not reached them. */
export function listWalls({ lanes, scene }: RunView, inputTime: number): WallLines[] {
  return lanes.flatMap(({ worlds: { world } }) => {
    const walls = scene.appearance.walls?.(world, world.clock.inputTime, inputTime);
    return walls ? { ...walls, lines: walls.lines.slice() } : [];
  });
}

export function buildScenery(
  { experiment, scene, lanes }: RunView,
  cells: readonly Cell[],
  walls: readonly WallLines[],
): LaneScenery[] {
  const guides = scene.appearance.guides?.(experiment.bodies, experiment.params) ?? [];
  const isOverlaid = experiment.view.layout === "overlaid";
  return lanes.map((lane, index) => {
    const sharesFirstCell = isOverlaid && index > 0;
    return {
      camera: cells[index].camera,
      clip: cells[index].rect,
      guides: sharesFirstCell ? [] : guides,
      walls: sharesFirstCell ? undefined : walls[index],
      marks: lane.marks,
      markRow: isOverlaid ? index : 0,
      markColour: LANE_COLOURS[index] + MARK_ALPHA_HEX,
    };
  });
}

/** Says how much of the trails each picture keeps. They fade by game time, so they hold still in a pause. */
export class TrailFader {
  #last: { run: RunView; key: string; time: number } | undefined;

  advance(run: RunView): number | undefined {
    const { layout, colour, points, trails: halfLife } = run.experiment.view;
    const last = this.#last;
    const { time } = run.lanes[0];
    const key = `${layout} ${colour} ${points} ${run.lanes.length}`;
    this.#last = halfLife > 0 ? { run, key, time } : undefined;
    if (halfLife === 0) return undefined;
    return last?.run === run && last.key === key && time >= last.time
      ? 0.5 ** ((time - last.time) / halfLife)
      : 0;
  }
}
