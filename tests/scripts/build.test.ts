import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createServer, preview } from "vite";
import { expect, test } from "vitest";
import { ISOLATION_HEADERS } from "../../cli/io/isolation.ts";
import { createKernelPlugin } from "../../scripts/kernels/plugin.ts";
import { ROOT, scratch } from "../cli/helpers.ts";
import { createLink, describeInBrowser, readDocumentedPolicy, soon } from "../ui/helpers.ts";

const { folder, file } = scratch();

describeInBrowser("building", ({ visit }) => {
  test("the built site works from a sub-path, uses one thread without the isolation headers, and fetches nothing from elsewhere", async ({
    onTestFinished,
  }) => {
    const server = await preview({
      configFile: false,
      root: ROOT,
      base: "/some/where/",
      build: { outDir: "dist/site" },
      preview: { port: 0 },
    });
    onTestFinished(() => server.close());
    const [url] = server.resolvedUrls.local;
    const user = await visit(`${url}#${createLink({ bodies: 70_000, threads: 2, displays: ["30"] })}`, {
      virtualScreen: true,
    });
    await soon(() => user.text(".status")).toMatch(/1 of 2 threads.*not cross-origin isolated/);
    const fetched = await user.page.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => name),
    );
    expect(fetched.length).toBeGreaterThan(0);
    expect(fetched.filter((name) => !name.startsWith(url))).toEqual([]);
  });

  test("the built site works under the security policy in the manual", async ({ onTestFinished }) => {
    const headers = { ...ISOLATION_HEADERS, "Content-Security-Policy": readDocumentedPolicy("The page") };
    const server = await preview({
      configFile: false,
      root: ROOT,
      build: { outDir: "dist/site" },
      preview: { port: 0, headers },
    });
    onTestFinished(() => server.close());
    const user = await visit(
      `${server.resolvedUrls.local[0]}#${createLink({ bodies: 70_000, threads: 2, displays: ["30"], view: { at: 0 } })}`,
      { virtualScreen: true },
    );
    await soon(user.stepAndBackend).toEqual({ step: 0, backend: "simd, 2 threads" });
    await user.set("Backend", "js");
    await soon(user.stepAndBackend).toEqual({ step: 0, backend: "js, 2 threads" });
    await user.click("Charts");
    await user.click("Lessons");
    await user.click("Just show me");
    await user.click("Your code");
    await soon(() => user.page.locator(".diagnosis .badge.dependent").isVisible()).toBe(true);
  });

  test("saving a kernel rebuilds and reloads the page, and a compile error shows there", async ({
    onTestFinished,
  }) => {
    for (const name of ["assembly/runtime", "scripts/kernels", "asconfig.json"])
      cpSync(join(ROOT, name), file(name), { recursive: true });
    const createKernel = (name, body = "") =>
      `import { Ints, Pass } from "../runtime";\n@kernel\nexport class ${name} extends Pass { out: Ints;\n  run(from: i32, to: i32): void { this.out[from] = to; ${body} }\n}`;
    mkdirSync(file("assembly/deep"));
    file("assembly/deep/mine.ts", createKernel("Plain"));
    symlinkSync(join(ROOT, "node_modules"), file("node_modules"), "junction");
    const script =
      // That is "Novelty" in hexadecimal.
      'import wasm from "virtual:kernels/wasm"; document.title = wasm.includes("4e6f76656c7479") ? "new" : "old";';
    file("index.html", `<link rel="icon" href="data:,"><script type="module">${script}</script>`);
    const server = await createServer({
      configFile: false,
      root: folder,
      cacheDir: file("cache"),
      logLevel: "silent",
      plugins: [createKernelPlugin(folder)],
    });
    onTestFinished(() => server.close());
    const { page } = await visit((await server.listen(0)).resolvedUrls.local[0]);
    // Reading the title fails while the page reloads.
    const title = () => page.title().catch(() => "");
    await soon(title).toBe("old");
    file("assembly/deep/mine.ts", createKernel("Novelty"));
    await soon(title).toBe("new");

    // The compile error is logged too, which would otherwise fail the test.
    page.removeAllListeners("console");
    file("assembly/deep/mine.ts", createKernel("Broken", "nowhere();"));
    await page
      .getByText(/Cannot find name 'nowhere'.*deep\/mine\.ts\(4,/s)
      .first()
      .waitFor();
  });
});
