export { buildPanel } from "./panel.ts";
export { lanesFor, withScene } from "./scene.ts";
