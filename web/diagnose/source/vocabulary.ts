// What the names in game code usually mean. They guide the search and the wording. A fault is always measured.

/** Splits `playerX` or `PLAYER_X` into "player x". */
export function toWords(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[^A-Za-z\d]+/g, " ")
    .trim()
    .toLowerCase();
}

/** The last name in a path: the `x` of `player.x` or of `xs[i].x`, and the `xs` of `xs[i]`. */
export function getLastName(path: string): string {
  return /[\w$]*$/.exec(path.replace(/\[[^\]]*\]/g, ""))?.[0] ?? "";
}

const DT =
  /(^| )(dt|delta|deltatime|elapsed|timestep|time step|frame time|time scale|seconds passed)( (time|ms|s|sec|secs|seconds|factor|scale|ratio))?$|^(ms|dts)$/;
const POSITION = /(^| )(x|y|z|p[xy]|left|top|pos|position|offset|scroll|distance)( [xyz12])?$/;
const MOTION =
  /(^| )([vd][xyz]|vel|velocity|speed|spin|angle|rotation|rot|alpha|opacity|scale|radius|zoom)( [xyz])?$/;

export const isDtName = (path: string): boolean => DT.test(toWords(getLastName(path)));
export const isPositionName = (path: string): boolean =>
  POSITION.test(toWords(getLastName(path))) && !/rot|scale|vel|speed|acc|force|delta/i.test(path);

/** A position, a velocity, an angle or the like, which a game changes steadily. */
export function isMotionName(path: string): boolean {
  const words = toWords(getLastName(path));
  return POSITION.test(words) || MOTION.test(words);
}

export const RANDOM_CALL = /(rand|rnd|rng|between|chance|roll)\w*\(/i;
export const INPUT_NAME =
  /key|press|held|down|input|cursor|button|control|mouse|pointer|touch(?!ing|es\()|pad/i;
export const PLAYER_NAME = /player|hero|ship|bird|paddle|avatar|character|car\b|dino|snake/i;
/** A frame counter with such a name feeds a meter, which is meant to differ between displays. */
export const METER_NAME = /fps|frame_?rate|frames_?(this|per|last|since)/i;

/** Words that do not say which object is meant. */
const GENERAL =
  /^(this|self|that|window|object|array|function|set|map|game|app|main|init|start|setup|scene|state|world|frame|loop|update|tick|step|animate|all|everything|canvas|screen|image|img|sprite|tile|text|shape|circle|rect|rectangle|line|path|entity|entitie|dest|item|obj|mesh|body|view|element|style|position|pos|velocity|vel|speed|rotation|scale|offset|next|new|ctx|context|graphics|post|pre|exports|module|prototype)s?$|render|html|web ?gl|canvas|batch|pipeline|(sprite|graphics|text|mask) pipe|buffer|geometry|system|submitter|draw|engine/;

/** The first of these names that says which object is meant, in words. Minified names are too short to. */
export function pickNoun(names: readonly string[]): string | undefined {
  return names.map(toWords).find((words) => /[a-z]{3}/.test(words) && !GENERAL.test(words));
}
