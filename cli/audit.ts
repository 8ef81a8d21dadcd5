// The entry point of `timestep-lab/audit`.
import type { AuditOptions } from "../web/diagnose/page/options.ts";
import type { AuditCoverage, AuditFinding, AuditReport } from "../web/diagnose/report/audit-report.ts";
import { auditTarget } from "./browser/audit.ts";

export type { AuditCoverage, AuditFinding, AuditOptions, AuditReport };

/**
 * Plays a web game, unmodified, at several frame rates. It reports what runs at the wrong speed, by how much,
 * and on which source line. It needs an installed Chrome, Chromium or Edge, or a browser at `CHROME_PATH`.
 *
 * A page that throws or hangs gets the verdict `inconclusive`. The promise rejects with a `RangeError` if an
 * option is invalid, or if the page or the browser cannot be opened.
 *
 * @param urlOrPath An HTML file, a folder with an index.html, or a URL such as a dev server's.
 * @example
 * const report = await audit("dist/index.html");
 * if (report.verdict !== "close") console.log(report.message);
 */
export async function audit(urlOrPath: string, options: AuditOptions = {}): Promise<AuditReport> {
  const { report } = await auditTarget(urlOrPath, options);
  return report;
}
