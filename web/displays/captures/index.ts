export type { Capture } from "./capture.ts";
export { readCapture } from "./read.ts";
export { summarise } from "./summary.ts";
export { AmbiguousProcess } from "./swap-chains.ts";
