/** The kernels in JavaScript, from scripts/kernels: bound to a memory, it gives each by name. */
declare module "virtual:kernels/js" {
  export default function bind(memory: ArrayBufferLike): Record<string, unknown>;
}

/** A binary in base64: `simd`, `wasm`, or either with `-shared` for threads. */
declare module "virtual:kernels/*" {
  const binary: string;
  export default binary;
}

/** A module bundled into a string, from scripts/script-plugin.ts. */
declare module "virtual:script/*" {
  const source: string;
  export default source;
}
