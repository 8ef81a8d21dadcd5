// Shows the results of "Run the benchmark": a sentence, a chart for each scene, and a table.
import {
  type BenchmarkCase,
  type BenchmarkReport,
  buildCauseRows,
  buildResultTable,
  CAUSE_COLUMNS,
  CAUSE_TABLE_CAPTION,
  CONTENDERS,
  type Contender,
  type ContenderResult,
  describeEnvironment,
  explainResultColumns,
  explainResultTerms,
  isJavaScript,
  RESULT_TABLE_CAPTION,
} from "../../benchmark/index.ts";
import { getRivalCode } from "../../benchmark/rival-code.ts";
import { type Chart, LANE_COLOURS } from "../../lab/report/index.ts";
import type { SceneName } from "../../sim/index.ts";
import { joinSentences } from "../../util/text/index.ts";
import { createExportablePlot, type Plot } from "../charts/index.ts";
import { h, setText } from "../dom/index.ts";
import { createExplainedTable, createGlossary } from "./glossary.ts";

const [ORANGE, BLUE, PINK, GREEN, YELLOW, RED, VIOLET, GREY] = LANE_COLOURS;
const CONTENDER_COLOURS: Readonly<Record<Contender, string>> = {
  "js-objects": RED,
  "js-arrays": VIOLET,
  yours: GREY,
  js: YELLOW,
  "js-tuned": ORANGE,
  wasm: PINK,
  simd: BLUE,
  "simd-threads": GREEN,
};

/** Plots each contender's step time against the number of bodies, for the scene's default integrator. */
function buildSceneChart(scene: SceneName, allResults: readonly ContenderResult[]): Chart {
  const stepResults = allResults.filter((result) => result.scene === scene && !result.frame);
  // The default integrator is always timed first.
  const results = stepResults.filter(({ integrator }) => integrator === stepResults[0].integrator);
  const bodyCounts = [...new Set(results.map(({ bodies }) => bodies))];
  const series = CONTENDERS.flatMap((contender) => {
    const ownResults = results.filter((result) => result.contender === contender);
    if (ownResults.length === 0) return [];
    return {
      label: contender,
      colour: CONTENDER_COLOURS[contender],
      dashed: isJavaScript(contender),
      values: bodyCounts.map(
        (count) => ownResults.find(({ bodies }) => bodies === count)?.nsPerBodyStep ?? null,
      ),
    };
  });
  return {
    title: `${scene}: nanoseconds per body per step (lower is faster)`,
    xLabel: "bodies",
    x: bodyCounts,
    series,
    logarithmic: true,
  };
}

function renderResultTable(report: BenchmarkReport): HTMLElement[] {
  const { results, notes } = report;
  const columns = explainResultColumns(results);
  const [, ...rows] = buildResultTable(results);
  return [
    h("p", { class: "secondary" }, RESULT_TABLE_CAPTION),
    createExplainedTable(columns, rows, "Results"),
    createGlossary([...columns.slice(2), ...explainResultTerms(results)]),
    h("p", { class: "causes-caption" }, CAUSE_TABLE_CAPTION),
    createExplainedTable(CAUSE_COLUMNS, buildCauseRows(results), "Where the speed comes from"),
    createGlossary(CAUSE_COLUMNS.slice(2)),
    h("p", { class: "secondary" }, joinSentences([describeEnvironment(report), ...notes])),
  ];
}

/** The code of js-tuned for each scene's first case. It is written out when the user opens it. */
function renderRivalCode(cases: readonly BenchmarkCase[], { results }: BenchmarkReport): HTMLElement[] {
  const scenes = new Set(results.flatMap(({ scene, contender }) => (contender === "js-tuned" ? scene : [])));
  return [...scenes].map((scene) => {
    const code = h("pre");
    const showCode = (): void =>
      setText(code, getRivalCode(cases.find((each) => each.scene === scene) as BenchmarkCase) ?? "");
    return h("details", { ontoggle: showCode }, h("summary", {}, `The code of js-tuned for ${scene}`), code);
  });
}

export class SpeedResults {
  readonly chartGrid = h("div", { class: "chart-grid" });
  readonly tableSection = h("div");
  /** The report on show. */
  report: BenchmarkReport | undefined;
  readonly #plots = new Map<SceneName, Plot>();

  /** Call this again with the same report whenever it gains results. */
  show(report: BenchmarkReport, cases: readonly BenchmarkCase[]): void {
    if (report !== this.report) {
      for (const plot of this.#plots.values()) plot.dispose();
      this.#plots.clear();
    }
    this.report = report;
    for (const scene of new Set(report.results.map((result) => result.scene))) {
      const plot = this.#plots.get(scene) ?? this.#addPlot(scene);
      plot.show(buildSceneChart(scene, report.results));
    }
    this.tableSection.replaceChildren(...renderResultTable(report), ...renderRivalCode(cases, report));
  }

  #addPlot(scene: SceneName): Plot {
    const plot = createExportablePlot();
    this.#plots.set(scene, plot);
    this.chartGrid.append(plot.element);
    return plot;
  }
}
