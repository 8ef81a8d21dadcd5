// Generates the host's side of each kernel: TypeScript that writes one word for each argument into the world's
// memory. The code from expand.ts reads those words back.
import { HOST_TYPES, type KernelField, type KernelManifest, type PassClass } from "./parse.ts";

/** A grain size larger than any range, so a barrier that names no grain size stays on one thread. */
const SINGLE_THREAD_GRAIN_SIZE = 2 ** 27;

function isFloat({ type }: KernelField): boolean {
  return type === "Real" || type === "f32";
}

function generateStore(field: KernelField): string {
  const { name, type, wordOffset } = field;
  const target = `${isFloat(field) ? "floats" : "ints"}[offset + ${wordOffset}]`;
  switch (HOST_TYPES[type]) {
    case "boolean":
      return `${target} = +args.${name};`;
    case "Floats":
    case "Ints":
      return `${target} = args.${name}.address;`;
    default:
      return `${target} = args.${name};`;
  }
}

function generateInterface({ name, base, ownFields }: PassClass): string {
  return [
    `export interface ${name}${base ? ` extends ${base.name}` : ""} {`,
    ...ownFields.map((field) => `  ${field.name}: ${HOST_TYPES[field.type] ?? field.type};`),
    "}",
  ].join("\n");
}

function generateKernel({ name, fields, barrier }: PassClass, id: number): string {
  // The type checker rejects an unused variable, so only the views that are written to are destructured.
  const views = new Set(fields.map((field) => (isFloat(field) ? "floats" : "ints")));
  return [
    `export const ${name}: Kernel<${name}> = {`,
    `  number: ${id},`,
    `  isBarrier: ${barrier !== undefined},`,
    `  grain: ${barrier || SINGLE_THREAD_GRAIN_SIZE},`,
    `  writeArguments(args, { ${[...views].join(", ")} }, offset) {`,
    ...fields.map((field) => `    ${generateStore(field)}`),
    "  },",
    "};",
  ].join("\n");
}

/** Returns a module that has, for each kernel, an interface of its arguments and a `Kernel` of the same name. */
export function generateHostBindings({ classes, kernels, constants }: KernelManifest): string {
  const declarations = [
    ...constants.values(),
    ...classes.map(generateInterface),
    ...kernels.map(generateKernel),
  ];
  return `// Generated from assembly/ by scripts/kernels. Do not edit.
import type { Floats, Ints, Kernel } from "./kernel.ts";

export const KERNEL_NAMES = ${JSON.stringify(kernels.map(({ name }) => name))};
export const MAX_ARGUMENT_WORDS = ${Math.max(...kernels.map(({ fields }) => fields.length))};

${declarations.join("\n\n")}
`;
}
