export { type Capture, summarise } from "./capture.ts";
export { readCapture } from "./read.ts";
export { AmbiguousProcess } from "./streams.ts";
