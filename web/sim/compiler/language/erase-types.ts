// Removes TypeScript's annotations from a parsed source, which leaves the JavaScript that it stands for.
import type { AnyNode } from "acorn";

const ANNOTATION_KEYS = ["typeAnnotation", "returnType", "typeParameters", "typeArguments"];
const WRAPPER = /^TS(As|Satisfies|NonNull)Expression$|^TSTypeAssertion$/;

type Node = AnyNode & Record<string, unknown>;

function isOnlyAType(node: Node): boolean {
  const isTypeDeclaration = /^TS(Interface|TypeAlias)Declaration$/.test(node.type) || node.declare === true;
  return isTypeDeclaration || node.importKind === "type" || node.exportKind === "type";
}

/** It changes the tree in place, and returns the node that takes this one's place. Anything else of TypeScript's, such as an enum, stays. */
export function eraseTypes<Given extends AnyNode>(given: Given): Given {
  const node = given as unknown as Node;
  if (WRAPPER.test(node.type)) return eraseTypes(node.expression as Given);
  for (const key of ANNOTATION_KEYS) delete node[key];
  for (const [key, value] of Object.entries(node))
    if (Array.isArray(value))
      node[key] = value.filter((each) => !each || !isOnlyAType(each)).map((each) => each && eraseTypes(each));
    else if (typeof Object(value).type === "string") node[key] = eraseTypes(value as AnyNode);
  return given;
}
