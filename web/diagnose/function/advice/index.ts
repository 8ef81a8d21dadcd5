// Turns faults into diagnoses. No advice is given until the subject has passed with it.
import { groupBy } from "../../../util/objects.ts";
import { formatList } from "../../../util/text/index.ts";
import { REFERENCE_RATE } from "../../core/thresholds.ts";
import type { Diagnosis } from "../../report/check-report.ts";
import type { FieldFault, LineFix } from "../fault.ts";
import { classifySpreads } from "../judge/classify.ts";
import { locateLines } from "../locate.ts";
import { compareFields, type FieldSpread } from "../runs/compare.ts";
import { getExtremeDisplays } from "../runs/create-setup.ts";
import { type Experiments, tryExperiment } from "../runs/experiments.ts";
import type { Setup } from "../runs/subject-run.ts";
import {
  FIXED_STEP_INSTRUCTIONS,
  type FixedStep,
  MEASURE_DT,
  wrapInFixedSteps,
  writeFixedStep,
} from "./fixed-step.ts";

/** A fix for a large state is tried for this many seconds. */
const LARGE_TRIAL_SECONDS = 0.5;

interface Advice {
  readonly introduction: string;
  readonly code: string;
}

function passes(setup: Setup, isConcerned: (spread: FieldSpread) => boolean = () => true): boolean {
  const brief = setup.isLarge
    ? { ...setup, displays: getExtremeDisplays(setup), seconds: Math.min(setup.seconds, LARGE_TRIAL_SECONDS) }
    : setup;
  return !!tryExperiment(() => {
    const { spreads, draws } = compareFields(brief);
    return classifySpreads(brief, { spreads: spreads.filter(isConcerned), draws }).faults.length === 0;
  });
}

/** A fault's one-line fix, if that fixes its field and every faulty field that no other fault accounts for. */
function proveLineFix(
  experiments: Experiments,
  fault: FieldFault,
  all: readonly FieldFault[],
  faulty: readonly FieldSpread[],
): LineFix | undefined {
  const fix = tryExperiment(() => fault.writeFix?.());
  if (!fix || Object.keys(fix.imitation).length === 0) return fix;
  const { reference, setup } = experiments;
  // One item stands for its whole list.
  const belongsElsewhere = (spread: FieldSpread): boolean =>
    all.some(
      (other) =>
        other.spread.field.pattern === spread.field.pattern ||
        (other !== fault && (experiments.drives(other.spread, spread) ?? true)),
    );
  const concerned = faulty.filter((spread) => spread === fault.spread || !belongsElsewhere(spread));
  if (fix.imitation.aroundUpdate) {
    const fixed = tryExperiment(() =>
      experiments.trace(reference.times.slice(1), experiments.start(fix.imitation)),
    );
    if (!fixed || concerned.some((spread) => experiments.differ(reference, fixed, spread))) return undefined;
  }
  // The line is only imitated, so it must pass with room to spare.
  const imitated = { ...setup, ...fix.imitation, tolerance: setup.tolerance / 2 };
  const changesEverything = "unitsPerSecond" in fix.imitation;
  return passes(
    imitated,
    ({ field }) => changesEverything || concerned.some((spread) => spread.field === field),
  )
    ? fix
    : undefined;
}

function adviseFixedStep(experiments: Experiments, faults: readonly FieldFault[]): Advice | undefined {
  const { setup } = experiments;
  const step: FixedStep = {
    rate: Math.max(REFERENCE_RATE, ...faults.map(({ fixedStep }) => fixedStep?.rate ?? 0)),
    unitsPerSecond:
      faults.find(({ fixedStep }) => fixedStep?.unitsPerSecond)?.fixedStep?.unitsPerSecond ??
      setup.unitsPerSecond,
  };
  if (!experiments.cache("fixed step", () => passes(wrapInFixedSteps(setup, step)))) return undefined;
  const keepsBehaviour = step.rate === REFERENCE_RATE && step.unitsPerSecond === setup.unitsPerSecond;
  return {
    introduction: `To make it frame-rate independent${keepsBehaviour ? " and keep its behaviour at 60 fps" : ""}, use a fixed timestep: ${FIXED_STEP_INSTRUCTIONS[setup.signature.form]}`,
    code: writeFixedStep(setup, step),
  };
}

function adviseLines({ signature: { hasDt, state, form } }: Setup, fixes: readonly LineFix[]): Advice {
  const code = [...new Set(fixes.map((fix) => fix.code))].join("\n");
  const helpers = [...new Set(code.match(/\b(smooth|damp|chance)(?=\()/g))];
  const imports = helpers.length > 0 ? `, importing ${formatList(helpers)} from timestep-lab/time` : "";
  const gettingDt =
    form === "loop"
      ? `Declare a variable lastTime above the loop, and start each frame with: ${MEASURE_DT.join(" ")} Then put`
      : `Give update a ${state ? "second " : ""}parameter, dt. Put`;
  return {
    introduction: `${hasDt ? "Put" : gettingDt} this ${formatList([...new Set(fixes.map(({ where }) => where))])}${imports}:`,
    code,
  };
}

/** Faults with the same cause, and the same half-life if they have one, share a diagnosis. */
export function diagnoseFaults(
  experiments: Experiments,
  faults: readonly FieldFault[],
  faulty: readonly FieldSpread[],
): Diagnosis[] {
  let hasShownFixedStep = false;
  return [...groupBy(faults, ({ cause, halfLife }) => `${cause} ${halfLife?.toPrecision(3)}`).values()].map(
    (group) => {
      const [{ cause, text, halfLife, safeDt, interval }] = group;
      const fixes: LineFix[] = [];
      const hasLineFixes = group.every((fault) => {
        const fix = proveLineFix(experiments, fault, faults, faulty);
        return fix && fixes.push(fix);
      });
      const advice = hasLineFixes
        ? adviseLines(experiments.setup, fixes)
        : adviseFixedStep(experiments, faults);
      const others = group
        .slice(1)
        .map(({ spread }) => spread.field.name)
        .filter((name) => !text.includes(` ${name} `));
      const sentences = [text];
      if (others.length > 0) sentences.push(`The same applies to ${formatList(others)}.`);
      const problem = sentences.join(" ");
      if (advice && !hasLineFixes && hasShownFixedStep)
        sentences.push("The fixed timestep above also fixes this.");
      else if (advice) sentences.push(`${advice.introduction}\n${advice.code.replace(/^/gm, "  ")}`);
      hasShownFixedStep ||= !!advice && !hasLineFixes;
      const fields = [
        ...new Set(
          group.flatMap(({ spread, includes = [] }) => [spread, ...includes]).map(({ field }) => field),
        ),
      ];
      return {
        kind: cause,
        message: sentences.join(" "),
        problem,
        fields: fields.map(({ name }) => name),
        lines: tryExperiment(() => locateLines(experiments, cause, fields)) ?? [],
        ...(advice && { code: advice.code }),
        ...(halfLife && { halfLife }),
        ...(interval && { interval }),
        ...(safeDt && { safeDt }),
      };
    },
  );
}
