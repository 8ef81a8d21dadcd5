import type { Views } from "./arena.ts";
import * as twins from "./twins/index.ts";

export type KernelName = keyof typeof twins;

/** Takes the byte address of a pass (see assembly/slots.ts) and a range of bodies. */
export type Kernel = (pass: number, from: number, to: number) => void;

/** A pass names its kernel by its place in this list. */
export const KERNEL_NAMES = (Object.keys(twins) as KernelName[]).sort();

/** The instance's kernels or, without one, their JavaScript twins. */
export function bindKernels(views: Views, instance?: WebAssembly.Instance): Kernel[] {
  const table = { ...twins };
  return KERNEL_NAMES.map((name): Kernel => {
    if (instance) return instance.exports[name] as Kernel;
    const twin = table[name];
    return (pass, from, to) => twin(views, pass >> 2, from, to);
  });
}
