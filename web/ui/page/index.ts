export { Address, buildAddress, summariseSettings } from "./address.ts";
export { readAddress } from "./address-link.ts";
export { ChartsDrawer } from "./charts-drawer.ts";
export { showVerdict } from "./headline.ts";
export { InspectorDrawer } from "./inspector-drawer.ts";
export type { Page, Tab } from "./page.ts";
export { PlayerView } from "./player-view.ts";
export { createToast } from "./toast.ts";
