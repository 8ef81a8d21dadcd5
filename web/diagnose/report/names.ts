// What a player would call a thing, from the code that drew or moved it.
import { quote, toSingular } from "../../util/text/index.ts";
import type { Kind, Surface } from "../page/recording.ts";
import type { Place } from "../source/scripts.ts";

/** Words that say nothing of which thing it is. */
const GENERAL =
  /^(this|self|that|window|object|array|function|set|map|game|app|main|scene|state|world|frame|loop|all|everything|canvas|screen|image|img|sprite|tile|text|shape|circle|rect|rectangle|line|path|entity|entitie|dest|item|obj|mesh|body|element|style|position|pos|rotation|scale|ctx|context|graphics|post|pre)s?$|render|html|web ?gl|canvas|batch|pipeline|(sprite|graphics|text|mask) pipe|buffer|geometry|system|submitter|draw|engine/;

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[_$\s]+/g, " ")
    .trim()
    .toLowerCase();

function nounOf({ stack, surface, shape }: Kind, line: Place | undefined): string | undefined {
  const flat = surface > 0 && !/mesh|sprite|point/.test(shape);
  const drawers = (flat ? stack.slice(0, 4) : []).flatMap((entry) => {
    const [type, name] = entry.split(".");
    return [/^(?:draw|render|paint|show)_?([A-Z_]\w+)/.exec(name)?.[1] ?? "", type];
  });
  const parts = line?.own ? (line.target ?? "").replace(/\[.*?\]/g, "").split(".") : [];
  const moved =
    parts.length > 1 ? parts.slice(0, -1) : [/^(\w{3,}?)_?(X|Y|Angle)$/.exec(parts[0] ?? "")?.[1] ?? ""];
  return [...drawers, ...moved].map(wordsOf).find((words) => /[a-z]{3}/.test(words) && !GENERAL.test(words));
}

/** Such as "the ball (a circle on #game)". `many` is for several things with one fault. */
export function nameOf(kind: Kind, surfaces: readonly Surface[], line?: Place, many = false): string {
  const { shape, label, surface, stack } = kind;
  if (shape === "text")
    return `the ${label === "#" ? "number" : `text ${quote(label)}`}${surface === 0 ? ` in ${stack[0]}` : ""}`;
  if (surface === 0) return many ? `each element like ${label}` : `the element ${label}`;
  const thing = `${shape}${label ? ` from ${label}` : ""} on ${surfaces[surface]?.name ?? "a canvas"}`;
  const one = `${/^[aeiou]/.test(shape) ? "an" : "a"} ${thing}`;
  const noun = nounOf(kind, line);
  if (!noun) return many ? `each ${thing}` : one;
  return many ? `each ${toSingular(noun)} (${one})` : `the ${noun} (${one})`;
}
