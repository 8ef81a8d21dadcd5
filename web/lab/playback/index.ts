export { Playback, type Timeline } from "./playback.ts";
