export { evenly, noise, saltOf } from "./noise.ts";
export { cosTurns, expm1, log, sinTurns } from "./portable.ts";
export { countWhile } from "./search.ts";
