// A worker that checks the text of the page's editor. The page stops it if it takes too long.
import type { Chart } from "../../../lab/report/index.ts";
import type { Diagnostic } from "../../../sim/compiler/index.ts";
import { getParentPort } from "../../../sim/index.ts";
import { findPastedFix, type PastedFix } from "../../fix/pasted/find-fix.ts";
import type { CheckReport } from "../../report/check-report.ts";
import { chartField } from "../chart.ts";
import { checkAndShow } from "../check.ts";
import type { CheckOptions } from "../options.ts";
import { withFakeGlobals } from "../runs/fake-globals.ts";
import { describeError } from "./compile.ts";
import { createPastedSetup } from "./load.ts";

/** An error is the last message. A report is followed by its fix, or by `null`. */
export type WorkerMessage =
  | { report: CheckReport; chart: Chart }
  | { fix: PastedFix | null }
  | { error: string; diagnostic?: Diagnostic };

const port = getParentPort();
port.listen((message) => {
  const { text, options } = message as { text: string; options: CheckOptions };
  const post = (reply: WorkerMessage): void => port.post(reply);
  try {
    withFakeGlobals(() => {
      const setup = createPastedSetup(text, options);
      const { report, setup: shown } = checkAndShow(setup);
      post({ report, chart: chartField(shown, report.field) });
      post({ fix: findPastedFix(text, options, shown, report) ?? null });
    });
  } catch (error) {
    post(describeError(text, error));
  }
});
