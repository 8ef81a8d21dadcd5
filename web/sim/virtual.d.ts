/** The kernels' two builds in base64, from scripts/kernels-plugin.ts. */
declare module "virtual:kernels" {
  export const wasm: string;
  export const simd: string;
}
