import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, createServer } from "vite";
import { expect, test } from "vitest";
import { CLI, ROOT, scratch } from "../../cli/helpers.ts";
import { readCodeBlocks } from "../../manual.ts";
import { canvasGame, describeWithBrowser } from "./helpers.ts";

const { file } = scratch();
let games = 0;

/** Writes a game's files to a folder of its own. `run` starts the command there, for 2 s of play with no input. */
function createGame(files) {
  const root = file(`game-${++games}`);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const run = (command, target, ...flags) =>
    new Promise((resolve) =>
      execFile(
        process.execPath,
        [CLI, command, target, "--offline", "--no-play", "--seconds", "2", ...flags],
        { cwd: root },
        (error, stdout, stderr) =>
          resolve({ status: error?.code ?? 0, stdout, stderr, json: () => JSON.parse(stdout) }),
      ),
    );
  return { root, run, read: (name) => readFileSync(join(root, name), "utf8") };
}

const COUNTS_FRAMES = `<!doctype html>
<canvas width="1200" height="600"></canvas>
<script>
const ctx = document.querySelector("canvas").getContext("2d");
let x = 0, y = 0, vy = 0;
function frame() {
  NEXT
  vy += 0.05; y += vy; x += 3;
  ctx.clearRect(0, 0, 1200, 600);
  ctx.fillRect(x, y, 20, 20);
}
frame();
</script>
`;

const VITE_GAME = {
  "package.json": "{}",
  "index.html":
    '<canvas width="1200" height="600"></canvas>\n<script type="module" src="/src/main.ts"></script>\n',
  "src/ship.ts": `export interface Actor {
  update(): void;
}

export class Ship implements Actor {
  x = 0;

  update(): void {
    // Ease in
    this.x += (900 - this.x) * 0.02;
  }
}
`,
  "src/main.ts": `import { type Actor, Ship } from "./ship.ts";

const ctx = document.querySelector("canvas")!.getContext("2d")!;
const ship = new Ship();
const actors: Actor[] = [ship];
let cloud = 0;
let last = performance.now();

function frame(now: number): void {
  const delta = now - last;
  last = now;
  cloud += 0.1 * delta;
  for (const actor of actors) actor.update();
  ctx.clearRect(0, 0, 1200, 600);
  ctx.fillRect(ship.x, 100, 20, 20);
  ctx.fillText("cloud", cloud, 300);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
`,
};

describeWithBrowser("fix", () => {
  test("locks a game that counts frames, writes only when asked, changes nothing the second time, and can be undone", async () => {
    const html = COUNTS_FRAMES.replace("NEXT", "requestAnimationFrame(frame);");
    const { root, run, read } = createGame({ "index.html": html });
    const shown = await run("fix", "index.html");
    expect([shown.status, readdirSync(root), read("index.html")], shown.stderr).toEqual([
      0,
      ["index.html"],
      html,
    ]);
    expect(shown.stderr).toMatch(
      /Strategy: loop, because none of the game's lines uses dt.*The fix is proven/s,
    );
    execFileSync("git", ["apply", "--check"], { cwd: root, input: shown.stdout });

    const written = (await run("fix", ".", "--write", "--json")).json();
    expect(written).toMatchObject({ before: "dependent", after: "close", proven: true, diff: shown.stdout });
    expect(read("index.html")).toBe(
      html.replace("<script>", '<script src="lock-frame-rate.js"></script>\n<script>'),
    );
    const again = await run("fix", ".", "--write", "--json");
    expect([again.status, again.json()]).toMatchObject([0, { before: "close", diff: "", written: [] }]);

    execFileSync("git", /git (apply -R .*)/.exec(written.message)[1].split(" "), { cwd: root });
    expect([readdirSync(root), read("index.html")]).toEqual([[".timestep-lab", "index.html"], html]);
  });

  test("replaces a setTimeout that paces the loop by a lock at the same rate", async () => {
    const html = COUNTS_FRAMES.replace("NEXT", "setTimeout(() => requestAnimationFrame(frame), 1000 / 50);");
    const { diff, proven, message } = (
      await createGame({ "index.html": html }).run("fix", ".", "--json")
    ).json();
    expect(proven, message).toBe(true);
    expect(diff).toContain('data-rate="30"');
    expect(diff).toContain("\n+  requestAnimationFrame(frame);\n");
  });

  test("keeps a timer's interval as it was at 60 Hz, and a counter's readers whole", async () => {
    const html = canvasGame({
      setup: "let timer = 0, frames = 0, top2 = 0;",
      update:
        "timer += dt;\nif (timer >= 0.07) { timer = 0; x += 20; }\nframes++;\nif (frames % 20 === 0) top2 += 60;",
      draw: "dot(x, y);\nctx.fillRect(9, top2, 30, 30);",
    });
    const { diff, proven, message } = (
      await createGame({ "index.html": html }).run("fix", ".", "--strategy", "lines", "--json")
    ).json();
    expect(proven, message).toBe(true);
    expect(diff).toContain("\n+if (timer >= 0.083333) { timer %= 0.083333; x += 20; }\n");
    expect(diff).toContain(
      "\n+frames += 60 * dt;\n+if (Math.floor(frames / 20) !== Math.floor(previousFrames / 20))",
    );
  });

  test("guards a first frame that counts from 0, and names what never ran", async () => {
    const html = `<canvas width="1200" height="600"></canvas><script>
const ctx = document.querySelector("canvas").getContext("2d");
let last = 0, x = 0, y = 0, score = 0;
function frame(now) {
  const dt = (now - last) / 1000;
  last = now;
  y += 20 * dt;
  x += 4;
  if (x > 9000) score++;
  ctx.clearRect(0, 0, 1200, 600);
  ctx.fillRect(x, 9, 20, 20);
  ctx.fillRect(9, y, 30, 30);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
</script>`;
    const { diff, strategy, message } = (
      await createGame({ "index.html": html }).run("fix", ".", "--json")
    ).json();
    expect(strategy, message).toBe("lines");
    expect(diff).toContain("+  const dt = (now - (last || now)) / 1000;");
    expect(message).toMatch(/is proven.*Of the 3 lines that change a value, 1 never ran/s);
  });

  test("locks a game if a line that looks faulty never ran", async () => {
    const html = canvasGame({
      setup: "let phase = 0, boss = false;\nfunction updateBoss() { phase += 0.03; }",
      update: "x += 2;\ny += 20 * dt;\nif (boss) updateBoss();",
      draw: "dot(x, 9);\nctx.fillRect(9, y, 30, 30);",
    });
    const { strategy, message } = (await createGame({ "index.html": html }).run("fix", ".", "--json")).json();
    expect([strategy, message]).toEqual([
      "loop",
      expect.stringContaining("never ran: function updateBoss() { phase += 0.03"),
    ]);
  });

  test("prints a partial fix with what remains, and does not write it", async () => {
    const html = canvasGame({
      setup: "let n = 0;",
      update: "x += 2;\nn++;\nif (n === 30) y = 100;",
      draw: "dot(x, 9);\nctx.fillRect(9, y, 30, 30);",
    });
    const { run, read } = createGame({ "index.html": html });
    const { status, stdout, stderr } = await run("fix", ".", "--strategy", "lines", "--write");
    expect([status, read("index.html")], stderr).toEqual([1, html]);
    expect(stdout).toContain("+  x += 120 * dt;");
    expect(stderr).toMatch(
      /only a partial fix.*\n.* n\+\+;\n.*cannot be rewritten, because it is compared with ===/,
    );
    expect(stderr).not.toContain("is proven");
  });

  test("rejects a patch that makes the displays agree by changing the game at 60 Hz", async () => {
    const html = canvasGame({ update: "x += Math.ceil(70 * dt);" });
    const { status, json } = await createGame({ "index.html": html }).run(
      "fix",
      ".",
      "--strategy",
      "lines",
      "--json",
    );
    expect([status, json()]).toMatchObject([
      1,
      { diff: "", after: "dependent", message: expect.stringContaining("plays differently at 60 Hz") },
    ]);
  });

  test("a locked game whose loop also waits for a timer does not pass for being locked", async () => {
    const lock = readFileSync(join(ROOT, "dist/time/lock-frame-rate.js"), "utf8");
    const html = COUNTS_FRAMES.replace("NEXT", "setTimeout(() => requestAnimationFrame(frame), 1);");
    const game = createGame({
      "lock-frame-rate.js": lock,
      "index.html": html.replace("<script>", '<script src="lock-frame-rate.js"></script>$&'),
    });
    expect((await game.run("audit", ".", "--json")).json().findings[0].ratios[30]).toBeCloseTo(0.5, 1);
  });

  test("exits with 3 for a game that it could not test", async () => {
    const { status, stdout } = await createGame({ "index.html": canvasGame({}) }).run("fix", ".");
    expect([status, stdout]).toEqual([3, ""]);
  });

  test("edits a Vite project's TypeScript through its dev server, and its build never", async ({
    onTestFinished,
  }) => {
    const { root, run, read } = createGame(VITE_GAME);
    const options = { root, configFile: false, logLevel: "error" };
    await build(options);
    const built = await run("fix", "dist", "--write");
    expect([built.status, built.stdout], built.stderr).toEqual([1, ""]);
    expect(built.stderr).toContain("index.html is built output");

    const server = await (await createServer({ ...options, server: { port: 0 } })).listen();
    onTestFinished(() => server.close());
    const [url] = server.resolvedUrls.local;
    const locked = (await run("fix", url, "--strategy", "loop", "--json")).json();
    expect(locked.proven, locked.message).toBe(true);
    expect(locked.diff).toMatch(
      /\+\+\+ b\/public\/lock-frame-rate\.js.*\+<script src="\/lock-frame-rate\.js">/s,
    );

    const { status, stderr } = await run("fix", url, "--write");
    expect(status, stderr).toBe(0);
    expect(read("src/main.ts")).toBe(VITE_GAME["src/main.ts"].replace("update()", "update(delta)"));
    expect(read("src/ship.ts")).toBe(
      VITE_GAME["src/ship.ts"]
        .replaceAll("update()", "update(delta: number)")
        .replace("0.02", "(1 - 0.98 ** (0.06 * delta))"),
    );
    const flags = "--ignoreConfig --strict --noEmit --allowImportingTsExtensions --noUnusedParameters".split(
      " ",
    );
    execFileSync(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, "src/main.ts"], {
      cwd: root,
    });
  });

  test("the p5 recipe passes, and is what the fix makes of a sketch that counts frames", async () => {
    const [recipe] = readCodeBlocks("fix.md", "p5");
    const { root, run, read } = createGame({
      "index.html": '<script src="p5.min.js"></script><script src="sketch.js"></script>',
      "sketch.js": recipe.replace("0.12 * deltaTime", "2"),
    });
    cpSync(join(ROOT, "node_modules/p5/lib/p5.min.js"), join(root, "p5.min.js"));
    const { status, stderr } = await run("fix", ".", "--strategy", "lines", "--write");
    expect([status, read("sketch.js")], stderr).toEqual([0, recipe]);
  });

  test("the PixiJS recipe passes", async () => {
    const { root, run } = createGame({
      "index.html": `<body><script src="pixi.min.js"></script><script type="module">
${readCodeBlocks("fix.md", "PixiJS")}
const app = new PIXI.Application();
await app.init({ width: 400, height: 200 });
document.body.append(app.canvas);
addShip(app, app.stage.addChild(new PIXI.Graphics().rect(0, 0, 20, 20).fill(0xffffff)), { x: 300 });
</script>`,
    });
    cpSync(join(ROOT, "node_modules/pixi.js/dist/pixi.min.js"), join(root, "pixi.min.js"));
    const { verdict, coverage, message } = (await run("audit", ".", "--json")).json();
    expect([verdict, coverage.linesRun], message).toEqual(["close", 2]);
  });
});
