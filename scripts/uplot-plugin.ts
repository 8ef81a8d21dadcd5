import type { Plugin } from "vite";

const ORIGINAL_CALL = "new Intl.NumberFormat(domEnv ? nav.language : 'en-US')";
const PATCHED_CALL = "new Intl.NumberFormat('en-US')";

/**
 * Patches uPlot to use a fixed locale. As it loads, it creates a number formatter for `navigator.language`, which
 * throws if that is not a valid language tag. Some Linux systems give `en-US@posix`, for example.
 */
export function createUplotLocalePlugin(): Plugin {
  return {
    name: "uplot-locale",
    // The dev server does not run this transform on a dependency that it has pre-bundled.
    config: () => ({ optimizeDeps: { exclude: ["uplot"] } }),
    transform(code, id) {
      if (!id.includes("uPlot.esm.js")) return undefined;
      if (!code.includes(ORIGINAL_CALL)) {
        this.error(
          "This version of uPlot lacks the line that scripts/uplot-plugin.ts patches. " +
            "Update the plugin, or remove it if uPlot no longer reads navigator.language.",
        );
      }
      return { code: code.replace(ORIGINAL_CALL, PATCHED_CALL), map: null };
    },
  };
}
