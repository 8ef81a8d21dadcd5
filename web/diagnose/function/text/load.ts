// Makes a subject of the editor's text, which may be a script or a module, in JavaScript or TypeScript.
import { parse } from "acorn";
import { transform } from "sucrase";
import {
  type CompileError,
  createDiagnostic,
  type Diagnostic,
} from "../../../sim/compiler/language/diagnostics.ts";
import { parseJavaScript, UNEXPECTED_END } from "../../../sim/compiler/language/syntax.ts";
import * as time from "../../../time/index.ts";
import { getMessage, quote } from "../../../util/text/index.ts";
import { type CheckOptions, setUp } from "../runs/setup.ts";
import type { Setup } from "../runs/trial.ts";
import { parametersOf, type Subject, takesDtFirst } from "../subject.ts";

const FILE = "your-code.js";
const PARTS = ["init", "update", "read", "input"];

class SyntaxTrouble extends Error {
  readonly remark: Diagnostic;

  constructor(remark: Diagnostic) {
    super(`Syntax error at line ${remark.line}, column ${remark.column}: ${remark.text}`);
    this.remark = remark;
  }
}

interface Module {
  exports: { default?: Partial<Subject>; options?: CheckOptions };
  declared: Partial<Subject>;
  /** Its top-level variables, live. */
  variables: object;
}

/** The text as a script with the same lines. */
function scriptOf(text: string): { script: string; names: string[] } {
  let asJavaScript: CompileError | undefined;
  try {
    parseJavaScript(text);
  } catch (error) {
    asJavaScript = error as CompileError;
  }
  try {
    const transforms = asJavaScript ? (["typescript", "imports"] as const) : (["imports"] as const);
    const { code } = transform(text, { transforms: [...transforms], disableESTransforms: true });
    const names = parse(code, { ecmaVersion: "latest" })
      .body.flatMap((node) => (node.type === "VariableDeclaration" ? node.declarations : []))
      .flatMap(({ id, init }) =>
        id.type === "Identifier" && id.name[0] !== "_" && !/Function|Class/.test(init?.type ?? "")
          ? id.name
          : [],
      );
    return { script: code, names };
  } catch (error) {
    // Whichever reading got further is the language that was meant.
    const { pos = 0, loc } = error as { pos?: number; loc?: { line: number } };
    const start =
      error instanceof Object && "raisedAt" in error
        ? text.split("\n", (loc?.line ?? 1) - 1).join("\n").length + 1
        : pos;
    if (
      asJavaScript &&
      (asJavaScript.span.start >= start ||
        !/[\w)]\s*:|\b(interface|type|enum|as)\b|<\w/.test(text.slice(0, asJavaScript.span.end + 12)))
    )
      throw new SyntaxTrouble(createDiagnostic(text, asJavaScript.span, asJavaScript.message));
    const cause =
      start >= text.trimEnd().length ? UNEXPECTED_END : getMessage(error).replace(/ \(\d+:\d+\)$/, "");
    throw new SyntaxTrouble(createDiagnostic(text, { start, end: start + 1 }, `${cause}.`));
  }
}

function require(name: string): unknown {
  if (name === "timestep-lab/time") return time;
  throw new Error(
    `Only timestep-lab/time can be imported here, not ${quote(name)}. To use other imports, run timestep-lab check in a terminal.`,
  );
}

/** A function that runs the text afresh. */
function moduleOf(text: string): () => Module {
  const { script, names } = scriptOf(text);
  const declared = PARTS.map((name) => `${name}: typeof ${name} === "function" ? ${name} : undefined`);
  const variables = names.map(
    (name) => `get ${name}() { return ${name}; }, set ${name}(_) { try { ${name} = _; } catch {} }`,
  );
  // All on the first line, so that the lines of an error are the user's. The inner function lets the text declare a lerp of its own.
  const head = `(require, exports, { ${Object.keys(time)} }) => (() => { "use strict";`;
  const tail = `\n;return { exports, declared: { ${declared} }, variables: { ${variables} } }; })()\n//# sourceURL=${FILE}`;
  // biome-ignore lint/security/noGlobalEval: running the user's own code is the point, and new Function would shift its lines
  const run = globalThis.eval(head + script + tail);
  return () => run(require, {}, time);
}

/** Call it where the surroundings are in place. */
export function setupFrom(text: string, given: CheckOptions): Setup {
  const load = moduleOf(text);
  const { exports, declared } = load();
  const subject = exports.default ?? declared;
  const options = { ...exports.options, ...given };
  if (typeof subject.update !== "function")
    throw new Error("Write a function update(state, dt) that advances the state by dt.");
  const [dt, now] = parametersOf(subject.update);
  if (subject !== declared || (dt && !takesDtFirst(subject.update))) {
    if (!subject.init) throw new Error("Write a function init() that returns the starting state.");
    return setUp(subject as Subject, options);
  }

  // update(dt) and update() keep their state in variables, so each run has the whole text to itself.
  const functions = new WeakMap<object, Record<string, ((...args: unknown[]) => unknown) | undefined>>();
  const call =
    (name: string) =>
    (state: object, ...args: unknown[]) =>
      functions.get(state)?.[name]?.(...args);
  const ofVariables: Subject<object> = {
    init() {
      const { declared: own, variables } = load();
      functions.set(variables, own as never);
      own.init?.();
      return variables;
    },
    update: (state, dt, now) => void call("update")(state, dt, now),
    input: declared.input && ((state, event) => void call("input")(state, event)),
    read: declared.read && call("read"),
  };
  return setUp(ofVariables as Subject, options, {
    state: "",
    dt: dt ?? "dt",
    time: now,
    hasDt: !!dt,
    source: String(subject.update),
  });
}

/** What went wrong, and on which of the text's lines if that is known. */
export function troubleIn(text: string, error: unknown): { error: string; remark?: Diagnostic } {
  if (error instanceof SyntaxTrouble) return { error: error.message, remark: error.remark };
  const { stack = "" } = Object((error as Error | undefined)?.cause ?? error);
  const line = Number(new RegExp(`${FILE}:(\\d+)`).exec(stack)?.[1]);
  const code = text.split("\n")[line - 1];
  if (code === undefined) return { error: getMessage(error) };
  const remark = {
    text: getMessage(error),
    line,
    column: code.search(/\S|$/) + 1,
    length: code.trim().length,
  };
  return { error: `Line ${line}: ${remark.text}`, remark };
}
