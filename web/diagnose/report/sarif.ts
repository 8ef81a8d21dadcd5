// An audit's findings in SARIF 2.1.0, which GitHub's code scanning and editors show beside the code.
import type { SourceLine } from "../core/cause.ts";
import { getRule } from "../rules/index.ts";
import type { AuditFinding, AuditReport } from "./audit-report.ts";
import { identifyFinding } from "./baseline.ts";
import { capitaliseSentence } from "./text.ts";

interface SarifContext {
  readonly version: string;
  /** The page's file, which stands in for a finding that has no line. GitHub rejects a result with no location. */
  readonly page: string;
  /** The path from the repository's root, with forward slashes, for a file as the report names it. */
  toPath(file: string): string;
}

/** SARIF reads square brackets as links. */
const toMessage = (text: string): object => ({ text: text.replace(/[[\]\\]/g, "\\$&") });

function createResult(finding: AuditFinding, { page, toPath }: SarifContext): object {
  const toLocation = ({
    file,
    line,
    code,
  }: Pick<SourceLine, "file" | "line"> & { code?: string }): object => ({
    physicalLocation: {
      artifactLocation: { uri: toPath(file).split("/").map(encodeURIComponent).join("/") },
      region: { startLine: line, snippet: code === undefined ? undefined : { text: code } },
    },
  });
  const { cause, advice, lines, replacement, isNew } = finding;
  const [first = { file: page, line: 1 }, ...others] = lines;
  const text = `${capitaliseSentence(finding.finding)} ${advice}${replacement ? `\n${replacement}` : ""}`;
  return {
    ruleId: cause,
    level: isNew === false ? "note" : "error",
    message: toMessage(text),
    locations: [toLocation(first)],
    relatedLocations: others.map((line, id) => ({ id, ...toLocation(line) })),
    partialFingerprints: { "timestepLab/v1": identifyFinding(finding) },
    ...(isNew !== undefined && { baselineState: isNew ? "new" : "unchanged" }),
  };
}

export function formatSarif(
  { verdict, finding, findings, notes }: AuditReport,
  context: SarifContext,
): string {
  const rules = [...new Set(findings.map(({ cause }) => cause))].map((id) => ({
    id,
    shortDescription: { text: getRule(id).explanation },
    help: { text: getRule(id).advice },
  }));
  // An empty list of results would otherwise read as a pass.
  const isInconclusive = verdict === "inconclusive";
  const toolExecutionNotifications = [
    ...(isInconclusive
      ? [{ level: "error", message: toMessage(`The audit is inconclusive: ${finding}`) }]
      : []),
    ...notes.map((note) => ({ level: "note", message: toMessage(note) })),
  ];
  const run = {
    tool: { driver: { name: "timestep-lab", version: context.version, rules } },
    invocations: [{ executionSuccessful: !isInconclusive, toolExecutionNotifications }],
    results: findings.map((each) => createResult(each, context)),
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}
