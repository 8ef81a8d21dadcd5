// Rewrites the kernels' sources before AssemblyScript compiles them. Each field of a pass class becomes a module
// variable behind an accessor, and each kernel gets an exported entry point that loads those variables from the
// words that the host wrote. compile.ts then turns the variables into locals, which can stay in registers.
import { posix } from "node:path";
import type { KernelField, KernelManifest, KernelSources, PassClass } from "./parse.ts";

/** Replaces the text in [start, end). No edit adds a line, so compile errors keep the original line numbers. */
interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

function insertAt(position: number, text: string): TextEdit {
  return { start: position, end: position, text };
}

/** A column's variable holds its address. */
function getVariableType({ type }: KernelField): string {
  return type === "Column" ? "usize" : type;
}

function generateDeclaration(field: KernelField, variable: string): string {
  if (field.type === "Real") return `let ${variable}: Real;`;
  // A variable of a class type needs an initial value, and `changetype` needs an operand of the same size.
  const type = getVariableType(field);
  const zero = type === "f32" || type === "bool" ? `<${type}>0` : "<usize>0";
  return `let ${variable}: ${type} = changetype<${type}>(${zero});`;
}

function generateAccessors({ name, type }: KernelField, variable: string): string {
  if (type !== "Column") return `get ${name}(): ${type} { return ${variable}; }`;
  const getter = `get ${name}(): Column { return $.readColumn(${variable}); }`;
  const setter = `set ${name}(value: Column) { $.writeColumn(${variable}, value); }`;
  return `${getter} ${setter}`;
}

function generateLoad(field: KernelField, variable: string): string {
  const load = field.type === "Real" ? "$.loadSplat" : `load<${getVariableType(field)}>`;
  return `${variable} = ${load}(pass + ${4 * field.wordOffset});`;
}

function generateEntryPoint({ name, loop }: PassClass): string {
  const call = loop ? `${loop}(kernel, from, to)` : "kernel.run(from, to)";
  const body = `const kernel = changetype<${name}>(pass); kernel.read$${name}(pass); ${call};`;
  return ` export function run$${name}(pass: usize, from: i32, to: i32): void { ${body} }`;
}

function expandFile(file: string, source: string, classes: readonly PassClass[]): string {
  const edits: TextEdit[] = [];
  const footer = [`import * as $ from "./${posix.relative(posix.dirname(file), "runtime/pass")}";`];
  for (const passClass of classes) {
    const { name, node, base, ownFields, loop } = passClass;
    const loads: string[] = [];
    for (const field of ownFields) {
      const variable = `${name}$${field.name}`;
      const { start, end } = field.node.range;
      const endWithSemicolon = source[end] === ";" ? end + 1 : end;
      edits.push({ start, end: endWithSemicolon, text: generateAccessors(field, variable) });
      footer.push(generateDeclaration(field, variable));
      loads.push(generateLoad(field, variable));
    }
    if (base) loads.push(`this.read$${base.name}(pass);`);
    const closingBrace = node.range.end - 1;
    edits.push(insertAt(closingBrace, `read$${name}(pass: usize): void { ${loads.join(" ")} }`));
    if (loop !== undefined) edits.push(insertAt(node.range.end, generateEntryPoint(passClass)));
  }
  // The edits are applied from last to first, so that the earlier positions stay valid.
  let expanded = source;
  for (const { start, end, text } of edits.toReversed())
    expanded = expanded.slice(0, start) + text + expanded.slice(end);
  return `${expanded}\n${footer.join("\n")}\n`;
}

/** Returns the compiler's input: the rewritten sources, and an `index.ts` that exports every kernel. */
export function expandSources(sources: KernelSources, { classes, kernels }: KernelManifest): KernelSources {
  const expanded = new Map(sources);
  for (const [file, source] of sources) {
    const fileClasses = classes.filter((passClass) => passClass.file === file);
    if (fileClasses.length > 0) expanded.set(file, expandFile(file, source, fileClasses));
  }
  const exports = kernels.map(
    ({ name, file }) => `export { run$${name} as ${name} } from "./${file.replace(/\.ts$/, "")}";`,
  );
  return expanded.set("index.ts", exports.join("\n"));
}
