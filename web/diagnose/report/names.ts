// What to call an object. Its name comes from the code that moves it or draws it, or it has none.
import { quote, toPrintable, toSingular } from "../../util/text/index.ts";
import type { PageFault } from "../page/fault.ts";
import type { ObjectType, Surface } from "../page/recording.ts";
import { isMotionName, pickNoun } from "../source/vocabulary.ts";

export const WHOLE_GAME = "the whole game";

/** A function further up the stack draws the whole scene, and its name says nothing about one object. */
const MAX_DRAWING_DEPTH = 3;

/** From a function such as `drawBall`, or a method of a class such as `Ball`. WebGL is drawn by the engine. */
function findDrawnName({ stack, surface, shape }: ObjectType): string | undefined {
  if (surface === 0 || /mesh|sprite|point/.test(shape)) return undefined;
  return pickNoun(
    stack.slice(0, MAX_DRAWING_DEPTH).flatMap((entry) => {
      const [className, functionName] = entry.split(".");
      return [/^(?:draw|render|paint|show)_?([A-Z_]\w+)/.exec(functionName)?.[1] ?? "", className];
    }),
  );
}

/** Such as "the ball (a circle on #game)". `isMany` is for several objects with one fault. */
export function nameObject(
  type: ObjectType,
  surfaces: readonly Surface[],
  owner?: string,
  isMany = false,
): string {
  const { shape, label, surface, stack } = type;
  // An icon font's characters show nothing in a terminal.
  if (shape === "text" && /^\p{Co}+$/u.test(label)) return "an icon";
  if (shape === "text")
    return `the ${label === "#" ? "number" : `text ${quote(label)}`}${surface === 0 ? ` in ${stack[0]}` : ""}`;
  if (surface === 0) return isMany ? `each element like ${label}` : `the element ${label}`;
  const drawn = `${shape}${label ? ` from ${label}` : ""} on ${surfaces[surface]?.name ?? "a canvas"}`;
  const one = `${/^[aeiou]/.test(shape) ? "an" : "a"} ${drawn}`;
  const noun = owner ?? findDrawnName(type);
  if (!noun) return isMany ? `each ${drawn}` : one;
  return isMany ? `each ${toSingular(noun)} (${one})` : `the ${noun} (${one})`;
}

export function nameFault(
  { type, property, sites, isMany, isWholeGame, isSeenDirectly }: PageFault,
  surfaces: readonly Surface[],
): string {
  if (isWholeGame) return WHOLE_GAME;
  const { syntax, library } = sites[0]?.authored ?? {};
  // What spawns is not the object whose timer spawns it, and a camera moves everything but itself.
  const movesItsOwner =
    syntax && !library && property !== "spawns" && /update|sum|set|call/.test(syntax.kind);
  if (movesItsOwner && /cam(era)?$|scroll|viewport/.test(syntax.owner ?? "")) return `the ${syntax.owner}`;
  // A speed or a timer may belong to one object and affect another.
  const isItsOwn = movesItsOwner && (isSeenDirectly || (isMotionName(syntax.target) && !findDrawnName(type)));
  return toPrintable(nameObject(type, surfaces, isItsOwn ? syntax.owner : undefined, isMany));
}
