// Draws docs/speed.svg, a bar chart of each contender's speed as a multiple of the fastest JavaScript's.
import {
  type ContenderResult,
  computeSpeedup,
  findFastestJavaScript,
  groupByCase,
  isJavaScript,
} from "../web/benchmark/index.ts";
import { LANE_COLOURS } from "../web/lab/report/index.ts";
import { formatInteger } from "../web/util/text/index.ts";

const [JAVASCRIPT_COLOUR, WASM_COLOUR] = LANE_COLOURS;

// The layout, in pixels.
const WIDTH = 740;
const MARGIN = 16;
const TITLE_HEIGHT = 30;
const ROW_HEIGHT = 16;
const GROUP_GAP = 12;
const FONT_SIZE = 12;
const BAR_LEFT = 258;
const MAX_BAR_WIDTH = 420;

interface Bar {
  result: ContenderResult;
  relativeSpeed: number;
}

/** Returns a group of bars for each scene that has tuned JavaScript, from the first of its step cases. */
function listBarGroups(results: readonly ContenderResult[]): Bar[][] {
  const groups = new Map<string, Bar[]>();
  for (const caseResults of groupByCase(results)) {
    const { scene, frame } = caseResults[0];
    const hasTunedBaseline = caseResults.some(({ contender }) => contender === "js-tuned");
    if (frame || !hasTunedBaseline || groups.has(scene)) continue;
    const baseline = findFastestJavaScript(caseResults);
    groups.set(
      scene,
      caseResults.map((result) => ({ result, relativeSpeed: computeSpeedup(result, baseline).ratio })),
    );
  }
  return [...groups.values()];
}

function renderBar({ result: { contender }, relativeSpeed }: Bar, top: number, scale: number): string[] {
  const width = relativeSpeed * scale;
  const colour = isJavaScript(contender) ? JAVASCRIPT_COLOUR : WASM_COLOUR;
  const textY = top + FONT_SIZE;
  return [
    `<text x="${BAR_LEFT - 8}" y="${textY}" text-anchor="end">${contender}</text>`,
    `<rect x="${BAR_LEFT}" y="${top + 2}" width="${width.toFixed(1)}" height="${FONT_SIZE}" fill="${colour}"/>`,
    `<text x="${(BAR_LEFT + width + 6).toFixed(1)}" y="${textY}">${relativeSpeed.toFixed(relativeSpeed < 1 ? 2 : 1)}×</text>`,
  ];
}

export function renderSpeedChart(results: readonly ContenderResult[]): string {
  const groups = listBarGroups(results);
  const scale = MAX_BAR_WIDTH / Math.max(...groups.flat().map(({ relativeSpeed }) => relativeSpeed));
  const elements: string[] = [];
  let y = TITLE_HEIGHT;
  for (const bars of groups) {
    const { scene, bodies } = bars[0].result;
    const heading = `${scene}, ${formatInteger(bodies)}`;
    elements.push(`<text x="${MARGIN}" y="${y + FONT_SIZE}" font-weight="600">${heading}</text>`);
    for (const bar of bars) {
      elements.push(...renderBar(bar, y, scale));
      y += ROW_HEIGHT;
    }
    y += GROUP_GAP;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y}" width="${WIDTH}" font-family="sans-serif" font-size="${FONT_SIZE}" fill="#e8ecf6">
<title>Speed against the fastest JavaScript</title>
<rect width="${WIDTH}" height="${y}" rx="10" fill="#10141f"/>
<text x="${MARGIN}" y="20" fill="#9aa5c0">Speed against the fastest JavaScript (longer is faster)</text>
${elements.join("\n")}
</svg>
`;
}
