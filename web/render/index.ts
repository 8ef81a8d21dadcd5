export { type Camera, fitCamera, type Rect, tile, toWorld } from "./camera.ts";
export { HOTTEST_ERROR, LARGEST_STRIDE, type Layer, type Picture, Renderer } from "./renderer.ts";
export { drawScenery } from "./scenery.ts";
