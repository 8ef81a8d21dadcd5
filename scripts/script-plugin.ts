import { join } from "node:path";
import { build, type Plugin, type Rolldown } from "vite";

const PREFIX = "virtual:script/";

/** `virtual:script/PATH` is that module, bundled, as a string: for code that runs in a worker or a report. */
export function scripts(root: string, plugins: () => Plugin[]): Plugin {
  return {
    name: "scripts",
    resolveId: (id) => (id.startsWith(PREFIX) ? `\0${id}.js` : undefined),
    async load(id) {
      if (!id.startsWith(`\0${PREFIX}`)) return undefined;
      const entry = join(root, id.slice(PREFIX.length + 1, -".js".length));
      const [{ output }] = (await build({
        root,
        configFile: false,
        logLevel: "warn",
        plugins: plugins(),
        build: {
          write: false,
          rolldownOptions: { checks: { bundlerTimings: false } },
          lib: { entry, formats: ["iife"], name: "script" },
        },
      })) as Rolldown.RolldownOutput[];
      for (const file of output[0].moduleIds) if (!file.startsWith("\0")) this.addWatchFile(file);
      return `export default ${JSON.stringify(output[0].code)};`;
    },
  };
}
