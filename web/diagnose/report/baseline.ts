// An earlier report, whose findings are accepted so that CI fails only on new ones.
import * as v from "valibot";
import { validate } from "../../util/schema.ts";
import { InputError } from "../../util/text/index.ts";
import type { SourceLine } from "../core/cause.ts";
import type { AuditFinding } from "./audit-report.ts";
import { WHOLE_GAME } from "./names.ts";

const TEXT = v.string("text");
const LINES = v.array(v.object({ file: TEXT, code: TEXT }, "set"), "a list");
const REPORT = v.object({
  findings: v.array(v.object({ what: TEXT, cause: TEXT, lines: LINES }, "set"), "a list"),
  unconfirmed: v.optional(LINES, []),
});

type Line = Pick<SourceLine, "file" | "code">;

/** A bundler puts a hash of the contents in a file's name, so the name changes with every edit. */
const CONTENT_HASH = /[-.](?=[\w-]*[A-Z\d])[\w-]{8}(\w{12})?(?=\.m?js$)/;

/** It has no line number, spaces or comment, so that moving or reformatting a line does not make it new. */
const identifyLine = ({ file, code }: Line): string =>
  `${file.replace(CONTENT_HASH, "")} ${code.replace(/\/\/.*|\/\*.*?\*\/|[\s;]/g, "")}`;

/** The same for one finding in any later run. */
export function identifyFinding({
  what,
  cause,
  lines,
}: {
  what: string;
  cause: string;
  lines: Line[];
}): string {
  return `${cause} ${what === WHOLE_GAME || lines.length === 0 ? what : identifyLine(lines[0])}`;
}

export class Baseline {
  readonly #findings: string[];
  readonly #firstLines: Set<string>;
  readonly #unconfirmed: string[];

  constructor(json: unknown) {
    if (!("findings" in Object(json)))
      throw new InputError("It is not an audit's report. Save one with timestep-lab audit --json.");
    const { findings, unconfirmed } = validate(REPORT, json, "The baseline");
    this.#findings = findings.map(identifyFinding);
    this.#firstLines = new Set(findings.flatMap(({ lines }) => lines.slice(0, 1).map(identifyLine)));
    this.#unconfirmed = unconfirmed.map(identifyLine);
  }

  hasLine(line: Line): boolean {
    return this.#firstLines.has(identifyLine(line)) || this.#unconfirmed.includes(identifyLine(line));
  }

  /** Each old finding accounts for only one, so a copy of a faulty line is new. */
  markNew(findings: readonly AuditFinding[]): AuditFinding[] {
    const unused = [...this.#findings, ...this.#unconfirmed];
    return findings.map((finding) => {
      const keys = [identifyFinding(finding), ...finding.lines.slice(0, 1).map(identifyLine)];
      const index = unused.findIndex((key) => keys.includes(key));
      if (index >= 0) unused.splice(index, 1);
      return { ...finding, isNew: index < 0 };
    });
  }
}
