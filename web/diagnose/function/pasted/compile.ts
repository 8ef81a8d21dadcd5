// Turns the editor's text, which may be a script or a module in JavaScript or TypeScript, into a function that runs it.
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
import type { CheckOptions } from "../options.ts";
import type { Subject } from "../subject.ts";

export const FILE_NAME = "your-code.js";
/** This far past a JavaScript error is searched for TypeScript's syntax. */
const TYPE_LOOKAHEAD = 12;
/** The packages that have a stand-in, and its name. */
const ENGINE_GLOBALS: Record<string, string> = { phaser: "Phaser", three: "THREE", "pixi.js": "PIXI" };

class PastedSyntaxError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    super(`Syntax error at line ${diagnostic.line}, column ${diagnostic.column}: ${diagnostic.text}`);
    this.diagnostic = diagnostic;
  }
}

/** One evaluation of the text. */
export interface Module {
  readonly exports: { default?: Partial<Subject>; options?: CheckOptions };
  /** Everything that it declares at the top level, as live properties. */
  readonly declared: Record<string, unknown>;
}

/** Whichever parser got further read the language that was meant. */
function chooseSyntaxError(
  text: string,
  asJavaScript: CompileError | undefined,
  asTypeScript: unknown,
): PastedSyntaxError {
  const { pos = 0, loc } = asTypeScript as { pos?: number; loc?: { line: number } };
  // An error in the transformed code has the right line, but not the right offset.
  const isAfterTransform = asTypeScript instanceof Object && "raisedAt" in asTypeScript;
  const start = isAfterTransform ? text.split("\n", (loc?.line ?? 1) - 1).join("\n").length + 1 : pos;
  if (asJavaScript) {
    const hasTypes = /[\w)]\s*:|\b(interface|type|enum|as)\b|<\w/.test(
      text.slice(0, asJavaScript.span.end + TYPE_LOOKAHEAD),
    );
    if (asJavaScript.span.start >= start || !hasTypes)
      return new PastedSyntaxError(createDiagnostic(text, asJavaScript.span, asJavaScript.message));
  }
  const cause =
    start >= text.trimEnd().length ? UNEXPECTED_END : getMessage(asTypeScript).replace(/ \(\d+:\d+\)$/, "");
  return new PastedSyntaxError(createDiagnostic(text, { start, end: start + 1 }, `${cause}.`));
}

/** The text as a plain script with the same lines, and the names that it declares. */
function toScript(text: string): { script: string; names: string[] } {
  let javaScriptError: CompileError | undefined;
  try {
    parseJavaScript(text);
  } catch (error) {
    javaScriptError = error as CompileError;
  }
  try {
    const { code } = transform(text, {
      transforms: javaScriptError ? ["typescript", "imports"] : ["imports"],
      disableESTransforms: true,
    });
    const ids = parse(code, { ecmaVersion: "latest" }).body.flatMap((node) => {
      if (node.type === "VariableDeclaration") return node.declarations.map(({ id }) => id);
      return node.type === "FunctionDeclaration" || node.type === "ClassDeclaration" ? node.id : [];
    });
    // The transform's own variables start with an underscore.
    return {
      script: code,
      names: ids.flatMap((id) => (id.type === "Identifier" && id.name[0] !== "_" ? id.name : [])),
    };
  } catch (error) {
    throw chooseSyntaxError(text, javaScriptError, error);
  }
}

function require(name: string, globals: Record<string, unknown>): unknown {
  if (name === "timestep-lab/time") return { ...time, lockFrameRate: globals.lockFrameRate };
  if (Object.hasOwn(ENGINE_GLOBALS, name)) return globals[ENGINE_GLOBALS[name]];
  throw new Error(
    `Only timestep-lab/time, phaser, three and pixi.js can be imported here, not ${quote(name)}. In a terminal, timestep-lab check loads any module, and timestep-lab audit plays a whole page.`,
  );
}

/** Returns a function that runs the text afresh. The `globals` that it is given must have the names in `globalNames`. */
export function compile(
  text: string,
  globalNames: readonly string[],
): (globals: Record<string, unknown>) => Module {
  const { script, names } = toScript(text);
  const accessors = [...new Set(names)].map(
    (name) => `get ${name}() { return ${name}; }, set ${name}(_) { try { ${name} = _; } catch {} }`,
  );
  // It is all on the first line, so that an error's line is the user's. The inner function lets the text declare its own lerp.
  const head = `(require, exports, { ${Object.keys(time).filter((name) => !globalNames.includes(name))} }, { ${globalNames} }) => (() => { "use strict";`;
  const tail = `\n;return { exports, declared: { ${accessors} } }; })()\n//# sourceURL=${FILE_NAME}`;
  // biome-ignore lint/security/noGlobalEval: running the user's own code is the point, and new Function would shift its lines
  const run = globalThis.eval(head + script + tail);
  return (globals) => run((name: string) => require(name, globals), {}, time, globals);
}

/** What went wrong, and on which of the text's lines if that is known. */
export function describeError(text: string, error: unknown): { error: string; diagnostic?: Diagnostic } {
  if (error instanceof PastedSyntaxError) return { error: error.message, diagnostic: error.diagnostic };
  const { stack = "" } = Object((error as Error | undefined)?.cause ?? error);
  const line = Number(new RegExp(`${FILE_NAME}:(\\d+)`).exec(stack)?.[1]);
  const code = text.split("\n")[line - 1];
  const isUndefinedName = /\b\w+ is not defined\.?$/.test(getMessage(error));
  const advice =
    " Declare it in the pasted code. To test a whole game as it is, run timestep-lab audit on its page.";
  const message = isUndefinedName ? getMessage(error).replace(/\.?$/, `.${advice}`) : getMessage(error);
  if (code === undefined) return { error: message };
  return {
    error: `Line ${line}: ${message}`,
    diagnostic: { text: message, line, column: code.search(/\S|$/) + 1, length: code.trim().length },
  };
}
