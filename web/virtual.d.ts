/** The kernels in JavaScript, from scripts/kernels: bound to a memory, it gives each by name. */
declare module "virtual:kernels/js" {
  export default function bind(memory: ArrayBufferLike): Record<string, unknown>;
}

/** The functions that an exported scene may call, in WebAssembly text. */
declare module "virtual:kernels/export" {
  const runtime: { readonly grid: string; readonly maths: string };
  export default runtime;
}

/** A binary in hexadecimal: `simd`, `wasm`, or either with `-shared` for threads. */
declare module "virtual:kernels/*" {
  const binary: string;
  export default binary;
}

/** A module bundled into a string, from scripts/script-plugin.ts. */
declare module "virtual:script/*" {
  const source: string;
  export default source;
}
