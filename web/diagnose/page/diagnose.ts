// The audit's method, from the first run to the faults and obstacles. It reaches the browser only through a `Gatherer`.
import { InputError, quote } from "../../util/text/index.ts";
import { REFERENCE_RATE } from "../core/thresholds.ts";
import type { Motion } from "./drawing/compare.ts";
import type { Candidate, PageFault } from "./fault.ts";
import { Investigation } from "./investigation.ts";
import { compareLines } from "./lines/compared-line.ts";
import { describeStillness, findCoverageObstacles } from "./obstacles.ts";
import type { Settings } from "./options.ts";
import { nameControl, type Press } from "./presses.ts";
import { chooseStretches, MAX_UNSPLIT_SECONDS } from "./stretches.ts";
import { type FixedPlan, type Gatherer, PageFailure, type Plan, type Trace } from "./trace.ts";

export const REFERENCE_DISPLAY = { display: String(REFERENCE_RATE) };

/** A part of the play that was compared between displays. Unless a long recording is replayed, it is the whole. */
export interface Stretch {
  /** Its start in the whole play, in seconds. Its own times count from there. */
  readonly from: number;
  readonly seconds: number;
  /** The 60 Hz run comes first. */
  readonly traces: readonly Trace[];
  readonly motions: readonly Motion[];
  readonly faults: readonly PageFault[];
  /** Lines that count frames, but had no trial to show whether that matters. */
  readonly untried: readonly Candidate[];
}

export interface PageDiagnosis {
  readonly stretches: readonly Stretch[];
  readonly presses: readonly Press[];
  readonly seconds: number;
  readonly obstacles: readonly string[];
  readonly notes: readonly string[];
}

export const listFaults = ({ stretches }: PageDiagnosis): PageFault[] =>
  stretches.flatMap(({ faults }) => faults);

function assertInputsSent({ missedInputs: [missed] = [] }: Trace): void {
  if (missed)
    throw new InputError(
      `No visible element matches ${quote(nameControl(missed.control))} at ${missed.at} s. Check the selector, or send the ${missed.control.type} later.`,
    );
}

async function gatherFirstRuns(
  gather: Gatherer,
  settings: Settings,
  leadIn: Plan["leadIn"],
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
    leadIn,
  };
  const displays = [...settings.displays, ...(played ? [] : [REFERENCE_DISPLAY])];
  const runs = await gather("(playing on each display)", [
    ...displays.map((display) => ({ ...plan, display, isShown: true })),
    { ...plan, checksPicture: true },
  ]);
  const others = runs.slice(0, settings.displays.length);
  const reference = played ?? runs[others.length];
  assertInputsSent(reference);
  return { plan, traces: [reference, ...others], control: runs[runs.length - 1] };
}

/** With a `leadIn`, it is one stretch of a recording. */
async function diagnoseStretch(
  gather: Gatherer,
  settings: Settings,
  leadIn?: Plan["leadIn"],
): Promise<PageDiagnosis> {
  const { plan, traces, control } = await gatherFirstRuns(gather, settings, leadIn);
  const investigation = new Investigation(gather, settings, plan, traces, control);
  try {
    await investigation.findFaults();
    if (investigation.faults.length === 0) await investigation.findObstacles(!!leadIn);
    else if (settings.triesReplacements) await investigation.tryFixes();
  } catch (error) {
    if (!(error instanceof PageFailure)) throw error;
    investigation.obstacles.push(`in a later run, ${error.message}`);
  }
  const { faults, obstacles, notes, motions, untried } = investigation;
  const { seconds, presses } = plan;
  const stretch = { from: leadIn?.seconds ?? 0, seconds, traces, motions, faults, untried };
  return { stretches: [stretch], presses, seconds, obstacles, notes };
}

/**
 * On another display a game soon drifts from its recording, and the inputs then make no sense. So each stretch is
 * reached at 60 Hz, and only then does the display change.
 */
async function diagnoseRecording(
  gather: Gatherer,
  settings: Settings,
  seconds: number,
): Promise<PageDiagnosis> {
  const { presses } = settings;
  const [whole] = await gather("(replaying the recording)", [
    { display: REFERENCE_DISPLAY, seconds, presses, listsNewCode: true, isDecided: () => false },
  ]);
  assertInputsSent(whole);
  const parts: PageDiagnosis[] = [];
  for (const { from, until } of chooseStretches(whole)) {
    const own = presses.filter(({ at }) => at >= from).map((press) => ({ ...press, at: press.at - from }));
    const leadIn = { seconds: from, presses: presses.filter(({ at }) => at < from) };
    parts.push(await diagnoseStretch(gather, { ...settings, presses: own, seconds: until - from }, leadIn));
  }
  const stretches = parts.flatMap((part) => part.stretches);
  const obstacles = parts.flatMap((part, i) =>
    part.obstacles.map((text) => `in the stretch that starts at ${stretches[i].from} s, ${text}`),
  );
  if (whole.failure) obstacles.unshift(whole.failure);
  // The last stretch has been through the whole recording, so it knows which lines ran.
  const { traces } = stretches[stretches.length - 1];
  if (stretches.every(({ motions }) => motions.length === 0))
    obstacles.push(describeStillness(traces, settings));
  if (stretches.every(({ faults }) => faults.length === 0))
    obstacles.push(
      ...findCoverageObstacles(
        traces,
        stretches.flatMap((each) => compareLines(each.traces)),
      ),
    );
  return { stretches, presses, seconds, obstacles, notes: parts.flatMap((part) => part.notes).slice(0, 1) };
}

/** It throws a `PageFailure` only if the first runs fail. A later failure keeps what has been found. */
export function diagnosePage(gather: Gatherer, settings: Settings): Promise<PageDiagnosis> {
  const { isRecording, seconds = 0 } = settings;
  return isRecording && seconds > MAX_UNSPLIT_SECONDS
    ? diagnoseRecording(gather, settings, seconds)
    : diagnoseStretch(gather, settings);
}
