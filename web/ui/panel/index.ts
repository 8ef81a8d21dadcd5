export { buildPanel } from "./panel.ts";
export { withScene } from "./scene.ts";
