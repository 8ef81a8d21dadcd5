/** The ways to run the kernels, slowest first. All give bit-identical results. */
export const BACKENDS = ["js", "wasm", "simd"] as const;
export type Backend = (typeof BACKENDS)[number];
