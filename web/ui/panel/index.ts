export { buildPanel } from "./panel.ts";
export { openScene } from "./scene.ts";
