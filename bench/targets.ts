// Measures the project's speed and memory targets in Node.
// Usage: npm run bench [-- --chart FILE.svg]
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { getNodeHarnessOptions } from "../cli/io/machine.ts";
import { formatTable } from "../cli/io/terminal.ts";
import {
  buildResultTable,
  describeEnvironment,
  RESULT_TABLE_CAPTION,
  runBenchmark,
} from "../web/benchmark/index.ts";
import { measureCaptureReading } from "./captures.ts";
import { renderSpeedChart } from "./chart.ts";
import { formatFigures } from "./figures.ts";
import { measureFirstSecond } from "./first-second.ts";
import { measureGarbage } from "./garbage.ts";
import { measureCustomSceneOverhead, measureReadOverhead } from "./library-overhead.ts";
import { compareWithMemoryBandwidth } from "./memory-bandwidth.ts";
import { compareWithC } from "./native.ts";
import { measureScaling } from "./scaling.ts";
import { listSpeedFigures, TARGET_CASES, TARGET_HARNESS_OPTIONS } from "./speed-targets.ts";
import { measureStress } from "./stress.ts";

const { chart: chartPath } = parseArgs({ options: { chart: { type: "string" } } }).values;
console.error("This takes about four minutes. Other programs running meanwhile will distort the figures.");

// This reads the process's peak memory, so it has to run before anything else allocates.
const stressFigures = await measureStress();

const report = await runBenchmark(TARGET_CASES, { ...getNodeHarnessOptions(), ...TARGET_HARNESS_OPTIONS });
console.log(`${describeEnvironment(report)}\n${RESULT_TABLE_CAPTION}\n`);
console.log(`${formatTable(buildResultTable(report.results))}\n`);
if (chartPath) writeFileSync(chartPath, renderSpeedChart(report.results));

console.log(
  formatFigures([
    ...listSpeedFigures(report.results),
    ...(await measureCustomSceneOverhead()),
    ...(await measureReadOverhead()),
    ...(await compareWithC(1_000_000)),
    ...(await compareWithMemoryBandwidth(1_000_000)),
    ...(await compareWithMemoryBandwidth(4_000_000)),
    ...(await measureScaling()),
    ...(await measureFirstSecond()),
    await measureGarbage("swarm"),
    await measureGarbage("fountain"),
    ...stressFigures,
    ...measureCaptureReading(),
  ]),
);
