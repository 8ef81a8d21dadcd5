// Reads the kernels' descriptions out of assembly/. Both sides take their layout from these.
import { ClassDeclaration, EnumDeclaration, FieldDeclaration, type Node, Parser } from "assemblyscript";

/** Each file's text, by its path within assembly/. */
export type Sources = ReadonlyMap<string, string>;

export interface Field {
  readonly name: string;
  readonly type: string;
  /** Its place among the pass's arguments. */
  readonly word: number;
  readonly node: Node;
}

/** A class that extends `Pass`. */
export interface PassClass {
  readonly name: string;
  readonly file: string;
  readonly node: Node;
  readonly base: PassClass | undefined;
  /** The names of its fields and methods, inherited ones included. */
  readonly members: readonly string[];
  readonly ownFields: readonly Field[];
  readonly fields: readonly Field[];
  /** The argument of `@kernel`, or "" if it has none. Undefined for a class that only lends its fields. */
  readonly loop: string | undefined;
  /** The same for `@barrier`. */
  readonly barrier: string | undefined;
}

export interface Description {
  readonly classes: readonly PassClass[];
  readonly kernels: readonly PassClass[];
  /** The exported enums and plain numbers, as source, by name. */
  readonly constants: ReadonlyMap<string, string>;
}

/** The host's type for each type that a field may have, enums apart. */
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

/** The methods that each of `@kernel`'s loops calls. */
const NEEDS: Record<string, string[]> = {
  "": ["run"],
  eachBody: ["each"],
  eachBodyUnrolled: ["each"],
  integrate: ["ax", "ay"],
};

function decorator({ decorators }: ClassDeclaration, name: string): string | undefined {
  const found = decorators?.find((each) => each.name.range.toString() === `@${name}`);
  return found && (found.args?.[0]?.range.toString() ?? "");
}

function refuse({ range }: Node, problem: string): never {
  throw new Error(`assembly/${range.source.normalizedPath}:${range.source.lineAt(range.start)}: ${problem}`);
}

export function describe(sources: Sources): Description {
  const parser = new Parser();
  for (const [file, text] of sources) parser.parseFile(text, file, true);
  const statements = parser.sources.flatMap((source) => source.statements);

  const constants = new Map<string, string>();
  for (const node of statements) {
    const [, name, value] =
      /^export const (\w+)(?:: \w+)? = (-?[\d.]+(?:e-?\d+)?);?$/.exec(node.range.toString()) ?? [];
    const key = node instanceof EnumDeclaration ? node.name.text : name;
    if (!key || node.range.source.normalizedPath.startsWith("runtime/real")) continue;
    if (constants.has(key)) refuse(node, `Two constants are named ${key}, and the host sees both.`);
    constants.set(key, name ? `export const ${name} = ${value};` : node.range.toString());
  }

  const declarations = statements.filter((node) => node instanceof ClassDeclaration);
  function passClass(node: ClassDeclaration): PassClass | undefined {
    const name = node.name.text;
    const baseName = node.extendsType?.range.toString();
    const baseNode = declarations.find((other) => other !== node && other.name.text === baseName);
    const base = baseNode && passClass(baseNode);
    const loop = decorator(node, "kernel");
    if (!base && baseName !== "Pass")
      return loop === undefined ? undefined : refuse(node, `The kernel ${name} must extend Pass or Force.`);
    if (declarations.some((other) => other !== node && other.name.text === name))
      refuse(node, `Two classes are named ${name}.`);

    const ownMembers = node.members.map((member) => member.name.text);
    const again = node.members.find((member) => base?.members.includes(member.name.text));
    if (again)
      refuse(again, `${name} has ${again.name.text} already, from ${baseName}, and cannot override it.`);
    const all = [...(base?.members ?? []), ...ownMembers];
    const missing = (NEEDS[loop ?? "none"] ?? []).find((method) => !all.includes(method));
    if (missing) refuse(node, `${name} needs a method named ${missing}.`);

    const inherited = base?.fields ?? [];
    const members = node.members.filter((member) => member instanceof FieldDeclaration);
    const ownFields = members.map((member, index): Field => {
      const field = { name: member.name.text, type: member.type?.range.toString() ?? "" };
      if (member.initializer || !(Object.hasOwn(HOST_TYPES, field.type) || constants.has(field.type)))
        refuse(
          member,
          `${field.name} is an argument, so it takes no value here, and its type is an enum or one of ${Object.keys(HOST_TYPES).join(", ")}.`,
        );
      return { ...field, word: inherited.length + index, node: member };
    });
    const file = node.range.source.normalizedPath;
    return {
      name,
      members: all,
      file,
      node,
      base,
      ownFields,
      fields: [...inherited, ...ownFields],
      loop,
      barrier: decorator(node, "barrier"),
    };
  }
  const classes = declarations.flatMap((node) => passClass(node) ?? []);
  return { classes, kernels: classes.filter(({ loop }) => loop !== undefined), constants };
}
