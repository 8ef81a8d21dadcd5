export type { Capture } from "./capture.ts";
export { readCapture } from "./read.ts";
export { summariseCapture } from "./summary.ts";
export { AmbiguousProcessError } from "./swap-chains.ts";
