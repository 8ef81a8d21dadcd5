import { join } from "node:path";
import { build, type Plugin, type Rolldown } from "vite";

const IMPORT_PREFIX = "virtual:script/";
/** By Vite's convention, the id of a module that is not a file starts with this. */
const VIRTUAL_MARKER = "\0";
/** The id would otherwise end in ".ts", and Vite would compile the generated module as TypeScript. */
const ID_SUFFIX = ".js";
/** A PATH that ends with this is not minified. */
const READABLE = "?readable";

/**
 * Makes `import code from "virtual:script/PATH"` give the module at PATH, bundled into one string. That is for code
 * that runs somewhere else, such as in a worker or an HTML report. The bundle puts the module's exports in a
 * global named `script`.
 *
 * @param root The folder that PATH is relative to.
 * @param createPlugins Creates the plugins for the nested build.
 */
export function createScriptPlugin(root: string, createPlugins: () => Plugin[]): Plugin {
  const idPrefix = VIRTUAL_MARKER + IMPORT_PREFIX;
  return {
    name: "scripts",
    resolveId: (id) => (id.startsWith(IMPORT_PREFIX) ? VIRTUAL_MARKER + id + ID_SUFFIX : undefined),
    async load(id) {
      if (!id.startsWith(idPrefix)) return undefined;
      const entry = join(root, id.slice(idPrefix.length, -ID_SUFFIX.length).replace(READABLE, ""));
      const [{ output }] = (await build({
        root,
        configFile: false,
        logLevel: "warn",
        plugins: createPlugins(),
        build: {
          write: false,
          minify: !id.includes(READABLE),
          rolldownOptions: { checks: { bundlerTimings: false } },
          lib: { entry, formats: ["iife"], name: "script" },
        },
      })) as Rolldown.RolldownOutput[];
      const [bundle] = output;
      for (const moduleId of bundle.moduleIds) {
        if (!moduleId.startsWith(VIRTUAL_MARKER)) this.addWatchFile(moduleId);
      }
      return `export default ${JSON.stringify(bundle.code)};`;
    },
  };
}
