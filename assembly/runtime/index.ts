export * from "./arrays";
export * from "./interleave";
export * from "./maths";
export { activeBodyCount, bodyIndex, Column, eachBody, eachBodyUnrolled, getBodyAddress, Pass } from "./pass";
export * from "./real";
export * from "./records";
