// The audit's method, from the first run to the faults and obstacles. It reaches the browser only through a `Gatherer`.
import { REFERENCE_RATE } from "../core/thresholds.ts";
import type { Motion } from "./drawing/compare.ts";
import type { PageFault } from "./fault.ts";
import { mergeByLine } from "./fixes.ts";
import { type FixedPlan, Investigation } from "./investigation.ts";
import type { Settings } from "./options.ts";
import type { Press } from "./presses.ts";
import { type Gatherer, PageFailure, type Trace } from "./trace.ts";

const REFERENCE_DISPLAY = { display: String(REFERENCE_RATE) };

export interface PageDiagnosis {
  /** The 60 Hz run comes first. */
  readonly traces: readonly Trace[];
  readonly presses: readonly Press[];
  readonly seconds: number;
  readonly motions: readonly Motion[];
  readonly faults: readonly PageFault[];
  readonly obstacles: readonly string[];
  readonly notes: readonly string[];
}

async function gatherFirstRuns(
  gather: Gatherer,
  settings: Settings,
): Promise<{ plan: FixedPlan; traces: Trace[]; control: Trace }> {
  const [played] = settings.playsItself
    ? await gather("(playing the game)", [
        { display: REFERENCE_DISPLAY, seconds: settings.seconds, presses: "auto", isShown: true },
      ])
    : [];
  const seconds = settings.seconds ?? played.usefulSeconds ?? played.end;
  const plan = {
    display: REFERENCE_DISPLAY,
    seconds,
    presses: (played?.presses ?? settings.presses).filter(({ at }) => at < seconds),
  };
  const displays = [...settings.displays, ...(played ? [] : [REFERENCE_DISPLAY])];
  const runs = await gather("(playing on each display)", [
    ...displays.map((display) => ({ ...plan, display, isShown: true })),
    { ...plan, checksPicture: true },
  ]);
  const others = runs.slice(0, settings.displays.length);
  const reference = played ?? runs[others.length];
  return { plan, traces: [reference, ...others], control: runs[runs.length - 1] };
}

/** It throws a `PageFailure` only if the first runs fail. A later failure keeps what has been found. */
export async function diagnosePage(gather: Gatherer, settings: Settings): Promise<PageDiagnosis> {
  const { plan, traces, control } = await gatherFirstRuns(gather, settings);
  const investigation = new Investigation(gather, settings, plan, traces, control);
  try {
    await investigation.findFaults();
    if (investigation.faults.length > 0) await investigation.tryFixes();
    else await investigation.findObstacles();
  } catch (error) {
    if (!(error instanceof PageFailure)) throw error;
    investigation.obstacles.push(`in a later run, ${error.message}`);
  }
  const { faults, obstacles, notes, motions } = investigation;
  return {
    traces,
    presses: plan.presses,
    seconds: plan.seconds,
    motions,
    faults: mergeByLine(faults),
    obstacles,
    notes,
  };
}
