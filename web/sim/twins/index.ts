// The kernels of assembly/ in JavaScript: the same f32 operations in the same order, so the same bits.
export { copy, digest, flush } from "./columns.ts";
export { fly, interact, orbit, oscillate } from "./fields.ts";
export { emit } from "./fountain.ts";
export { attract, nearness, total } from "./gravity.ts";
export { kepler } from "./kepler.ts";
export { kick } from "./kick.ts";
export { findFastest, listNeighbours, packDiscs, sortDiscs, unpackDiscs } from "./pile-grid.ts";
export { solveContacts, weighContacts } from "./pile-solver.ts";
export { ease, shape } from "./swarm.ts";
export { cross } from "./tunnel.ts";
