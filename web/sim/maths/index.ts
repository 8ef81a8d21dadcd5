export { cosTurns, expm1, log, sinTurns } from "./portable.ts";
