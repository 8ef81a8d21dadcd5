// Writes a replacement for each faulty line, and keeps it only if the game then passes with it.
import { groupBy } from "../../util/objects.ts";
import { matchesRatio, REFERENCE_RATE } from "../core/thresholds.ts";
import { PROBE } from "../source/hooks.ts";
import type { ServedPatch, ServedSite } from "../source/scripts.ts";
import { applyToLine, type Edit, shiftEdit } from "../source/site.ts";
import type { DtVariable } from "../source/write.ts";
import { getFrameLength } from "./drawing/series.ts";
import type { PageFault } from "./fault.ts";
import type { LineRun } from "./lines/line-run.ts";
import type { Trace } from "./trace.ts";

/** Where a game has no variable for dt, the advice calls it this, and the trial takes it from the probe. */
const ASSUMED_DT: DtVariable = { name: "dt", unitsPerSecond: 1 };
const PROBE_DT: DtVariable = { name: `${PROBE}.getDt()`, unitsPerSecond: 1 };
export const UNITS_PER_SECOND = [1, REFERENCE_RATE, 1000];

interface Fix {
  readonly fault: PageFault;
  readonly site: ServedSite;
  readonly edit: Edit;
  readonly replacement: NonNullable<PageFault["replacement"]>;
}

/** The unit of a logged variable, if it holds the frame's length on every display. */
export function measureUnit(runs: readonly LineRun[], operand: number): number | undefined {
  if (runs.length < 2) return undefined;
  return UNITS_PER_SECOND.find((unit) =>
    runs.every((run) => matchesRatio(run.getOperand(operand), unit * getFrameLength(run.trace))),
  );
}

function writeFix(fault: PageFault): Fix | undefined {
  const { rule, candidate, sites, isWholeGame } = fault;
  const [site] = sites;
  if (!site || !rule.rewrite || isWholeGame || fault.advice || site.served.library) return undefined;
  // A call is not logged with its own dt, and a helper's variables are not the caller's.
  const runs = candidate?.line.site === site ? [candidate.line.reference, ...candidate.line.allOthers] : [];
  const findUnit = (operand: number): number | undefined => measureUnit(runs, operand);
  const dtOperand = site.served.syntax.operands.findIndex((_, index) => findUnit(index + 1));
  const unitsPerSecond = findUnit(0);
  const [served, authored] = (["served", "authored"] as const).map((form) => {
    const { syntax } = site[form];
    let dt = form === "served" ? PROBE_DT : ASSUMED_DT;
    if (dtOperand >= 0)
      dt = { name: syntax.operands[dtOperand]?.text, unitsPerSecond: findUnit(dtOperand + 1) as number };
    else if (unitsPerSecond && syntax.dtName) dt = { name: syntax.dtName.replace("?.", "."), unitsPerSecond };
    return { edit: rule.rewrite?.(syntax, dt, dtOperand), dt };
  });
  if (!served.edit || !authored.edit || !applyToLine(site.authored, [authored.edit])) return undefined;
  return {
    fault,
    site,
    edit: shiftEdit(served.edit, site.offset),
    replacement: {
      edits: [authored.edit],
      needsDt: authored.dt === ASSUMED_DT && /\bdt\b/.test(authored.edit.text),
    },
  };
}

/** Two edits to one place, as for two callers of one line, cannot both be made. */
function dropOverlaps(fixes: readonly Fix[]): Fix[] {
  return fixes.filter((fix, i) =>
    fixes
      .slice(0, i)
      .every(
        ({ site, edit }) =>
          site.url !== fix.site.url || edit.end <= fix.edit.start || edit.start >= fix.edit.end,
      ),
  );
}

/** What is still wrong when the game is served with some edits. */
export type Reaudit = (
  patch: ServedPatch,
) => Promise<{ traces: readonly Trace[]; lines: readonly ServedSite[]; drawn: readonly PageFault[] }>;

/** @param errorCount How many errors the game throws as it is. */
export async function addReplacements(
  faults: readonly PageFault[],
  reaudit: Reaudit,
  errorCount: number,
): Promise<PageFault[]> {
  const fixes = dropOverlaps(faults.flatMap((fault) => writeFix(fault) ?? []));
  if (fixes.length === 0) return [...faults];
  const edits = Object.fromEntries(
    [...groupBy(fixes, ({ site }) => site.url)].map(([url, some]) => [url, some.map(({ edit }) => edit)]),
  );
  const { traces, lines, drawn } = await reaudit({ edits });
  if (traces.some(({ errors, failure }) => errors.length > errorCount || failure)) return [...faults];
  // If some faults have no replacement, they account for what is still drawn wrongly.
  const isComplete = fixes.length === faults.length;
  function works({ fault, site }: Fix): boolean {
    const isStillFaulty = lines.some(
      ({ served }) => served.file === site.served.file && served.line === site.served.line,
    );
    return !isStillFaulty && !(isComplete && drawn.some(({ type }) => type.group === fault.type.group));
  }
  return faults.map((fault) => ({
    ...fault,
    replacement: fixes.find((fix) => fix.fault === fault && works(fix))?.replacement,
  }));
}

/** Faults of one cause on one line, such as `x += dx; y += dy`, are one finding. A minified line holds many. */
export function mergeByLine(faults: readonly PageFault[]): PageFault[] {
  function getKey(fault: PageFault): unknown {
    const { file, line, code } = fault.sites[0]?.authored ?? {};
    return file === undefined ? fault : `${fault.rule.cause} ${file} ${line} ${code}`;
  }
  return [...groupBy(faults, getKey).values()].map(([first, ...others]) => {
    const edits = others.flatMap(({ replacement }) => replacement?.edits ?? []);
    return {
      ...first,
      replacement: first.replacement && {
        ...first.replacement,
        edits: [...first.replacement.edits, ...edits],
      },
    };
  });
}
