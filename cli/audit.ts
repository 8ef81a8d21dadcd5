import type { AuditOptions } from "../web/diagnose/page/options.ts";
import type { AuditFinding, AuditReport } from "../web/diagnose/report/report.ts";
import { investigate } from "./browser/audit.ts";

export type { AuditFinding, AuditOptions, AuditReport };

/** Runs a web page, unchanged, on several displays, and says what runs at the wrong speed and on which line. */
export async function audit(urlOrPath: string, options: AuditOptions = {}): Promise<AuditReport> {
  return (await investigate(urlOrPath, options)).report;
}
