import type { Plugin } from "vite";

const CALL = "new Intl.NumberFormat(domEnv ? nav.language : 'en-US')";

/** uPlot makes a formatter for `navigator.language` as it loads, which throws on one such as `en-US@posix`. */
export function uplotLocale(): Plugin {
  return {
    name: "uplot-locale",
    config: () => ({ optimizeDeps: { exclude: ["uplot"] } }),
    transform(code, id) {
      if (!id.includes("uPlot.esm.js")) return undefined;
      if (!code.includes(CALL))
        this.error("uPlot has changed. See whether it still reads navigator.language.");
      return { code: code.replace(CALL, "new Intl.NumberFormat('en-US')"), map: null };
    },
  };
}
