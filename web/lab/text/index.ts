export { checkFileSize, decodeText, parseJson } from "./decode.ts";
export { duration, figure, listed, percent, percentBound, whole } from "./format.ts";
export { InputError, messageOf, printable, quoted } from "./input-error.ts";
