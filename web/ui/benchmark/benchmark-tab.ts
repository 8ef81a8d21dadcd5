import {
  type BenchmarkCase,
  type BenchmarkReport,
  describeCase,
  describeHeadline,
  planCases,
  runBenchmark,
  UserCodeError,
} from "../../benchmark/index.ts";
import { getSceneSource, loadScene, SCENE_NAMES, type SceneName, type Thread } from "../../sim/index.ts";
import { browserThread } from "../../sim/runtime/threads/browser-thread.ts";
import { formatInteger, formatList, getMessage, joinSentences } from "../../util/text/index.ts";
import { createButton, download, h, setText } from "../dom/index.ts";
import type { Page, Tab } from "../page/index.ts";
import type { Player } from "../player/index.ts";
import { getBrowserInfo } from "./browser-info.ts";
import { formatResultsCsv, formatResultsJson } from "./export.ts";
import { describeLimits, renderLimitTable } from "./limit-results.ts";
import { type BodyLimit, findBodyLimits, LIMIT_FRAME_RATES } from "./limit-search.ts";
import { isWasmOptimised, UNOPTIMISED_WARNING } from "./optimiser-check.ts";
import { OwnCode } from "./own-code.ts";
import { SpeedResults } from "./speed-results.ts";
import "../styles/tabs.css";

const INTRODUCTION =
  "The benchmark runs the same scene in several versions of JavaScript and WebAssembly, checks that they " +
  "compute the same result, and times them. It then compares simd (WebAssembly that updates four bodies at a " +
  "time) with js-tuned (the fastest JavaScript that we could write), or with any JavaScript that beats it.";
const LIMIT_RATES_TEXT = formatList(LIMIT_FRAME_RATES.map((fps) => `${fps} fps`));
/** One scene is quick to time, so it gets more and longer rounds than the harness's default. */
const SINGLE_SCENE_TIMING = { rounds: 11, roundMs: 15 };

function startContenderWorker(): Thread {
  return browserThread(
    new Worker(new URL("../../benchmark/contender-worker.ts", import.meta.url), { type: "module" }),
  );
}

/** The Benchmark tab. It runs one task at a time: the benchmark, or the search for this machine's limit. */
export class BenchmarkTab implements Tab {
  readonly element: HTMLElement;
  readonly #sceneSelect = h(
    "select",
    { "aria-label": "Scene to time", title: "The scene to time. Timing every scene takes about a minute." },
    ...[...SCENE_NAMES, "every scene"].map((name) => h("option", {}, name)),
  );
  readonly #startButtons = [
    createButton("Run the benchmark", () => this.#runTask((signal) => this.#runBenchmark(signal)), {
      class: "primary",
      title: "Time the scene in JavaScript and in WebAssembly, with several numbers of bodies.",
    }),
    createButton("Find my limit", () => this.#runTask((signal) => this.#findLimits(signal)), {
      title: `Find how many bodies of the chosen scene this machine can step and draw at ${LIMIT_RATES_TEXT}.`,
    }),
  ];
  readonly #raceButton = createButton(
    "Time mine too",
    () => this.#runTask((signal) => this.#runBenchmark(signal, this.#ownCode.read())),
    {
      class: "primary",
      title: "Check your code against the scene's kernel, and then time it beside the others.",
    },
  );
  readonly #ownCode = new OwnCode(this.#raceButton);
  readonly #cancelButton = createButton("Cancel", () => this.#cancellation?.abort(), {
    hidden: true,
    title: "Stop timing. The results that are already shown are kept.",
  });
  readonly #saveJsonButton = createButton("Save JSON", () => this.#saveJson(), {
    disabled: true,
    title: "Save the benchmark's results, with the time of every round, and any limits that were found.",
  });
  readonly #saveCsvButton = createButton("Save CSV", () => this.#saveCsv(), {
    disabled: true,
    title:
      "Save the benchmark's results for a spreadsheet, with one row for each time in the table and each limit.",
  });
  readonly #progress = h("progress", {
    hidden: true,
    "aria-label": "Progress",
    title: "How much of the timing is done.",
  });
  readonly #status = h("p", { class: "finding", role: "status" });
  readonly #limitPicture = h("div", { class: "limit-picture" });
  readonly #limitTable = h("div");
  readonly #speedResults = new SpeedResults();
  readonly #limitsByScene = new Map<SceneName, BodyLimit[]>();
  readonly #player: Player;
  #cancellation: AbortController | undefined;

  constructor({ player }: Page) {
    this.#player = player;
    this.element = h(
      "section",
      { class: "view" },
      h("h2", {}, "How much faster is WebAssembly on this machine?"),
      h("p", { class: "secondary" }, INTRODUCTION),
      h(
        "div",
        { class: "row" },
        this.#sceneSelect,
        ...this.#startButtons,
        this.#cancelButton,
        this.#saveJsonButton,
        this.#saveCsvButton,
      ),
      this.#ownCode.element,
      this.#progress,
      this.#status,
      this.#limitPicture,
      this.#limitTable,
      this.#speedResults.chartGrid,
      this.#speedResults.tableSection,
    );
  }

  async enter(): Promise<void> {
    const hasUserSource = this.#player.setup.source !== undefined;
    const customOption = this.#sceneSelect.options[SCENE_NAMES.indexOf("custom")];
    customOption.label = hasUserSource ? "custom (your source)" : "custom (the flow field example)";
    // The figures are most likely wanted for the scene that the user has just been looking at.
    this.#sceneSelect.value = this.#player.setup.scene;
    await loadScene({ scene: "custom" });
    this.#ownCode.showScene(getSceneSource({ scene: "custom", source: this.#getSource("custom") }) as string);
  }

  leave(): void {
    this.#cancellation?.abort();
  }

  /** It is `undefined` when "every scene" is selected. */
  get #selectedScene(): SceneName | undefined {
    return SCENE_NAMES.find((name) => name === this.#sceneSelect.value);
  }

  /** The custom scene is timed with the source that the playground is running, if there is one. */
  #getSource(scene: SceneName | undefined): string | undefined {
    return scene === "custom" ? this.#player.setup.source : undefined;
  }

  #listLimits(): BodyLimit[] {
    return [...this.#limitsByScene.values()].flat();
  }

  #saveJson(): void {
    download("benchmark.json", formatResultsJson(this.#speedResults.report, this.#listLimits()));
  }

  #saveCsv(): void {
    download("benchmark.csv", formatResultsCsv(this.#speedResults.report, this.#listLimits()));
  }

  #setBusy(isBusy: boolean): void {
    for (const control of [this.#sceneSelect, ...this.#startButtons, this.#raceButton])
      control.disabled = isBusy;
    this.#cancelButton.hidden = !isBusy;
    this.#progress.hidden = !isBusy;
  }

  async #runTask(task: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#cancellation = new AbortController();
    const { signal } = this.#cancellation;
    // A disabled or hidden button loses the keyboard's focus, so the focus moves to Cancel and back again.
    const focusedButton = [...this.#startButtons, this.#raceButton].find((startButton) =>
      startButton.matches(":focus-visible"),
    );
    this.#setBusy(true);
    this.#status.classList.remove("error");
    if (focusedButton) this.#cancelButton.focus();
    try {
      if (!(await isWasmOptimised())) throw new Error(UNOPTIMISED_WARNING);
      await task(signal);
    } catch (error) {
      const subject = error instanceof UserCodeError ? "Your JavaScript was not timed. " : "";
      this.#status.classList.toggle("error", !signal.aborted);
      setText(this.#status, signal.aborted ? "Cancelled." : subject + getMessage(error));
    }
    this.#status.scrollIntoView({ block: "nearest" });
    const cancelHadFocus = this.#cancelButton.matches(":focus");
    this.#setBusy(false);
    if (cancelHadFocus) focusedButton?.focus();
  }

  async #runBenchmark(signal: AbortSignal, against?: string): Promise<void> {
    if (against !== undefined) this.#sceneSelect.value = "custom";
    const scene = this.#selectedScene;
    const cases = await planCases({ scenes: scene && [scene], source: this.#getSource(scene), against });
    const report = await runBenchmark(cases, {
      startWorker: startContenderWorker,
      machine: getBrowserInfo(),
      ...(scene && SINGLE_SCENE_TIMING),
      signal,
      onProgress: (fractionDone, nextCase, partialReport) => {
        this.#progress.value = fractionDone;
        if (nextCase) setText(this.#status, `Timing ${describeCase(nextCase)}…`);
        this.#showReport(partialReport, cases);
      },
    });
    setText(
      this.#status,
      joinSentences([report.cancelled && "Cancelled.", describeHeadline(report.results)]),
    );
  }

  #showReport(report: BenchmarkReport, cases: readonly BenchmarkCase[]): void {
    // The previous run's results stay on show until this run has some of its own.
    if (report.results.length === 0) return;
    this.#speedResults.show(report, cases);
    this.#saveJsonButton.disabled = false;
    this.#saveCsvButton.disabled = false;
  }

  async #findLimits(signal: AbortSignal): Promise<void> {
    const scenes = this.#selectedScene ? [this.#selectedScene] : SCENE_NAMES;
    for (const [index, scene] of scenes.entries()) {
      this.#progress.value = index / scenes.length;
      await loadScene({ scene });
      const limits = await findBodyLimits({
        container: this.#limitPicture,
        sceneChoice: { scene, source: this.#getSource(scene) },
        signal,
        onTry: (bodies) => setText(this.#status, `Trying ${scene} with ${formatInteger(bodies)} bodies…`),
      });
      this.#limitsByScene.set(scene, limits);
      this.#saveJsonButton.disabled = false;
      this.#saveCsvButton.disabled = false;
      setText(
        this.#status,
        scenes.length > 1 ? "The table has this machine's limits in every scene." : describeLimits(limits),
      );
      this.#limitTable.replaceChildren(...renderLimitTable(this.#listLimits()));
    }
  }
}
