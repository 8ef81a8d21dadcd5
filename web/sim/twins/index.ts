// The kernels of assembly/ in JavaScript: the same f32 operations in the same order, so the same bits.
export { copy, digest, flush } from "./columns.ts";
export { fly } from "./fields.ts";
export { emit } from "./fountain.ts";
export { kick } from "./kick.ts";
export { ease, shape } from "./swarm.ts";
