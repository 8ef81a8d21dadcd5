export { type Camera, fitCamera, type Rect, screenToWorld } from "./camera.ts";
export { ERROR_COLOUR_MAX, type Layer, type Picture } from "./picture.ts";
export { Renderer } from "./renderer.ts";
export { drawScenery, type LaneScenery } from "./scenery.ts";
export { tileArea } from "./tiling.ts";
