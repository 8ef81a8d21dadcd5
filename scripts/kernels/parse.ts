// Parses the kernel classes in assembly/. The host's bindings and the WebAssembly are both generated from the
// result, so they always agree on how a kernel's arguments are laid out.
import { ClassDeclaration, EnumDeclaration, FieldDeclaration, type Node, Parser } from "assemblyscript";

/** Each file's text, by its path within assembly/. */
export type KernelSources = ReadonlyMap<string, string>;

/** A field of a pass class, which is one of the kernel's arguments. */
export interface KernelField {
  readonly name: string;
  readonly type: string;
  /** Its offset in the argument block, in 32-bit words. */
  readonly wordOffset: number;
  readonly node: Node;
}

/** A class that extends `Pass`, directly or through other classes. */
export interface PassClass {
  readonly name: string;
  readonly file: string;
  readonly node: Node;
  readonly base: PassClass | undefined;
  /** The names of its fields and methods, including inherited ones. */
  readonly members: readonly string[];
  readonly ownFields: readonly KernelField[];
  /** Its inherited fields, followed by its own. */
  readonly fields: readonly KernelField[];
  /** The argument of `@kernel`: "" for a bare decorator, and undefined for a base class without one. */
  readonly loop: string | undefined;
  /** The argument of `@barrier`, which is a grain size: "" for a bare decorator, and undefined without one. */
  readonly barrier: string | undefined;
}

export interface KernelManifest {
  readonly classes: readonly PassClass[];
  /** The classes that have `@kernel`. */
  readonly kernels: readonly PassClass[];
  /** The TypeScript source of each exported enum and numeric constant, by name. */
  readonly constants: ReadonlyMap<string, string>;
}

/** The host's type for each type that a field may have. A field may also be an enum, which keeps its name. */
export const HOST_TYPES: Readonly<Record<string, string>> = {
  Real: "number",
  f32: "number",
  i32: "number",
  bool: "boolean",
  Column: "Floats",
  Floats: "Floats",
  Reals: "Floats",
  Ints: "Ints",
};

/** The methods that a kernel must have, by the argument of its `@kernel`. */
const REQUIRED_METHODS: Record<string, string[]> = {
  "": ["run"],
  eachBody: ["each"],
  eachBodyUnrolled: ["each"],
  integrate: ["ax", "ay"],
};

/** Matches an exported number literal, and captures its name and value. */
const NUMERIC_CONSTANT = /^export const (\w+)(?:: \w+)? = (-?[\d.]+(?:e-?\d+)?);?$/;

/** Returns the source of a decorator's argument, "" if it has none, or undefined if the class lacks the decorator. */
function readDecorator({ decorators }: ClassDeclaration, name: string): string | undefined {
  const decorator = decorators?.find((each) => each.name.range.toString() === `@${name}`);
  if (!decorator) return undefined;
  return decorator.args?.[0]?.range.toString() ?? "";
}

function throwCompileError({ range }: Node, message: string): never {
  throw new Error(`assembly/${range.source.normalizedPath}:${range.source.lineAt(range.start)}: ${message}`);
}

/** Returns the host's copy of a statement that declares an enum or exports a number. */
function parseConstant(node: Node): { name: string; source: string } | undefined {
  if (node instanceof EnumDeclaration) return { name: node.name.text, source: node.range.toString() };
  const match = NUMERIC_CONSTANT.exec(node.range.toString());
  if (!match) return undefined;
  const [, name, value] = match;
  return { name, source: `export const ${name} = ${value};` };
}

function collectConstants(statements: readonly Node[]): Map<string, string> {
  const constants = new Map<string, string>();
  for (const node of statements) {
    const constant = parseConstant(node);
    // The SIMD and scalar builds have different values of WIDTH, so the host gets neither.
    if (!constant || node.range.source.normalizedPath.startsWith("runtime/real")) continue;
    if (constants.has(constant.name))
      throwCompileError(
        node,
        `Two constants are named ${constant.name}. The host imports both, so rename one.`,
      );
    constants.set(constant.name, constant.source);
  }
  return constants;
}

function parseField(
  node: FieldDeclaration,
  wordOffset: number,
  constants: KernelManifest["constants"],
): KernelField {
  const name = node.name.text;
  const type = node.type?.range.toString() ?? "";
  if (node.initializer)
    throwCompileError(
      node,
      `The field ${name} is an argument from the host, so it cannot have an initial value.`,
    );
  if (!Object.hasOwn(HOST_TYPES, type) && !constants.has(type)) {
    const validTypes = Object.keys(HOST_TYPES).join(", ");
    throwCompileError(
      node,
      `The field ${name} is an argument from the host, so its type must be an enum or one of ${validTypes}.`,
    );
  }
  return { name, type, wordOffset, node };
}

/** Returns undefined for a class that does not extend `Pass`. */
function parsePassClass(
  node: ClassDeclaration,
  allClasses: readonly ClassDeclaration[],
  constants: KernelManifest["constants"],
): PassClass | undefined {
  const findOtherClass = (name: string | undefined): ClassDeclaration | undefined =>
    allClasses.find((other) => other !== node && other.name.text === name);
  const name = node.name.text;
  const baseName = node.extendsType?.range.toString();
  const baseNode = findOtherClass(baseName);
  const base = baseNode && parsePassClass(baseNode, allClasses, constants);
  const loop = readDecorator(node, "kernel");
  if (!base && baseName !== "Pass") {
    if (loop !== undefined) throwCompileError(node, `The kernel ${name} must extend Pass or Force.`);
    return undefined;
  }
  if (findOtherClass(name)) throwCompileError(node, `Two classes are named ${name}. Rename one.`);

  // A kernel is a bare address with no class tag, so a virtual call could not find an override.
  const override = node.members.find((member) => base?.members.includes(member.name.text));
  if (override)
    throwCompileError(
      override,
      `${name} inherits ${override.name.text} from ${baseName} and cannot override it.`,
    );

  const members = [...(base?.members ?? []), ...node.members.map((member) => member.name.text)];
  const requiredMethods = loop === undefined ? [] : (REQUIRED_METHODS[loop] ?? []);
  const missingMethod = requiredMethods.find((method) => !members.includes(method));
  if (missingMethod) throwCompileError(node, `${name} needs a method named ${missingMethod}.`);

  const inheritedFields = base?.fields ?? [];
  const ownFields = node.members
    .filter((member) => member instanceof FieldDeclaration)
    .map((member, index) => parseField(member, inheritedFields.length + index, constants));
  return {
    name,
    file: node.range.source.normalizedPath,
    node,
    base,
    members,
    ownFields,
    fields: [...inheritedFields, ...ownFields],
    loop,
    barrier: readDecorator(node, "barrier"),
  };
}

/** Throws an error with a file and line if a class or a constant breaks the rules for kernels. */
export function parseKernels(sources: KernelSources): KernelManifest {
  const parser = new Parser();
  for (const [file, text] of sources) parser.parseFile(text, file, true);
  const statements = parser.sources.flatMap((source) => source.statements);

  const constants = collectConstants(statements);
  const declarations = statements.filter((node) => node instanceof ClassDeclaration);
  const classes = declarations.flatMap((node) => parsePassClass(node, declarations, constants) ?? []);
  return { classes, kernels: classes.filter(({ loop }) => loop !== undefined), constants };
}
