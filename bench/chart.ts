import { byCase, fastestJs, type Result } from "../web/benchmark/index.ts";
import { LANE_COLOURS } from "../web/lab/report/index.ts";
import { formatInteger } from "../web/util/text/index.ts";

/** The docs' chart: each contender's speed as a multiple of the fastest JavaScript's. */
export function speedChart(results: readonly Result[]): string {
  const cases = byCase(results)
    .filter((each) => each.some(({ contender }) => contender === "js-tuned"))
    .filter(
      ([{ scene, frame }], index, all) =>
        !frame && all.findIndex(([first]) => first.scene === scene) === index,
    );
  const speed = (result: Result, each: Result[]): number =>
    fastestJs(each).nsPerBodyStep / result.nsPerBodyStep;
  const scale = 420 / Math.max(...cases.flatMap((each) => each.map((result) => speed(result, each))));
  const parts: string[] = [];
  let y = 30;
  for (const each of cases) {
    parts.push(
      `<text x="16" y="${y + 12}" font-weight="600">${each[0].scene}, ${formatInteger(each[0].bodies)}</text>`,
    );
    for (const result of each) {
      const width = speed(result, each) * scale;
      parts.push(
        `<text x="250" y="${y + 12}" text-anchor="end">${result.contender}</text>`,
        `<rect x="258" y="${y + 2}" width="${width.toFixed(1)}" height="12" fill="${LANE_COLOURS[result.contender.startsWith("js") ? 0 : 1]}"/>`,
        `<text x="${(264 + width).toFixed(1)}" y="${y + 12}">${speed(result, each).toFixed(1)}×</text>`,
      );
      y += 16;
    }
    y += 12;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 ${y}" width="740" font-family="sans-serif" font-size="12" fill="#e8ecf6">
<title>Speed against the fastest JavaScript</title>
<rect width="740" height="${y}" rx="10" fill="#10141f"/>
<text x="16" y="20" fill="#9aa5c0">Speed against the fastest JavaScript (longer is faster)</text>
${parts.join("\n")}
</svg>
`;
}
