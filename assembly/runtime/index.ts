export * from "./arrays";
export * from "./maths";
export * from "./pairs";
export { activeBodies, addressIn, bodyIndex, Column, eachBody, eachBodyUnrolled, Pass } from "./pass";
export * from "./real";
export * from "./records";
