import { execFileSync, execSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, createServer, preview } from "vite";
import { beforeAll, expect, test } from "vitest";
import { findBrowser } from "../../cli/browser/launch.ts";
import { ISOLATION_HEADERS } from "../../cli/io/isolation.ts";
import { createWorld } from "../../web/index.ts";
import * as time from "../../web/time/index.ts";
import { ROOT, scratch, serve } from "../cli/helpers.ts";
import { canvasGame, describeWithBrowser } from "../diagnose/page/helpers.ts";
import { readCodeBlocks } from "../manual.ts";
import { createLink, describeInBrowser, readDocumentedPolicy, soon } from "../ui/helpers.ts";

const { folder, file } = scratch();
const runNode = (...args) => execFileSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
const TSC = join(ROOT, "node_modules/typescript/bin/tsc");

const PROGRAM = `
import { createWorld } from "timestep-lab";
import { Clock } from "timestep-lab/time";
const world = await createWorld({ scene: "fountain", bodies: 70001, threads: 2 });
const clock = new Clock();
clock.tick(0);
const { stepSize, steps } = clock.tick(50);
world.step(stepSize, steps);
const result = [world.backend, world.hash()].join(" ");
world.dispose();
`;
/** What `PROGRAM` leaves in `result`. */
let expectedResult = "";

beforeAll(async () => {
  // Packing the checkout itself would run `prepare`, and rebuild what the other tests are using.
  const { scripts: _scripts, ...manifest } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  cpSync(join(ROOT, "dist"), file("source/dist"), { recursive: true });
  writeFileSync(file("source/package.json"), JSON.stringify(manifest));
  execSync("npm pack ./source", { cwd: folder, stdio: "pipe" });
  file("package.json", '{ "type": "module", "private": true }');
  const tarball = readdirSync(folder).find((name) => name.endsWith(".tgz"));
  execSync(`npm install --prefer-offline --no-audit --no-fund ./${tarball}`, { cwd: folder, stdio: "pipe" });
  for (const name of ["vitest", "vite", "@playwright"])
    symlinkSync(join(ROOT, "node_modules", name), file(`node_modules/${name}`), "junction");
  symlinkSync("../vite/bin/vite.js", file("node_modules/.bin/vite"));

  const world = await createWorld({ scene: "fountain", bodies: 70_001 });
  world.step(1 / 60, 3);
  expectedResult = `simd ${world.hash()}`;
});

test("the imports run in Node, and the command is on the path", () => {
  expect(runNode(file("program.js", `${PROGRAM}console.log(result);`)).trim()).toBe(expectedResult);
  const command = "npm exec --no -- timestep-lab stress --bodies 9 --json";
  expect(JSON.parse(execSync(command, { cwd: folder, encoding: "utf8" })).verdict).toBe("identical");
});

test("timestep-lab/engines runs from the package", () => {
  const code =
    'import { engineLoop } from "timestep-lab/engines"; const loop = engineLoop("bevy"); loop.tick(0); console.log(loop.tick(500).steps);';
  expect(runNode(file("engines.js", code)).trim()).toBe("16");
});

test("the types check, and catch a mistake", () => {
  file(
    "typed.ts",
    `${PROGRAM}\nimport "timestep-lab/check";\nimport "timestep-lab/engines";\nimport { audit } from "timestep-lab/audit";\n// @ts-expect-error\naudit("index.html", { seconds: "5" });\n// @ts-expect-error\nclock.stepping = "fxed";\n// @ts-expect-error\ncreateWorld({ scene: "swam" });`,
  );
  file(
    "tsconfig.json",
    JSON.stringify({
      compilerOptions: {
        strict: true,
        noEmit: true,
        module: "nodenext",
        target: "es2022",
        lib: ["es2022"],
        types: [],
      },
      files: ["typed.ts"],
    }),
  );
  expect(runNode(TSC)).toBe("");
});

test("the checker runs from the package, as a command and as a typed Vitest matcher", () => {
  file(
    "subject.ts",
    'import { lerp } from "timestep-lab/time"; export default { init: (): number => 0, update: (x: number) => lerp(x, 1, 0.1) };',
  );
  expect(() => runNode("node_modules/timestep-lab/dist/lib/cli.js", "check", "subject.ts", "--json")).toThrow(
    // A crash exits with 1 too, so the output must hold the verdict.
    expect.objectContaining({ status: 1, stdout: expect.stringMatching(/"verdict": ?"dependent"/) }),
  );

  const lines = [
    'import { expect, test } from "vitest";',
    'import { checkFrameRate } from "timestep-lab/check";',
    'import "timestep-lab/vitest";',
    'import subject from "./subject.js";',
    'test("lerp", () => {',
    "  expect(subject).not.toBeFrameRateIndependent({ seconds: 1 });",
    '  expect(checkFrameRate(subject).verdict).toBe("dependent");',
    "});",
  ];
  file("subject.test.ts", lines.join("\n"));
  expect(runNode("node_modules/vitest/vitest.mjs", "run", "subject", "--no-color")).toMatch(
    /Tests +1 passed \(1\)/,
  );
  const flags = ["--ignoreConfig", "--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext"];
  expect(runNode(TSC, ...flags, "subject.test.ts")).toBe("");
});

test("the matcher's types fit Vitest 5, which has other type parameters", () => {
  mkdirSync(file("five/node_modules/vitest"), { recursive: true });
  cpSync(file("node_modules/timestep-lab"), file("five/node_modules/timestep-lab"), { recursive: true });
  file(
    "five/node_modules/vitest/index.d.ts",
    `export interface Matchers<R extends void | Promise<void> = void | Promise<void>, T = unknown> {}
    export declare function expect<T>(value: T): Matchers<void, T>;`,
  );
  file(
    "five/use.mts",
    'import { expect } from "vitest"; import "timestep-lab/vitest"; expect(1).toBeFrameRateIndependent();',
  );
  const flags = ["--ignoreConfig", "--strict", "--noEmit", "--module", "nodenext"];
  expect(runNode(TSC, ...flags, "five/use.mts")).toBe("");
});

test("timestep-lab/time is under 6 KB, its Clock under 2 and its lock under 2 more, and it needs no browser or WebAssembly, and tree-shakes", async () => {
  async function bundle(code) {
    const input = file("size.js", code);
    const { output } = await build({
      root: folder,
      configFile: false,
      logLevel: "error",
      build: { write: false, rolldownOptions: { input } },
    });
    return output[0].code;
  }
  const names = Object.keys(time).filter((name) => name !== "lockFrameRate");
  const withoutLock = await bundle(
    `import { ${names} } from "timestep-lab/time"; globalThis.time = { ${names} };`,
  );
  expect(gzipSync(withoutLock).length).toBeLessThan(6000);
  const all = await bundle('import * as time from "timestep-lab/time"; globalThis.time = { ...time };');
  expect(gzipSync(all).length - gzipSync(withoutLock).length).toBeLessThan(2000);
  const clock = await bundle('import { Clock } from "timestep-lab/time"; globalThis.Clock = Clock;');
  expect(gzipSync(clock).length).toBeLessThan(2000);
  expect(all).not.toMatch(/WebAssembly|window/);
  expect(
    (await bundle('import { decay } from "timestep-lab/time"; globalThis.decay = decay;')).length,
  ).toBeLessThan(200);
});

describeWithBrowser.sequential("the manual's CI examples", () => {
  const runShell = (command) => spawnSync(command, { cwd: file("ci"), shell: true, encoding: "utf8" });
  const readSarif = () => JSON.parse(readFileSync(file("ci/frame-rate.sarif"), "utf8")).runs[0].results;
  const [[workflow], [baselineCommands]] = ["GitHub Actions", "Accepting old faults"].map((title) =>
    readCodeBlocks("ci.md", title),
  );
  const [buildStep, auditStep] = Array.from(workflow.matchAll(/run: (npx .*)/g), ([, command]) => command);

  function buildGame(update) {
    const [page, script] = canvasGame({ update, draw: "dot(x, 9);\nctx.fillRect(9, y, 30, 30);" }).split(
      /<\/?script>/,
    );
    mkdirSync(file("ci/src"), { recursive: true });
    file("ci/index.html", `${page}<script type="module" src="/src/main.ts"></script>`);
    file("ci/src/main.ts", script);
    expect(runShell(buildStep).status).toBe(0);
  }

  test("the workflow fails on a faulty line, which its SARIF names, and a baseline fails only on a new one", () => {
    buildGame("x += 2;");
    expect(runShell(auditStep).status).toBe(1);
    expect(readSarif()).toMatchObject([
      {
        locations: [
          { physicalLocation: { artifactLocation: { uri: "src/main.ts" }, region: { startLine: 9 } } },
        ],
      },
    ]);
    const [save, compare] = baselineCommands.split("\n");
    runShell(save);
    buildGame("// Now it has moved.\nx += 2;");
    expect(runShell(compare)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^dependent: no new finding/),
    });
    buildGame("x += 2;\ny -= 1;");
    expect(runShell(`${compare} --sarif frame-rate.sarif`)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/1 new finding.*y -= 1/s),
    });
    expect(
      readSarif()
        .map(({ baselineState }) => baselineState)
        .sort(),
    ).toEqual(["new", "unchanged"]);
  });

  test("Vitest and Playwright pass a correct game", () => {
    buildGame("x += 120 * dt;");
    file("ci/vitest.test.js", readCodeBlocks("ci.md", "Vitest")[0]);
    file("ci/playwright.spec.js", readCodeBlocks("ci.md", "Playwright")[0]);
    file(
      "ci/playwright.config.js",
      `export default ${JSON.stringify({ use: { launchOptions: { executablePath: findBrowser() } } })};`,
    );
    for (const command of [
      "vitest/vitest.mjs run vitest.test",
      "@playwright/test/cli.js test playwright.spec",
    ]) {
      const { status, stdout, stderr } = runShell(`node ../node_modules/${command}`);
      expect([status, stdout], stdout + stderr).toEqual([0, expect.stringContaining("1 passed")]);
    }
  });
});

/** Builds a folder as a site, and serves it under the policy that the manual gives for `mount`. */
async function buildAndServe(name, onTestFinished) {
  const headers = {
    ...ISOLATION_HEADERS,
    "Content-Security-Policy": `${readDocumentedPolicy("mount")}; img-src data:`,
  };
  const options = { root: file(name), configFile: false, logLevel: "error", preview: { port: 0, headers } };
  await build(options);
  const server = await preview(options);
  onTestFinished(() => server.close());
  return server.resolvedUrls.local[0];
}

const VIRTUAL = { virtualScreen: true };

describeInBrowser("the installed package", ({ visit }) => {
  test("audits a page from a program", () => {
    file("game.html", canvasGame({ update: "x += 2;" }));
    const code =
      'import { audit } from "timestep-lab/audit"; console.log((await audit("game.html", { seconds: 1 })).findings[0].ratio);';
    expect(Number(runNode(file("audit.js", code)))).toBeCloseTo(2.4, 1);
  });

  test("serves a working page from its command", async ({ onTestFinished }) => {
    const server = await serve(0, file("node_modules/timestep-lab/dist/lib/cli.js"));
    onTestFinished(server.stop);
    const user = await visit(`${server.url}#${createLink({})}`, VIRTUAL);
    await user.playFor(0.3);
    expect((await user.pixels()).lit).toBeGreaterThan(1000);
  });

  test("embeds keep their styles apart from the page's, pause off screen, and free their WebGL contexts and workers", async ({
    onTestFinished,
  }) => {
    const script = `import { mount } from "timestep-lab/embed";
      const experiment = { scene: "fountain", bodies: 70000, threads: 2, displays: ["30"] };
      window.mounted = await Promise.all([...document.querySelectorAll("section")].map((section) => mount(section, experiment)));`;
    const style = "<style>p { display: none } section { margin-bottom: 2000px; font-size: 90px }</style>";
    file(
      "embeds.html",
      `<link rel="icon" href="data:,">${style}<button>Host page</button><section></section><section></section><script type="module">${script}</script>`,
    );
    const headers = ISOLATION_HEADERS;
    const server = await (
      await createServer({ root: folder, configFile: false, logLevel: "error", server: { headers } })
    ).listen(0);
    onTestFinished(() => server.close());
    const user = await visit(`${server.resolvedUrls.local[0]}embeds.html`, VIRTUAL);
    const { page } = user;
    await user.playFor(0.3);
    expect(await user.text(".time", 1)).toBe("0.00 s");
    expect(
      await page
        .locator(".finding")
        .first()
        .evaluate((line) => line.offsetHeight),
    ).toBeLessThan(40);
    expect(
      await page.getByText("Host page").evaluate((button) => getComputedStyle(button).borderRadius),
    ).toBe("0px");
    await page.locator("section").nth(1).scrollIntoViewIfNeeded();
    await soon(() => user.text(".time", 1)).not.toBe("0.00 s");

    expect(page.workers()).toHaveLength(2);
    const canvas = await page.locator("canvas").first().elementHandle();
    await page.evaluate(() => window.mounted.map((playground) => playground.dispose()));
    expect(await canvas.evaluate((element) => element.getContext("webgl2").isContextLost())).toBe(true);
    await soon(() => page.workers()).toEqual([]);
    expect(await page.locator("canvas").count()).toBe(0);
  });

  test("a mounted source plays, pauses, changes and reports its verdict, under a strict security policy", async ({
    onTestFinished,
  }) => {
    mkdirSync(file("driven"));
    file(
      "driven/main.js",
      `import { mount } from "timestep-lab/embed";
      const source = "function update(b) { b.x += (1 - b.x) * 0.1; }";
      window.demo = await mount(document.body, { source, bodies: 50, stepping: "variable", view: { at: 0 } });
      window.verdicts = [];
      window.unsubscribe = demo.on("verdict", (verdict) => verdicts.push(verdict));`,
    );
    file("driven/index.html", '<link rel="icon" href="data:,"><script type="module" src="main.js"></script>');
    const user = await visit(await buildAndServe("driven", onTestFinished), VIRTUAL);
    const run = (code) => user.page.evaluate(code);
    await soon(() => run("window.demo?.verdict")).toBe("inconclusive");
    await run("demo.play()");
    await soon(() => run("verdicts.at(-1)")).toBe("dependent");
    await run('demo.set({ source: "function update(b, dt) { b.x = decay(b.x, 5, 1, dt); }" })');
    await soon(() => run("[verdicts.at(-1), demo.verdict]")).toEqual(["close", "close"]);
    await expect(run('demo.set({ stepping: "fixed", bodies: -1 })')).rejects.toThrow(/\bbodies\b.*-1/i);
    expect(await run("demo.experiment.stepping")).toBe("variable");
    await run('unsubscribe(), demo.set({ stepping: "fixed", backend: "js" })');
    await soon(() => run("[verdicts.at(-1), demo.verdict]")).toEqual(["close", "identical"]);
    await run("demo.pause()");
    await user.settle();
    const time = await user.time();
    expect(time).toBeGreaterThan(0);
    await user.settle();
    expect(await user.time()).toBe(time);
  });

  test("an embed is sized correctly in a flex box, a grid and a narrow column, under a strict security policy", async ({
    onTestFinished,
  }) => {
    mkdirSync(file("strict"));
    file(
      "strict/style.css",
      ".flex { display: flex } .grid { display: grid; grid-template-columns: 1fr 1fr } .narrow { width: 300px } .low { height: 250px }",
    );
    file(
      "strict/main.js",
      `import { mount } from "timestep-lab/embed";
      for (const section of document.querySelectorAll("section")) await mount(section, { bodies: 70000, threads: 2, displays: ["30"], view: { at: 0 } });`,
    );
    const boxes = ["flex", "grid", "flex narrow"].map(
      (names) => `<div class="${names}"><section></section>${names === "grid" ? "text" : ""}</div>`,
    );
    file(
      "strict/index.html",
      `<link rel="icon" href="data:,"><link rel="stylesheet" href="style.css">${boxes.join("")}<section class="low"></section><script type="module" src="main.js"></script>`,
    );
    const user = await visit(await buildAndServe("strict", onTestFinished), VIRTUAL);
    const readSizes = () =>
      user.page
        .locator(".player")
        .evaluateAll((players) => players.map((player) => [player.offsetWidth, player.offsetHeight]));
    await soon(readSizes).toEqual([
      [800, 420],
      [512, 420],
      [300, 420],
      [1024, 250],
    ]);
    await soon(user.stepAndBackend).toEqual({ step: 0, backend: "simd, 2 threads" });
  });

  test("runs in a Vite project with no configuration, in dev and built", async ({ onTestFinished }) => {
    file("main.js", `${PROGRAM}document.title = result;`);
    file("index.html", '<link rel="icon" href="data:,"><script type="module" src="./main.js"></script>');
    const options = { root: folder, configFile: false, logLevel: "error", preview: { port: 0 } };
    await build(options);
    for (const server of [await (await createServer(options)).listen(0), await preview(options)]) {
      onTestFinished(() => server.close());
      const { page } = await visit(server.resolvedUrls.local[0]);
      await soon(() => page.title()).toBe(expectedResult);
    }
  });
});
