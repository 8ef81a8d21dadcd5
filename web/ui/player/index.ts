export { type MessageAction, Player } from "./player.ts";
export type { Rates } from "./rates.ts";
