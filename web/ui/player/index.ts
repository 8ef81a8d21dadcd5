export { type Offer, Player } from "./player.ts";
export type { Rates } from "./rates.ts";
