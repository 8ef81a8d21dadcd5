export { Address, buildAddress, readAddress, summariseSettings } from "./address.ts";
export { ChartsDrawer } from "./charts-drawer.ts";
export { showVerdict } from "./headline.ts";
export type { Page, Tab } from "./page.ts";
export { PlayerView } from "./player-view.ts";
export { toast } from "./toast.ts";
