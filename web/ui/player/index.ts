export { Player } from "./player.ts";
export type { Rates } from "./rates.ts";
