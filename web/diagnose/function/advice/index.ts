// Turns findings into diagnoses. No advice is given until the subject has passed with it.
import { formatList } from "../../../util/text/index.ts";
import type { Finding, Kind, Line } from "../causes/index.ts";
import { compare, type Gap } from "../runs/compare.ts";
import { type Evidence, tentatively } from "../runs/evidence.ts";
import { extremesOf } from "../runs/setup.ts";
import type { Setup } from "../runs/trial.ts";
import { judge } from "../verdict/judge.ts";
import { type Steps, wrapped, wrapperCode } from "./wrapper.ts";

/**
 * One cause of frame-rate dependence, with its fix.
 *
 * @example
 * const { diagnosis } = checkFrameRate({ init: () => 0, update: (x) => x + 2 });
 * diagnosis.kind; // "dt-missing"
 * diagnosis.code; // "x += 120 * dt;"
 */
export interface Diagnosis {
  /** The type of mistake, such as `dt-missing` or `per-frame-smoothing`. It is `none` if nothing is wrong. */
  kind: Kind;
  /** What is wrong and what to change, followed by any `code` on lines of its own. */
  message: string;
  /** The state's fields that have this mistake. Fields that only depend on them are not listed. */
  fields?: string[];
  /** A fix to paste. It keeps the behaviour at 60 fps, unless that is broken too. */
  code?: string;
  /** For per-frame smoothing: the half-life in seconds that matches the behaviour at 60 fps. */
  halfLife?: number;
  /** For instability: the longest dt in seconds that does not blow up. */
  safeDt?: number;
}

function passes(setup: Setup, concerned: (gap: Gap) => boolean = () => true): boolean {
  return !!tentatively(() => {
    const brief = setup.large
      ? { ...setup, displays: extremesOf(setup), seconds: Math.min(setup.seconds, 0.5) }
      : setup;
    const { gaps, draws } = compare(brief);
    return judge(brief, { gaps: gaps.filter(concerned), draws }).faults.length === 0;
  });
}

/** A finding's own line, if that cures its field and every faulty one that no other finding accounts for. */
function provenLine(
  evidence: Evidence,
  finding: Finding,
  all: readonly Finding[],
  faults: readonly Gap[],
): Line | undefined {
  const line = tentatively(() => finding.line?.());
  if (!line || Object.keys(line.trial).length === 0) return line;
  const theirs = (gap: Gap): boolean =>
    all.some(
      (other) =>
        other !== finding &&
        (other.gap.field.pattern === gap.field.pattern || (evidence.drives(other.gap, gap) ?? true)),
    ) ||
    // One item stands for its list.
    gap.field.pattern === finding.gap.field.pattern;
  const follow = faults.filter((gap) => gap === finding.gap || !theirs(gap));
  const concerned = new Set(follow.map(({ field }) => field));
  const usual = evidence.at(60);
  const mended =
    line.trial.mend && tentatively(() => evidence.follow(usual.times.slice(1), evidence.begin(line.trial)));
  if (line.trial.mend && (!mended || follow.some((gap) => evidence.part(usual, mended, gap))))
    return undefined;
  // The trial only imitates the line, so it must pass with room to spare.
  const setup = { ...evidence.setup, ...line.trial, tolerance: evidence.setup.tolerance / 2 };
  return passes(setup, ({ field }) => "second" in line.trial || concerned.has(field)) ? line : undefined;
}

function wrapperFor(
  evidence: Evidence,
  findings: readonly Finding[],
): { intro: string; code: string } | undefined {
  const { setup } = evidence;
  const asked = findings.map(({ steps }) => steps);
  const steps: Steps = {
    rate: Math.max(60, ...asked.map((each) => each?.rate ?? 0)),
    second: asked.find((each) => each?.second)?.second ?? setup.second,
  };
  if (!evidence.once("wrapper", () => passes(wrapped(setup, steps)))) return undefined;
  const keeps = steps.rate === 60 && steps.second === setup.second ? " and keep its behaviour at 60 fps" : "";
  return {
    intro: `To make it frame-rate independent${keeps}, use a fixed timestep: rename update to step and add this:`,
    code: wrapperCode(setup, steps),
  };
}

function linesFor({ setup }: Evidence, lines: readonly Line[]): { intro: string; code: string } {
  const code = [...new Set(lines.map((line) => line.code))].join("\n");
  const helpers = [...new Set(code.match(/\b(smooth|damp|chance)(?=\()/g))];
  const from = helpers.length > 0 ? `, importing ${formatList(helpers)} from timestep-lab/time` : "";
  const { hasDt, state } = setup.signature;
  const parameter = hasDt ? "" : ` Give update a ${state ? "second " : ""}parameter, dt.`;
  const where = formatList([...new Set(lines.map((line) => line.where))]);
  return { intro: `${parameter} Put this ${where}${from}:`.trim(), code };
}

export function adviceOn(
  evidence: Evidence,
  findings: readonly Finding[],
  faults: readonly Gap[],
): Diagnosis[] {
  const keyOf = ({ kind, halfLife }: Finding): string => `${kind} ${halfLife?.toPrecision(3)}`;
  let wrapperGiven: string | undefined;
  return [...new Set(findings.map(keyOf))].map((key) => {
    const group = findings.filter((finding) => keyOf(finding) === key);
    const [{ kind, text, halfLife, safeDt }] = group;
    const lines: Line[] = [];
    const local = group.every((finding) => {
      const line = provenLine(evidence, finding, findings, faults);
      return line && lines.push(line);
    });
    const advice = local ? linesFor(evidence, lines) : wrapperFor(evidence, findings);
    const fields = [
      ...new Set(
        group.flatMap(({ gap, includes = [] }) => [gap, ...includes]).map(({ field }) => field.name),
      ),
    ];
    const others = group
      .slice(1)
      .map(({ gap }) => gap.field.name)
      .filter((name) => !text.includes(` ${name} `));
    const cause = others.length > 0 ? `${text} The same applies to ${formatList(others)}.` : text;
    const repeated = advice && !local && wrapperGiven;
    if (!local) wrapperGiven = advice?.code;
    const cure = repeated
      ? " The fixed timestep above also fixes this."
      : advice
        ? ` ${advice.intro}\n${advice.code.replace(/^/gm, "  ")}`
        : "";
    return {
      kind,
      message: cause + cure,
      fields,
      ...(advice && { code: advice.code }),
      ...(halfLife && { halfLife }),
      ...(safeDt && { safeDt }),
    };
  });
}
