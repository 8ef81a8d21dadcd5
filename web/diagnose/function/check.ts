// Checks a subject. If the plain run finds no fault, it tries harder to reach one before it lets the subject pass.
import { describeDisplay } from "../../displays/index.ts";
import { formatCount, formatDuration, formatList, formatNumber } from "../../util/text/index.ts";
import { decideVerdict, describeUnreachedLines } from "../core/verdict.ts";
import type { CheckReport } from "../report/check-report.ts";
import { formatCheckReport } from "../report/text.ts";
import { findLosablePress } from "../rules/input-per-frame.ts";
import { findIdlingByUnits, hasMillisecondTimer } from "../rules/wrong-units.ts";
import { diagnoseFaults } from "./advice/index.ts";
import { examine, type Outcome } from "./examine.ts";
import { findLateStarts, SourceReach } from "./reach.ts";
import { DEFAULT_SECONDS } from "./runs/create-setup.ts";
import { Experiments, tryExperiment } from "./runs/experiments.ts";
import type { Setup } from "./runs/subject-run.ts";

/** These delays put a press into each of the frames that one 60 Hz step spans at 144 Hz. */
const PRESS_DELAYS_MS = [4, 7, 11, 14];
/** This many fields are searched for a lost press or for the wrong unit. */
const MAX_SEARCHED_FIELDS = 20;

const hasFault = ({ diagnoses }: Outcome): boolean => diagnoses.length > 0;
const addNote = (outcome: Outcome, note: string): Outcome => ({
  ...outcome,
  notes: [note, ...outcome.notes],
});
const hasMoved = ({ spreads }: Outcome): boolean => spreads.some(({ moves }) => moves);
const watchMoving = ({ setup, spreads }: Outcome): Experiments =>
  new Experiments(setup, spreads.filter(({ moves }) => moves).slice(0, MAX_SEARCHED_FIELDS));

/** A press that can be lost may reach every display by luck. A frame or two later it does not. */
function* delayPresses(plain: Outcome): Generator<Outcome> {
  const { setup } = plain;
  const experiments = watchMoving(plain);
  if (!experiments.spreads.some((spread) => tryExperiment(() => findLosablePress(experiments, spread))))
    return;
  for (const delayMs of PRESS_DELAYS_MS) {
    const outcome = examine({
      ...setup,
      inputs: setup.inputs.map(([time, event]) => [time + delayMs / 1000, event]),
    });
    if (outcome.diagnoses[0]?.kind === "input-per-frame")
      yield addNote(
        outcome,
        `The inputs were delayed by ${delayMs} ms to expose this. At their original times, every display happens to receive them.`,
      );
  }
}

function* tryOtherUnit(plain: Outcome, reach: SourceReach): Generator<Outcome> {
  const { setup } = plain;
  const experiments = watchMoving(plain);
  const fault = tryExperiment(() => findIdlingByUnits(experiments));
  if (fault) {
    const finding = `${fault.spread.field.name} agrees between displays only because dt is in the wrong unit.`;
    yield {
      ...plain,
      shown: fault.spread,
      finding,
      diagnoses: diagnoseFaults(new Experiments(setup, []), [fault], []),
    };
  }
  if (!tryExperiment(() => hasMillisecondTimer(experiments))) return;
  const inMilliseconds = tryExperiment(() => runLonger(examine({ ...setup, unitsPerSecond: 1000 })));
  if (!inMilliseconds || inMilliseconds.isUnstable) return;
  reach.markReached(inMilliseconds.setup);
  yield addNote(
    inMilliseconds,
    "The code compares a timer with a number of milliseconds, so it was also run with dt in milliseconds.",
  );
}

/** Extends a default run that has no fault, until everything that starts late has had time to show one. */
function runLonger(outcome: Outcome): Outcome {
  const { setup } = outcome;
  if (hasFault(outcome) || !setup.mayExtend || setup.isLarge) return outcome;
  const starts = tryExperiment(() => findLateStarts(setup)) ?? new Map<string, number>();
  let last = outcome;
  // A fault is easiest to diagnose soon after it starts, so the earliest start gets a run of its own.
  for (const start of starts.size > 0
    ? new Set([Math.min(...starts.values()), Math.max(...starts.values())])
    : []) {
    const seconds = Math.ceil(start + DEFAULT_SECONDS);
    const longer = tryExperiment(() => examine({ ...setup, seconds }, ({ pattern }) => starts.has(pattern)));
    if (longer && hasFault(longer)) return longer;
    if (longer)
      last = hasMoved(outcome) ? { ...outcome, setup: longer.setup, spreads: longer.spreads } : longer;
  }
  return last;
}

function* holdKeys(reach: SourceReach): Generator<Outcome> {
  for (const key of reach.listIdleKeys()) {
    const outcome = tryExperiment(() => examine(reach.holdKey(key)));
    if (!outcome) continue;
    reach.markReached(outcome.setup, key);
    yield addNote(
      outcome,
      `${key} is never true in the run, so the code was also run as if that key were held.`,
    );
  }
}

function search(setup: Setup): { outcome: Outcome; obstacles: string[] } {
  const plain = runLonger(examine(setup));
  if (hasFault(plain)) return { outcome: plain, obstacles: [] };
  const reach = new SourceReach(plain.setup);
  const passes = [plain];
  for (const attempts of [delayPresses(plain), tryOtherUnit(plain, reach), holdKeys(reach)])
    for (const outcome of attempts) {
      if (hasFault(outcome)) return { outcome, obstacles: [] };
      passes.push(outcome);
    }

  const obstacles: string[] = [];
  const unreached = reach.listUnreached(plain.spreads);
  if (unreached.length > 0)
    obstacles.push(
      describeUnreachedLines(unreached, "Start from a state that reaches it, or set inputs or seconds."),
    );
  const moving = passes.find(hasMoved);
  const needsInputs = setup.subject.input && setup.inputs.length === 0;
  const advice = needsInputs
    ? "Pass inputs to trigger the update."
    : "update(state, dt) must change the state or return the next one.";
  if (!moving)
    obstacles.push(
      `The state did not change in ${formatDuration(plain.setup.seconds)}, so the update was not tested. ${advice}`,
    );
  const notes = [...new Set(passes.flatMap((outcome) => outcome.notes))];
  return { outcome: { ...(moving ?? plain), notes }, obstacles };
}

function describeCoverage({ setup, spreads }: Outcome): string {
  const displays = formatList(setup.displays.map(({ name }) => describeDisplay(name)));
  const inputs = setup.inputs.length > 0 ? `, with ${formatCount(setup.inputs.length, "input")}` : "";
  const moving = spreads.filter(({ moves }) => moves).length;
  return `${formatDuration(setup.seconds)} at ${displays}${inputs}. ${moving} of ${formatCount(spreads.length, "field")} changed.`;
}

/** Call it inside `withFakeGlobals`. The setup that it returns is that of the run which the report shows. */
export function checkAndShow(given: Setup): { report: CheckReport; setup: Setup } {
  const { outcome, obstacles } = search(given);
  const { setup, shown, spreads, isUnstable } = outcome;
  let verdict: CheckReport["verdict"] = decideVerdict(outcome.diagnoses, obstacles);
  if (isUnstable) verdict = "unstable";
  else if (verdict === "close" && spreads[0].spread === 0) verdict = "identical";
  const finding = obstacles[0] ?? outcome.finding;
  const noFault = {
    kind: "none",
    message:
      obstacles.length > 0
        ? "No fault was found in what ran."
        : "The update is frame-rate independent on these displays.",
  } as const;
  const diagnoses = outcome.diagnoses.length > 0 ? [...outcome.diagnoses] : [noFault];
  const texts = shown.values.map((value) =>
    shown.statistic ? formatNumber(value ?? NaN) : setup.fields.format(shown.field, value),
  );
  const values = setup.displays.map(({ name }, i) => ({
    display: name,
    value: shown.values[i] ?? NaN,
    ...((shown.field.isCategory || shown.values[i] === undefined) && { text: texts[i] }),
  }));
  const report = {
    verdict,
    spread: shown.spread,
    field: shown.field.name,
    at: shown.at,
    values,
    finding,
    diagnoses,
    diagnosis: diagnoses[0],
    notes: [...obstacles.slice(1), ...outcome.notes],
    coverage: describeCoverage(outcome),
  };
  return { report: { ...report, message: formatCheckReport(report, texts) }, setup };
}

export const checkSetup = (setup: Setup): CheckReport => checkAndShow(setup).report;
