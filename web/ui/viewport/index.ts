export { type Cell, keepsOwnColours } from "./composition.ts";
export { Pointer } from "./pointer.ts";
export { Surface } from "./surface.ts";
export { Viewport } from "./viewport.ts";
