// A worker that checks the text of the page's editor. The page ends it if it takes too long.
import { parentPort } from "../../sim/index.ts";
import * as time from "../../time/index.ts";
import type { Chart } from "../report/index.ts";
import { messageOf } from "../text/index.ts";
import { type CheckOptions, type CheckReport, checkFrameRate, setUp } from "./check.ts";
import { curvesOf } from "./curves.ts";
import type { Subject } from "./subject.ts";

export type Outcome = { report: CheckReport; chart: Chart } | { error: string };

function subjectFrom(text: string): Subject {
  const exported = ["init", "update", "read"].map(
    (name) => `${name}: typeof ${name} === "function" ? ${name} : undefined`,
  );
  // The inner function lets the text declare a lerp of its own.
  const body = `return (() => {"use strict";\n${text}\n;return { ${exported.join(", ")} };})();`;
  const subject = new Function(...Object.keys(time), body)(...Object.values(time)) as Subject;
  if (!subject.init) throw new Error("Write a function init() that returns the starting state.");
  if (!subject.update) throw new Error("Write a function update(state, dt) that moves the state on by dt.");
  return subject;
}

const port = parentPort();
port.listen((message) => {
  const { text, options } = message as { text: string; options: CheckOptions };
  try {
    const subject = subjectFrom(text);
    const report = checkFrameRate(subject, options);
    port.post({ report, chart: curvesOf(setUp(subject, options), report.field) } satisfies Outcome);
  } catch (error) {
    port.post({
      error: error instanceof SyntaxError ? `Syntax error: ${error.message}` : messageOf(error),
    } satisfies Outcome);
  }
});
