// Code that is allowed, but is likely not what was meant.
import type * as Syntax from "acorn";
import { Input, reach, type Term } from "../graph.ts";
import type { Place } from "./source-error.ts";

/** What one of the three functions leaves in the fields that it changes, and where it is named. */
export interface Outcome {
  readonly results: ReadonlyMap<string, Term>;
  readonly returns: boolean;
  readonly place: Place;
}

export type Slip = readonly [place: Place, text: string];

/** One of some names that differs from a word by its case, or by one letter added, dropped, changed or moved. */
export function nearest(word: string, names: Iterable<string>): string | undefined {
  const variants = (text: string): string[] =>
    [
      text,
      ...Array.from(
        text.length > 3 && text.length <= 40 ? text : "",
        (_, i) => text.slice(0, i) + text.slice(i + 1),
      ),
    ].map((each) => each.toLowerCase());
  const own = new Set(variants(word));
  return [...names].find((name) => name !== word && variants(name).some((each) => own.has(each)));
}

/** The parameters go by place, so a name can say one thing and hold another. */
export function slipsInUpdate({ params }: Syntax.Function): Slip[] {
  const [, second] = params;
  return second?.type === "Identifier" && second.name === "time"
    ? [[second, "This is given dt, not the time. Write update(b, dt, time)."]]
    : [];
}

export function slipsInMotion(
  fields: readonly string[],
  start?: Outcome,
  force?: Outcome,
  update?: Outcome,
): Slip[] {
  if (force?.returns && force.results.size === 0)
    return [[force.place, "What force returns is not used, so it pushes nothing. Set b.ax and b.ay."]];
  if (!force && !update && (start?.results.has("vx") || start?.results.has("vy")))
    return [
      [
        start.place,
        "A velocity moves nothing by itself. Add function force(b) {}, or b.x += b.vx * dt in update.",
      ],
    ];
  if (!force || !update) return [];
  const isField = (term: Term, name: string): boolean => term.op === "field" && fields[term.value] === name;
  const isDt = ({ op, value }: Term): boolean => op === "input" && value === Input.Dt;
  const twice = ["x", "y"].find((axis) =>
    reach([update.results.get(axis) ?? []].flat()).some(
      ({ op, args }) =>
        op === "+" &&
        args.some((term) => isField(term, axis)) &&
        args.some(
          (term) =>
            term.op === "*" && term.args.some(isDt) && term.args.some((part) => isField(part, `v${axis}`)),
        ),
    ),
  );
  return twice
    ? [
        [
          update.place,
          `With a force, the integrator already adds b.v${twice} * dt to b.${twice}, so this moves each body twice.`,
        ],
      ]
    : [];
}

/** A function that another library would call for you, where ours of the same job is missing. */
export function slipsInNames(tree: Syntax.Program, missing: readonly string[]): Slip[] {
  const others: Record<string, RegExp> = {
    start: /^(setup|init|create|spawn)$/,
    update: /^(draw|tick|step|loop|animate)$/,
    force: /^accelerat/,
  };
  return tree.body.flatMap((node): Slip[] => {
    if (node.type !== "FunctionDeclaration") return [];
    const { name } = node.id;
    const meant = nearest(name, missing) ?? missing.find((entry) => others[entry].test(name));
    return meant ? [[node.id, `Nothing calls ${name}. Did you mean ${meant}?`]] : [];
  });
}
