// Turns a scene's source into a module that runs without Timestep Lab. It loads on demand.
import { compileProgram } from "../sim/compiler/index.ts";
import { getScene, loadScene, resolveOptions, type WorldOptions } from "../sim/index.ts";
import { exportAssemblyScript } from "./assemblyscript.ts";
import { exportLoader, exportTypes } from "./loader.ts";
import { planExport } from "./plan.ts";
import { signText, signWasm } from "./signature.ts";
import { exportWasm } from "./wasm.ts";

export { isUnchangedExport } from "./signature.ts";

/** The integrator is compiled in. The other options become the module's defaults. */
export type ExportOptions = Pick<WorldOptions, "bodies" | "seed" | "params" | "integrator"> & {
  readonly source: string;
};

/** Returns each file's contents by its path, and the likely mistakes in the source. The files are named after `name`. */
export async function exportScene(
  name: string,
  options: ExportOptions,
): Promise<{ files: Map<string, Uint8Array<ArrayBuffer>>; warnings: readonly string[] }> {
  await loadScene(options);
  const { source } = options;
  const { bodies, seed, params, integrator } = resolveOptions(options);
  const { physics, explanation } = getScene(options);
  const defaults = { bodies, seed, params, maxBodies: physics.bodies.max };
  const plan = planExport(compileProgram(source), integrator);
  const { bytes, columnsOffset } = exportWasm(plan);
  const files = new Map([
    [`${name}.js`, signText(exportLoader(plan, name, columnsOffset, defaults))],
    [`${name}.d.ts`, signText(exportTypes(plan, defaults))],
    [`${name}.wasm`, signWasm(bytes)],
    [`assembly/${name}.ts`, signText(exportAssemblyScript(plan, source, columnsOffset))],
  ]);
  return { files, warnings: explanation.warnings ?? [] };
}
