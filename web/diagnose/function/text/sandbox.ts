// A worker that checks the text of the page's editor. The page ends it if it takes too long.

import type { Chart } from "../../../lab/report/index.ts";
import type { Diagnostic } from "../../../sim/compiler/index.ts";
import { getParentPort } from "../../../sim/index.ts";
import { type CheckReport, reportOn } from "../check.ts";
import { curvesOf } from "../curves.ts";
import type { CheckOptions } from "../runs/setup.ts";
import { withSurroundings } from "../runs/surroundings.ts";
import { applied } from "./apply.ts";
import { setupFrom, troubleIn } from "./load.ts";

/** An error is the last message. A report is followed by the text with its advice applied, or by `null`. */
export type Outcome =
  { report: CheckReport; chart: Chart } | { fixed: string | null } | { error: string; remark?: Diagnostic };

const port = getParentPort();
port.listen((message) => {
  const { text, options } = message as { text: string; options: CheckOptions };
  const post = (outcome: Outcome): void => port.post(outcome);
  try {
    withSurroundings(() => {
      const setup = setupFrom(text, options);
      const report = reportOn(setup);
      post({ report, chart: curvesOf(setup, report.field) });
      post({ fixed: applied(text, options, setup, report) ?? null });
    });
  } catch (error) {
    post(troubleIn(text, error));
  }
});
