import {
  type BenchReport,
  byCase,
  CONTENDERS,
  describeCase,
  describeEnvironment,
  type Environment,
  METHOD,
  planCases,
  type Result,
  resultTable,
  runBench,
  verdictOn,
} from "../../benchmark/index.ts";
import { type Chart, LANE_COLOURS, toCsv } from "../../lab/report/index.ts";
import { getScene, loadScene, SCENE_NAMES, type SceneName } from "../../sim/index.ts";
import { browserThread } from "../../sim/runtime/threads/browser-thread.ts";
import { formatInteger, formatNumber, getMessage } from "../../util/text/index.ts";
import { exportablePlot, type Plot } from "../charts/index.ts";
import { button, download, h, setText, table } from "../dom/index.ts";
import type { Page, Tab } from "../page/index.ts";
import type { Player } from "../player/index.ts";
import { type FrameCost, findLimits, totalMs } from "./limit-search.ts";
import "../styles/tabs.css";

const RATES = [60, 144];

function thisBrowser(): Omit<Environment, "version"> {
  const agent = navigator.userAgent;
  const engine =
    (/(Firefox|Edg)\/\d+/.exec(agent) ?? /Chrome\/\d+/.exec(agent) ?? /Version\/\d+/.exec(agent))?.[0] ??
    agent;
  // A browser does not tell the processor's model.
  return {
    engine: engine.replace("Version", "Safari").replace("/", " "),
    cpu: navigator.platform,
    cores: navigator.hardwareConcurrency,
  };
}

function chartOf(scene: SceneName, all: readonly Result[]): Chart {
  const own = all.filter((result) => result.scene === scene && !result.frame);
  // The scene's usual integrator is timed first.
  const results = own.filter(({ integrator }) => integrator === own[0].integrator);
  const x = [...new Set(results.map(({ bodies }) => bodies))];
  const series = CONTENDERS.map((label, index) => ({
    label,
    colour: LANE_COLOURS[[5, 4, 0, 2, 1, 3][index]],
    dashed: label.startsWith("js"),
    values: x.map(
      (count) =>
        results.find(({ contender, bodies }) => contender === label && bodies === count)?.nsPerBodyStep ??
        null,
    ),
  })).filter(({ values }) => values.some((value) => value !== null));
  return {
    title: `${scene}: ns per body per step (lower is faster)`,
    xLabel: "bodies",
    x,
    series,
    logarithmic: true,
  };
}

function csvOf({ results, environment }: BenchReport): string {
  const keys = ["scene", "integrator", "bodies", "contender", "threads", "nsPerBodyStep", "spread"] as const;
  return toCsv(
    [...keys, ...Object.keys(environment), "work"],
    results.map((result) => [
      ...keys.map((key) => result[key] ?? ""),
      ...Object.values(environment),
      result.frame ? "frame" : "step",
    ]),
  );
}

export class BenchmarkTab implements Tab {
  readonly element: HTMLElement;
  readonly #scene = h(
    "select",
    { "aria-label": "Scene to time" },
    ...[...SCENE_NAMES, "every scene"].map((name) => h("option", {}, name)),
  );
  readonly #starters = [
    button("Run the benchmark", () => this.#start((signal) => this.#bench(signal)), { class: "primary" }),
    button("Find my limit", () => this.#start((signal) => this.#limit(signal))),
  ];
  readonly #cancel = button("Cancel", () => this.leave(), { hidden: true });
  readonly #exports = [
    button("Save JSON", () => download("benchmark.json", this.#json()), {
      disabled: true,
    }),
    button("Save CSV", () => this.#report && download("benchmark.csv", csvOf(this.#report)), {
      disabled: true,
    }),
  ];
  readonly #progress = h("progress", { hidden: true, "aria-label": "Progress" });
  readonly #finding = h("p", { class: "finding", role: "status" });
  readonly #picture = h("div", { class: "limit-picture" });
  readonly #limits = h("div");
  readonly #charts = h("div", { class: "chart-grid" });
  readonly #rows = h("div");
  readonly #plots = new Map<SceneName, Plot>();
  /** The latest limits of each scene. */
  readonly #found = new Map<SceneName, (FrameCost & { scene: SceneName; fps: number; fits: boolean })[]>();
  readonly #player: Player;
  #report: BenchReport | undefined;
  #running: AbortController | undefined;

  constructor({ player }: Page) {
    this.#player = player;
    this.element = h(
      "section",
      { class: "view" },
      h("h2", {}, "What does WebAssembly buy on this machine?"),
      h(
        "p",
        { class: "cause" },
        "The same scene runs as everyday JavaScript (js-objects), the fastest JavaScript we could write (js-tuned), our kernels translated (js), and WASM with and without SIMD and threads. They must agree before they are timed, and every ratio is against the fastest JavaScript.",
      ),
      h("div", { class: "row" }, this.#scene, ...this.#starters, this.#cancel, ...this.#exports),
      this.#progress,
      this.#finding,
      this.#picture,
      this.#limits,
      this.#charts,
      this.#rows,
    );
  }

  enter(): void {
    const own = this.#player.requested.source !== undefined;
    const option = this.#scene.options[SCENE_NAMES.indexOf("custom")];
    option.label = own ? "custom (your source)" : "custom (the flow field)";
    if (own) option.selected = true;
  }

  leave(): void {
    this.#running?.abort();
  }

  #json(): string {
    const none = { environment: thisBrowser(), results: [], notes: [], cancelled: false };
    return JSON.stringify({ ...(this.#report ?? none), limits: [...this.#found.values()].flat() }, null, 2);
  }

  async #start(task: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const starter = this.#starters.find((each) => each.matches(":focus-visible"));
    const setBusy = (busy: boolean): void => {
      const next = busy ? starter && this.#cancel : this.#cancel.matches(":focus") && starter;
      for (const control of [this.#scene, ...this.#starters]) control.disabled = busy;
      this.#cancel.hidden = this.#progress.hidden = !busy;
      if (next) next.focus();
    };
    this.#running = new AbortController();
    const { signal } = this.#running;
    setBusy(true);
    try {
      await task(signal);
    } catch (error) {
      setText(this.#finding, signal.aborted ? "Cancelled." : getMessage(error));
    }
    setBusy(false);
  }

  get #chosen(): SceneName | undefined {
    return SCENE_NAMES.find((name) => name === this.#scene.value);
  }

  /** The source in the playground, where that is what a scene would run. */
  #sourceFor(scene: SceneName | undefined): string | undefined {
    return scene === "custom" ? this.#player.requested.source : undefined;
  }

  async #bench(signal: AbortSignal): Promise<void> {
    const scene = this.#chosen;
    const source = this.#sourceFor(scene);
    const report = await runBench(await planCases({ scenes: scene && [scene], source }), {
      spawn: () =>
        browserThread(
          new Worker(new URL("../../benchmark/contender.ts", import.meta.url), { type: "module" }),
        ),
      machine: thisBrowser(),
      ...(scene && { rounds: 11, roundMs: 15 }),
      signal,
      onProgress: (done, next, sofar) => {
        this.#progress.value = done;
        if (next) setText(this.#finding, `Timing ${describeCase(next)}…`);
        this.#show(sofar);
      },
    });
    const cases = byCase(report.results);
    const usual =
      cases.find(([first]) => first.bodies === getScene(first).physics.bodies.default) ?? cases.at(-1);
    const headline = usual && `On ${describeCase(usual[0])}, simd: ${verdictOn(usual)}.`;
    setText(this.#finding, [report.cancelled && "Cancelled.", headline].filter(Boolean).join(" "));
  }

  #show(report: BenchReport): void {
    const { results, notes } = report;
    // The last run's results stay until this one has some of its own.
    if (results.length === 0) return;
    if (report !== this.#report) {
      for (const plot of this.#plots.values()) plot.dispose();
      this.#plots.clear();
    }
    this.#report = report;
    for (const control of this.#exports) control.disabled = false;
    for (const scene of new Set(results.map((result) => result.scene))) {
      const plot = this.#plots.get(scene) ?? exportablePlot();
      if (!this.#plots.has(scene)) this.#charts.append(plot.element);
      this.#plots.set(scene, plot);
      plot.show(chartOf(scene, results));
    }
    const method = h(
      "p",
      { class: "cause" },
      [METHOD, `${describeEnvironment(report)}.`, ...notes].join(" "),
    );
    this.#rows.replaceChildren(table(resultTable(results), "Results"), method);
  }

  async #limit(signal: AbortSignal): Promise<void> {
    const scene = this.#chosen ?? SCENE_NAMES[0];
    this.#progress.removeAttribute("value");
    await loadScene({ scene });
    const limits = await findLimits(
      this.#picture,
      { scene, source: this.#sourceFor(scene) },
      RATES,
      signal,
      (bodies) => setText(this.#finding, `Trying ${formatInteger(bodies)} bodies…`),
    );
    const found = limits.map((cost, index) => ({
      scene,
      fps: RATES[index],
      fits: totalMs(cost) <= 1000 / RATES[index],
      ...cost,
    }));
    this.#found.set(scene, found);
    this.#exports[0].disabled = false;
    const held = found.map(({ bodies, fits }) => {
      const most = bodies === getScene({ scene }).physics.bodies.max ? " (the scene's most)" : "";
      return fits ? `${formatInteger(bodies)} bodies${most}` : `not even ${bodies} bodies`;
    });
    setText(
      this.#finding,
      `In ${scene}, this machine holds ${held.map((count, index) => `${count} at ${RATES[index]} fps`).join(", and ")}${limits[0].plain ? ", with the glow left out" : ""}.`,
    );
    const rows = [...this.#found.values()]
      .flat()
      .map((cost) => [
        cost.scene,
        `${cost.fps} fps`,
        cost.fits ? formatInteger(cost.bodies) : `under ${cost.bodies}`,
        ...[cost.stepMs, cost.uploadMs, cost.drawMs, totalMs(cost), 1000 / cost.fps].map(
          (ms) => `${formatNumber(ms)} ms`,
        ),
      ]);
    this.#limits.replaceChildren(
      table(
        [["Scene", "Frame rate", "Bodies", "Step", "Upload", "Draw", "Frame", "Budget"], ...rows],
        "A frame at the limit",
      ),
      h(
        "p",
        { class: "cause" },
        "One step a frame on one thread, with every body drawn. The parts are timed one after another, so a real frame, which overlaps them, holds a little more.",
      ),
    );
  }
}
