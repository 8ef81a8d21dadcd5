// Compiles the two files that an exported scene may need into WebAssembly text, so that exporting needs no compiler.
import asc from "assemblyscript/asc";

const REMAINDER = "export function remainder(a: f64, b: f64): f64 { return a % b; }";

/** Returns the module's functions. Those of `source` are named `$runtime/NAME`. */
async function compileToText(source: string): Promise<string> {
  let text = "";
  const { error, stderr } = await asc.main(
    ["runtime.ts", "-O3", "--runtime", "stub", "--textFile", "out.wat", "--noColors"],
    {
      readFile: (path) => (path === "runtime.ts" ? source : null),
      writeFile(_path, contents) {
        text = contents as string;
      },
    },
  );
  if (error)
    throw new Error(`The runtime of an export did not compile:\n\n${stderr.toString() || error.message}`);
  if (/^ \((data|global)/m.test(text))
    throw new Error("The runtime of an export must have no data and no globals.");
  return text.slice(text.indexOf("\n (func "), text.lastIndexOf(")")).replace(/\s+/g, " ");
}

/** Returns the script of `virtual:kernels/export`. */
export async function compileExportRuntime(grid: string, maths: string): Promise<string> {
  // An exported constant would become a global.
  const runtime = {
    grid: await compileToText(grid.replace(/^export (?!function (sortBodies|collectSums))/gm, "")),
    maths: await compileToText(maths + REMAINDER),
  };
  return `export default ${JSON.stringify(runtime)};`;
}
