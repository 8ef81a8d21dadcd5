// Loads a module whose default export takes one step: the user's own, or one that was generated from their scene.
import type { Program } from "acorn";
import { type CompileError, createDiagnostic, parseJavaScript, SourceError } from "../sim/compiler/index.ts";
import { describeValue, formatInteger, getMessage, InputError } from "../util/text/index.ts";

export type Fields = Record<string, Float32Array | Float64Array>;

export interface StepFunction {
  (fields: Fields, count: number, dt: number, time: number): void;
  /** A function that keeps the bodies elsewhere writes them back to `fields` with this. */
  copyBack?(): void;
}

/** Far more than any loop needs, and little enough to parse at once. */
export const MAX_MODULE_CHARACTERS = 1_000_000;
/** A loop that logs would otherwise print millions of lines. */
const MAX_LOGGED_LINES = 20;
const FILE_NAME = "step-module.js";
const EXAMPLE = "export default function (fields, count, dt, time) { … }";

function parse(text: string): Program {
  if (text.length > MAX_MODULE_CHARACTERS)
    throw new InputError(
      `It has more than ${formatInteger(MAX_MODULE_CHARACTERS)} characters, which is the limit.`,
    );
  try {
    return parseJavaScript(text);
  } catch (error) {
    const { span, message } = error as CompileError;
    const advice = text[span.start] === ":" ? " It must be JavaScript, with no type annotations." : "";
    throw new SourceError(createDiagnostic(text, span, message + advice));
  }
}

/** Returns the module as a script with the same lines, which sets `module.exports`. It runs nothing, and throws if the text is no such module. */
export function toScript(text: string): string {
  let script = text.replace(/^#!/, "//");
  let exportedName: string | undefined;
  const blank = (start: number, end: number, replacement = ""): void => {
    script =
      script.slice(0, start) + replacement + script.slice(start, end).replace(/.+/g, " ") + script.slice(end);
  };
  let hasDefault = /\bmodule\.exports\s*=/.test(text);
  for (const node of parse(text).body.toReversed()) {
    if (node.type === "ImportDeclaration" || ("source" in node && node.source))
      throw new SourceError(
        createDiagnostic(text, node, "It cannot import anything. Put the whole loop in this one file."),
      );
    if (node.type === "ExportDefaultDeclaration") {
      const { declaration } = node;
      const keywordsEnd = node.start + (/^export\s+default/.exec(text.slice(node.start))?.[0].length ?? 0);
      exportedName = declaration.type === "FunctionDeclaration" ? declaration.id?.name : undefined;
      if (!exportedName) blank(node.end, node.end, ";");
      blank(node.start, keywordsEnd, exportedName ? "" : "module.exports =");
      hasDefault = true;
    } else if (node.type === "ExportNamedDeclaration") {
      const local = node.specifiers.find(
        ({ exported }) => "name" in exported && exported.name === "default",
      )?.local;
      if (local && "name" in local) exportedName = local.name;
      blank(node.start, node.declaration?.start ?? node.end);
    }
  }
  if (!hasDefault && !exportedName) throw new InputError(`It has no default export. Write it as: ${EXAMPLE}`);
  return exportedName ? `${script}\n;module.exports = ${exportedName};` : script;
}

/** Runs the module. What it logs goes to standard error, which keeps the results apart. */
export function loadStepFunction(text: string): StepFunction {
  let loggedLines = 0;
  const log = (...values: unknown[]): unknown => loggedLines++ < MAX_LOGGED_LINES && console.error(...values);
  const module: { exports: unknown } = { exports: undefined };
  const code = `(module, console) => { "use strict"; { ${toScript(text)}\n} }\n//# sourceURL=${FILE_NAME}`;
  // biome-ignore lint/security/noGlobalEval: running this code is the point, and new Function would shift its lines
  globalThis.eval(code)(module, new Proxy({}, { get: () => log }));
  if (typeof module.exports !== "function")
    throw new InputError(
      `Its default export is ${describeValue(module.exports)}, not a function. Write it as: ${EXAMPLE}`,
    );
  return module.exports as StepFunction;
}

/** Says what a module threw, and on which of its lines. */
export function describeFailure(error: unknown): string {
  const line = new RegExp(`${FILE_NAME}:(\\d+)`).exec((error as Error | undefined)?.stack ?? "")?.[1];
  return line ? `It threw an error on line ${line}: ${getMessage(error)}` : getMessage(error);
}
