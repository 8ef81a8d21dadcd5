export { type MessageAction, Player } from "./player.ts";
export type { Rates } from "./rates.ts";
export { runInSlices } from "./slices.ts";
