// The code on each side of a pass: the host writes a word for each field, and the kernel reads them back.
import { posix } from "node:path";
import { type Description, type Field, HOST_TYPES, type PassClass, type Sources } from "./describe.ts";

function writing({ name, type, word }: Field): string {
  if (type === "Real" || type === "f32") return `floats[at + ${word}] = given.${name};`;
  const host = HOST_TYPES[type];
  const value = host === "boolean" ? `+given.${name}` : `given.${name}`;
  return `ints[at + ${word}] = ${value}${host === "Floats" || host === "Ints" ? ".address" : ""};`;
}

/** For each kernel, an interface of its arguments and a `Kernel` of the same name. */
export function hostBindings({ classes, kernels, constants }: Description): string {
  const interfaces = classes.map(
    ({ name, base, ownFields }) => `export interface ${name}${base ? ` extends ${base.name}` : ""} {
${ownFields.map((field) => `  ${field.name}: ${HOST_TYPES[field.type] ?? field.type};\n`).join("")}}`,
  );
  const values = kernels.map(
    ({ name, fields, barrier }, number) => `export const ${name}: Kernel<${name}> = {
  number: ${number},
  isBarrier: ${barrier !== undefined},
  grain: ${barrier || 2 ** 27},
  write(given, { ${[/floats\[/, /ints\[/].flatMap((use, i) => (use.test(fields.map(writing).join()) ? ["floats", "ints"][i] : []))} }, at) {
${fields.map((field) => `    ${writing(field)}\n`).join("")}  },
};`,
  );
  return `// Made from assembly/ by scripts/kernels. Edits here are lost.
import type { Floats, Ints, Kernel } from "./kernel.ts";

export const KERNEL_NAMES = ${JSON.stringify(kernels.map(({ name }) => name))};
export const MOST_ARGUMENTS = ${Math.max(...kernels.map(({ fields }) => fields.length))};

${[...constants.values(), ...interfaces, ...values].join("\n\n")}
`;
}

/** Rewrites a file's pass classes so that each field is a variable, which `optimise` then keeps in a register. */
function expand(file: string, text: string, classes: readonly PassClass[]): string {
  const edits: [start: number, end: number, text: string][] = [];
  const added = [`import * as $ from "./${posix.relative(posix.dirname(file), "runtime/pass")}";`];
  for (const { name: owner, node, base, ownFields, loop } of classes) {
    const reads = ownFields.map(({ name, type, word, node: { range } }) => {
      const variable = `${owner}$${name}`;
      const stored = type === "Column" ? "usize" : type;
      const accessors =
        type === "Column"
          ? `get ${name}(): Column { return $.read(${variable}); } set ${name}(value: Column) { $.write(${variable}, value); }`
          : `get ${name}(): ${type} { return ${variable}; }`;
      edits.push([range.start, range.end + Number(text[range.end] === ";"), accessors]);
      added.push(
        `let ${variable}: ${stored}${type === "Real" ? "" : ` = changetype<${stored}>(<${/^(f32|bool)$/.test(type) ? type : "usize"}>0)`};`,
      );
      return `${variable} = ${type === "Real" ? "$.loadSplat" : `load<${stored}>`}(pass + ${4 * word});`;
    });
    if (base) reads.push(`this.read$${base.name}(pass);`);
    edits.push([
      node.range.end - 1,
      node.range.end - 1,
      `read$${owner}(pass: usize): void { ${reads.join(" ")} }`,
    ]);
    if (loop === undefined) continue;
    const call = loop ? `${loop}(kernel, from, to)` : "kernel.run(from, to)";
    const body = `const kernel = changetype<${owner}>(pass); kernel.read$${owner}(pass); ${call};`;
    edits.push([
      node.range.end,
      node.range.end,
      ` export function run$${owner}(pass: usize, from: i32, to: i32): void { ${body} }`,
    ]);
  }
  // Every line keeps its number, so the compiler's errors point into the file as it was written.
  const edited = edits.reduceRight(
    (whole, [start, end, part]) => whole.slice(0, start) + part + whole.slice(end),
    text,
  );
  return `${edited}\n${added.join("\n")}\n`;
}

/** What the compiler is given: the sources expanded, and an `index.ts` that exports every kernel. */
export function expandSources(sources: Sources, { classes, kernels }: Description): Sources {
  const expanded = new Map(sources);
  for (const [file, text] of sources) {
    const own = classes.filter((each) => each.file === file);
    if (own.length > 0) expanded.set(file, expand(file, text, own));
  }
  const exports = kernels.map(
    ({ name, file }) => `export { run$${name} as ${name} } from "./${file.slice(0, -3)}";`,
  );
  return expanded.set("index.ts", exports.join("\n"));
}
