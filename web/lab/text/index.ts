export * from "./decode.ts";
export * from "./format.ts";
export { InputError, messageOf, printable, quoted } from "./input-error.ts";
export { readNumber } from "./number.ts";
