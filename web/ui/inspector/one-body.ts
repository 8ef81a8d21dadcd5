// Follows one body: it is drawn over the picture, and plotted against time and in phase space.
import { chooseSampleRanges } from "../../lab/comparison/index.ts";
import type { LaneView } from "../../lab/run/index.ts";
import type { Range } from "../../sim/index.ts";
import { createButton, download, h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";
import { drawBodyOverlay } from "./body-overlay.ts";
import { PathPlot } from "./path-plot.ts";
import { getUnit, listPaths } from "./paths.ts";
import type { InspectedPicture, InspectorView } from "./view.ts";

export class OneBody implements InspectorView {
  readonly element: HTMLElement;
  readonly controls: HTMLElement[];
  readonly #player: Player;
  readonly #picture: InspectedPicture;
  readonly #index = h("input", {
    type: "number",
    min: 0,
    value: 0,
    "aria-label": "Body",
    title: "The index of the body to follow. You can also click or touch a body, or press [ and ].",
  });
  readonly #field = h("select", { "aria-label": "Field", title: "The field to plot against time." });
  readonly #timePlot = new PathPlot();
  readonly #phasePlot = new PathPlot();
  #body = 0;
  #lane = 0;
  #drawnKey = "";

  constructor(player: Player, picture: InspectedPicture) {
    this.#player = player;
    this.#picture = picture;
    this.controls = [h("label", {}, "Body ", this.#index)];
    this.#timePlot.heading.append(
      this.#field,
      createButton("CSV", () => void this.#saveCsv(), {
        title: "Save the chosen lane's steps as a CSV file.",
      }),
    );
    this.element = h("div", { class: "inspector-columns" }, this.#timePlot.element, this.#phasePlot.element);
    this.#index.addEventListener("change", () => {
      const typed = Math.round(this.#index.valueAsNumber || 0);
      this.#follow(typed, typed === this.#body - 1 ? -1 : 1);
    });
  }

  enter(): void {
    const { viewport, pointer } = this.#picture;
    viewport.setOverlay((context, cells) => drawBodyOverlay(context, this.#player.run, cells, this.#lane));
    pointer.onPick = (lane, x, y) => this.#pick(lane, x, y);
    this.#follow(this.#body, 1);
  }

  leave(): void {
    const { viewport, pointer } = this.#picture;
    viewport.setOverlay(undefined);
    pointer.onPick = undefined;
    this.#player.follow(undefined);
  }

  /** Goes to the next (1) or the previous (-1) body. */
  turn(direction: 1 | -1): void {
    this.#follow(this.#body + direction, direction);
  }

  update(lane: LaneView): void {
    const { run } = this.#player;
    // Another scene, or another number of bodies, is another run.
    if (run.followedBody === undefined) this.#follow(this.#body, 1);
    const names = ["x", "y", "vx", "vy", ...(run.scene.physics.ownFields ?? []).map(({ name }) => name)];
    if (names.join() !== Array.from(this.#field.options, ({ value }) => value).join()) {
      const chosen = names.includes(this.#field.value)
        ? this.#field.value
        : (run.scene.explanation.plottedAxis?.(run.experiment.params) ?? "y");
      this.#field.replaceChildren(...names.map((name) => h("option", { selected: name === chosen }, name)));
    }
    const field = this.#field.value;
    const key = [
      field,
      this.#body,
      lane.index,
      this.element.clientWidth,
      this.element.clientHeight,
      ...run.lanes.map(({ worlds }) => worlds.world.revision),
    ].join();
    if (key === this.#drawnKey) return;
    if (lane.index !== this.#lane) this.#picture.viewport.invalidate();
    this.#drawnKey = key;
    this.#lane = lane.index;

    const paths = [listPaths(lane)[0], ...run.lanes.map((each) => listPaths(each)[1])];
    const withUnit = (name: string): string =>
      getUnit(run, name) ? `${name} (${getUnit(run, name)})` : name;
    const axis = /^v?x$/.test(field) ? "x" : "y";
    this.#timePlot.show(run, `${withUnit(field)} against game time (s)`, paths, ({ time, fields }) => [
      time,
      fields[field],
    ]);
    this.#phasePlot.show(run, `${withUnit(`v${axis}`)} against ${withUnit(axis)}`, paths, ({ fields }) => [
      fields[axis],
      fields[`v${axis}`],
    ]);
  }

  /** The exact solution is kept for only a sample of a large world, so only those bodies can be followed. */
  #listRanges(): readonly Range[] {
    const { scene, experiment } = this.#player.run;
    return scene.physics.exact ? chooseSampleRanges(experiment.bodies) : [[0, experiment.bodies]];
  }

  /** If `wanted` cannot be followed, it takes the next body that can in the given direction. */
  #follow(wanted: number, direction: 1 | -1): void {
    const ranges = this.#listRanges();
    const range =
      direction > 0
        ? (ranges.find(([, to]) => wanted < to) ?? ranges.at(-1))
        : (ranges.findLast(([from]) => wanted >= from) ?? ranges[0]);
    const [from, to] = range as Range;
    this.#body = Math.min(Math.max(wanted, from), to - 1);
    this.#index.valueAsNumber = this.#body;
    this.#player.follow(this.#body);
    this.#picture.viewport.invalidate();
  }

  #pick(cellLane: number, x: number, y: number): void {
    const { lanes, experiment } = this.#player.run;
    let nearest = { body: this.#body, distanceSquared: Infinity };
    for (const { worlds } of experiment.view.layout === "overlaid" ? lanes : [lanes[cellLane]]) {
      const { x: xs, y: ys } = worlds.world.arrays;
      for (const [from, to] of this.#listRanges())
        for (let body = from; body < to; body++) {
          const distanceSquared = (xs[body] - x) ** 2 + (ys[body] - y) ** 2;
          if (distanceSquared < nearest.distanceSquared) nearest = { body, distanceSquared };
        }
    }
    this.#follow(nearest.body, 1);
  }

  async #saveCsv(): Promise<void> {
    const [, { points, colour }] = listPaths(this.#player.run.lanes[this.#lane]);
    const series = Array.from(this.#field.options, ({ value }) => ({
      label: value,
      colour,
      values: points.map(({ fields }) => fields[value]),
    }));
    const { chartToCsv } = await import("../../lab/report/csv.ts");
    download(
      `body-${this.#body}.csv`,
      chartToCsv({ title: "", xLabel: "game time (s)", x: points.map(({ time }) => time), series }),
    );
  }
}
