import type { Run } from "../page/page-run.ts";
import type { Blamed } from "../source/blame.ts";
import type { AuditReport } from "./report.ts";

/** A report, with what an HTML one shows beside it. */
export interface Audit {
  readonly report: AuditReport;
  /** 60 Hz first. */
  readonly runs: readonly Run[];
  /** One for each finding. */
  readonly blamed: readonly Blamed[];
  /** When the runs' pictures were taken. */
  readonly times: readonly number[];
}
