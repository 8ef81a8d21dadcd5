/** The kernels' two builds in base64, from scripts/kernels-plugin.ts. */
declare module "virtual:kernels" {
  export const wasm: string;
  export const simd: string;
}

/** A module bundled into a string, from scripts/script-plugin.ts. */
declare module "virtual:script/*" {
  const source: string;
  export default source;
}
