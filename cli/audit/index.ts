import { investigate } from "./audit.ts";
import type { AuditOptions } from "./options.ts";
import type { AuditFinding, AuditReport } from "./report/report.ts";

export type { AuditFinding, AuditOptions, AuditReport };

/** Runs a web page, unchanged, on several displays, and says what runs at the wrong speed and on which line. */
export async function audit(urlOrPath: string, options: AuditOptions = {}): Promise<AuditReport> {
  return (await investigate(urlOrPath, options)).report;
}
