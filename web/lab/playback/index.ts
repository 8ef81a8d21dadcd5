export { Playback, type Timeline } from "./playback.ts";
export type { SeekUnit } from "./playhead.ts";
export type { PointerState } from "./pointer-input.ts";
