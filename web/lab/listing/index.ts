// The code that a lane runs, written out as JavaScript for a student to read. tests/lab/listing.test.ts runs it against the lane.
export { type StepListing, writeStep } from "../../sim/scenes/listings.ts";
export { type LoopListing, type LoopState, traceFrame, writeLoop } from "./loop.ts";
