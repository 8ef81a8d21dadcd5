// npm run bench [-- --chart FILE.svg]: the project's speed and memory targets, measured in Node.

import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { thisMachine } from "../cli/io/machine.ts";
import { formatTable } from "../cli/io/terminal.ts";
import { describeEnvironment, METHOD, resultTable, runBench } from "../web/benchmark/index.ts";
import { captureRows } from "./captures.ts";
import { speedChart } from "./chart.ts";
import { memoryLimitRows } from "./memory-limit.ts";
import { againstC } from "./native.ts";
import { sandboxRows } from "./sandbox.ts";
import { scalingRows, stressRows } from "./scaling.ts";
import { CARE, CASES, speedRows } from "./speed-targets.ts";

const { chart } = parseArgs({ options: { chart: { type: "string" } } }).values;
console.error("This takes about four minutes, and wants the machine to itself.");
const stressed = await stressRows();
const report = await runBench(CASES, { ...thisMachine(), ...CARE });
console.log(`${describeEnvironment(report)}\n${METHOD}\n\n${formatTable(resultTable(report.results))}\n`);
if (chart) writeFileSync(chart, speedChart(report.results));
const rows = [
  ...speedRows(report.results),
  ...(await sandboxRows()),
  ...(await againstC(1_000_000)),
  ...(await memoryLimitRows(1_000_000)),
  ...(await memoryLimitRows(4_000_000)),
  ...(await scalingRows()),
  ...stressed,
  ...captureRows(),
];
console.log(formatTable([["Work", "Measured", "Target", ""], ...rows]));
