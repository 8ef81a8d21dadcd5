/** The backends that can run the kernels, slowest first. All give bit-identical results. */
export const BACKENDS = ["js", "wasm", "simd"] as const;

/**
 * The code that steps a world: plain JavaScript, WebAssembly, or WebAssembly with SIMD.
 *
 * @example
 * const backend: Backend = "wasm";
 * const world = await createWorld({ backend });
 */
export type Backend = (typeof BACKENDS)[number];
