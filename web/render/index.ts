export { type Camera, fitCamera, type Rect, tile, toWorld } from "./camera.ts";
export { HOTTEST_ERROR, type Layer, type Picture } from "./picture.ts";
export { Renderer } from "./renderer.ts";
export { drawScenery } from "./scenery.ts";
