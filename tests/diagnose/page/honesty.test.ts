import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { audit } from "../../../cli/audit.ts";
import { canvasGame, expectFault, MARK, pages, withBrowser } from "./helpers.ts";

const { file, run } = pages();
const RIGHT = { update: "x += 100 * dt;" };

async function serving(answer, onTestFinished) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

withBrowser("it is inconclusive, and says why", () => {
  test.each([
    ["nothing moves", { setup: "onkeydown = () => {};" }, /nothing moved in 2 s\. .*--key/],
    [
      "its code is missing",
      { html: "<script src=Game.js></script>" },
      /some of the page's code did not load/,
    ],
    [
      "the page throws",
      { update: "x += 2; if (x > 50) missing();" },
      /threw at .*missing is not defined \(index.html:11\)/,
    ],
    [
      "a worker draws",
      { ...RIGHT, html: "<canvas id=other></canvas>", setup: "other.transferControlToOffscreen();" },
      /cannot see a canvas that is drawn in a worker/,
    ],
    [
      "WebGPU draws",
      { ...RIGHT, html: "<canvas id=other></canvas>", setup: "other.getContext('webgpu');" },
      /cannot see .*WebGPU/,
    ],
    ["pixels are set one by one", { draw: "pen.putImageData(new ImageData(9, 9), x++, y);" }, /putImageData/],
  ])("%s", async (_name, game, reason) => {
    const { verdict, finding, findings } = await run(canvasGame(game));
    expect([verdict, findings]).toEqual(["inconclusive", []]);
    expect(finding).toMatch(reason);
  });

  test("two runs at one rate differ", async ({ onTestFinished }) => {
    let visits = 0;
    const url = await serving((request, response) => {
      if (request.url === "/") visits++;
      response.setHeader("content-type", "text/html");
      response.end(canvasGame({ update: `x += ${100 * visits} * dt;` }));
    }, onTestFinished);
    expect((await audit(url, { seconds: 2 })).message).toMatch(
      /^inconclusive: two runs at 60 Hz differ, first in a circle on #game/,
    );
  });
});

withBrowser("it tells things apart", () => {
  const shooter = (fire, fly) =>
    canvasGame({
      setup: `const ship = { wait: 0 }, stars = Array.from({ length: 40 }, (_, i) => ({ x: 29 * i, y: (i * 137) % 600 }));
        let bullets = [];
        onkeydown = () => {};`,
      update: `${fire}
        if (ship.wait <= 0) { ship.wait += 0.25; bullets.push({ y: 540 }); }
        ${fly}
        bullets = bullets.filter((b) => b.y > 40);`,
      draw: `for (const s of stars) pen.fillRect(s.x, (s.y + now * 0.2) % 600, 2, 2);
        for (const b of bullets) pen.fillRect(100, b.y, 4, 12);`,
    });
  const [FIRE, FLY] = ["ship.wait -= dt;", "for (const b of bullets) b.y -= 400 * dt;"];

  test("a star that wraps as a bullet comes or goes is no new star", async () => {
    const { verdict, notes, message } = await run(shooter(FIRE, FLY), { seconds: 4 });
    expect([verdict, notes], message).toEqual(["close", [expect.stringMatching(/^No input was given/)]]);
  });

  test.each([
    [
      "after their list",
      shooter(FIRE, `for (const b of bullets) b.y -= 5; ${MARK}`),
      "each bullet (a rectangle on #game)",
    ],
    ["not after what fires them", shooter(`ship.wait -= 1 / 60; ${MARK}`, FLY), "each rectangle on #game"],
  ])("things are named %s", async (_name, page, what) => {
    const report = await run(page, { seconds: 3 });
    expectFault(report, page);
    expect(report.findings[0].what).toBe(what);
  });
});

withBrowser("every run is a first visit", () => {
  test("with empty storage, its slow assets loaded and its dialogs answered", async ({ onTestFinished }) => {
    const page = canvasGame({
      setup: `let speed = 0;
        localStorage.visits = Number(localStorage.visits ?? 0) + 1;
        setTimeout(async () => { speed = confirm("Play?") * localStorage.visits * await (await fetch("speed")).json(); }, 300);`,
      update: `x += speed; ${MARK}`,
    });
    let asked = 0;
    const url = await serving((request, response) => {
      response.setHeader("content-type", "text/html");
      if (request.url === "/speed") setTimeout(() => response.end("2"), (asked++ % 3) * 200);
      else response.end(page);
    }, onTestFinished);
    expectFault(await audit(url, { seconds: 2 }), page);
  });

  test("a reload ends the run, and what came before is judged", async () => {
    const page = canvasGame({
      update: `x += 2; ${MARK}\nif (x > 300) { alert("Over"); location.reload(); }`,
    });
    const report = await run(page);
    expectFault(report, page);
    expect(report.notes.join()).toMatch(/On 144 Hz the page reloaded or left at 9\d\d ms|0\.9\d* s/);
  });
});

withBrowser("its options", () => {
  test("a click starts a game, on a display of one's own", async () => {
    const page = canvasGame({
      setup: "let speed = 0; game.onclick = ({ clientX }) => { speed = clientX / 100; };",
      update: `x += speed; ${MARK}`,
    });
    const report = await run(page, {
      clicks: [{ x: 200, y: 90, at: 0.3 }],
      displays: [90, { display: "log", frameMs: [5, 5, 5] }],
    });
    expectFault(report, page, { ratios: { 90: 1.5, log: 200 / 60 } });
  });

  test("ignore takes a selector, or words from a finding", async () => {
    const page = canvasGame({
      html: "<p id=ticker></p>",
      setup: "let count = 0; const cloud = { x: 0 };",
      update: "x += 100 * dt; ticker.textContent = 'Score ' + count++; cloud.x += 1;",
      draw: "dot(x, y);\npen.fillRect(cloud.x, 9, 40, 40);",
    });
    expect((await run(page, { ignore: ["#ticker"] })).findings.map(({ what }) => what)).toEqual([
      "the cloud (a rectangle on #game)",
    ]);
    expect(await run(page, { ignore: ["#ticker", "Cloud"] })).toMatchObject({
      verdict: "close",
      notes: ['Ignored, as asked: "#ticker" and "Cloud".'],
    });
  });

  test("offline lets nothing reach another origin", async ({ onTestFinished }) => {
    let reached = 0;
    const other = await serving((_, response) => response.end(String(reached++)), onTestFinished);
    const page = canvasGame({
      update: "x += 2;",
      html: `<script src="${other}/a.js"></script>`,
      setup: `fetch("${other}").catch(() => {}); new WebSocket("${other.replace("http", "ws")}");`,
    });
    expect((await run(page, { seconds: 1 })).notes.join()).toMatch(
      /Blocked, as asked: requests to 127.0.0.1/,
    );
    expect(reached).toBe(0);
    await run(page, { seconds: 1, offline: false });
    expect(reached).toBeGreaterThan(0);
  });
});

test.each([
  [{ keys: ["Spacebar@1"] }, /"Spacebar" is no key/],
  [{ keys: ["Space"] }, /KEY@SECOND/],
  [{ clicks: ["5000,1@1"] }, /1280/],
  [{ keys: ["Space@9"], seconds: 2 }, /would come after/],
  [{ seconds: 1e6 }, /120/],
  [{ second: 2 }, /seconds/],
  [{ displays: ["screen"] }, /no screen/],
  [{ root: "/no/such/folder" }, /no such/],
])("%j is refused before a browser starts", async (options, message) => {
  await expect(audit(file("refused.html", ""), options)).rejects.toThrow(message);
});
