import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { afterAll, expect, test } from "vitest";
import { audit } from "../../../cli/audit.ts";
import { listenOnLoopback } from "../../../cli/io/static-server.ts";
import { BUG, canvasGame, createAuditor, describeWithBrowser, expectBug } from "./helpers.ts";

const { file, auditPage } = createAuditor();
const CORRECT = { update: "x += 100 * dt;" };

const servers = [];
afterAll(() => {
  for (const server of servers) server.close();
});

/** Serves `handler` on loopback, and returns its origin. */
async function startServer(handler) {
  const server = await listenOnLoopback(createServer(handler));
  servers.push(server);
  return server.url.origin;
}

/** Accepts WebSockets on loopback, and returns its origin. The path of each socket that sends text goes into `senders`. */
async function startSocketServer(senders) {
  const TEXT_FRAME = 0x81;
  const server = createServer().on("upgrade", ({ url, headers }, socket) => {
    // RFC 6455 fixes this suffix.
    const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash("sha1").update(key).digest("base64");
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    socket.on("data", ([type]) => (type === TEXT_FRAME ? senders.add(url) : socket.destroy()));
    socket.on("error", () => {});
  });
  servers.push(await listenOnLoopback(server));
  return `ws://${servers.at(-1).url.host}`;
}

describeWithBrowser("the verdict is inconclusive, with the reason, when", () => {
  test.each([
    ["nothing moves", { setup: "onkeydown = () => {};" }, /^nothing moved in 2 s\. .*--key Space@0\.5/],
    [
      "a script is missing",
      { html: "<script src=Game.js></script>" },
      /some of the page's code did not load/,
    ],
    [
      "the page throws",
      { update: "x += 120 * dt; if (x > 50) missing();" },
      /^the page threw an error at 0\.2\d? s: ReferenceError: missing is not defined \(page-\d+\.html:11\)/,
    ],
    [
      "a worker draws",
      { ...CORRECT, html: "<canvas id=other></canvas>", setup: "other.transferControlToOffscreen();" },
      /cannot track a canvas that is drawn in a worker/,
    ],
    [
      "WebGPU draws",
      { ...CORRECT, html: "<canvas id=other></canvas>", setup: "other.getContext('webgpu');" },
      /cannot track a canvas that is drawn with WebGPU/,
    ],
    [
      "the picture changes where nothing is tracked",
      {
        ...CORRECT,
        html: '<div id="tint" style="height: 90px; background: red"></div>',
        draw: "dot(x, y); document.styleSheets[0].cssRules[0].style.filter = 'hue-rotate(' + 9 * x + 'deg)';",
        setup:
          "document.head.appendChild(document.createElement('style')).append('#tint {}'); game.style.height = '300px'; tint.style.marginTop = '200px';",
      },
      /^the picture changes near \d+,\d+, where the audit tracks nothing/,
    ],
    [
      "the runs diverge for no reason that it can find",
      { update: "x += 100 * dt; if (x > 120 && dt > 0.03) y = 100;" },
      /^the runs diverge at 1\.?\d* s, starting with a circle on #game at 30 Hz, and the audit cannot tell why/,
    ],
  ])("%s", async (_name, game, reason) => {
    const { verdict, finding, findings } = await auditPage(canvasGame(game));
    expect([verdict, findings]).toEqual(["inconclusive", []]);
    expect(finding).toMatch(reason);
  });

  test("the page hangs", async () => {
    const { message } = await auditPage(canvasGame({ update: "while (dt > 0);" }), {
      hangSeconds: 1,
      displays: [30],
    });
    expect(message).toMatch(
      /^inconclusive: the page did not finish a frame within 1 s of processor time\. Look for an infinite loop/,
    );
  });

  test("two runs at the same frame rate differ", async () => {
    let visits = 0;
    const url = await startServer((request, response) => {
      if (request.url === "/") visits++;
      response.setHeader("content-type", "text/html");
      response.end(canvasGame({ update: `x += ${100 * visits} * dt;` }));
    });
    expect((await audit(url, { seconds: 2 })).message).toMatch(
      /^inconclusive: two runs at 60 Hz differ, first in a circle on #game/,
    );
  });
});

describeWithBrowser("a fault that has been found fails the run, even if the page", () => {
  test.each([
    ["throws", "if (now > 2000) missing();", /^The page threw an error at/],
    ["hangs", "while (now > 2000);", /^The page did not finish a frame/],
  ])("later %s", async (_name, failure, note) => {
    const page = canvasGame({ update: `x += 2; ${BUG}\n${failure}` });
    const report = await auditPage(page, { hangSeconds: 1, displays: [30] });
    expectBug(report, page, { ratios: { 30: 0.5 } });
    expect(report.notes[0]).toMatch(note);
  });
});

describeWithBrowser("objects that spawn and despawn", () => {
  const createShooter = (fire, fly) =>
    canvasGame({
      setup: `const ship = { wait: 0 }, stars = Array.from({ length: 40 }, (_, i) => ({ x: 29 * i, y: (i * 137) % 600 }));
        let bullets = [];
        onkeydown = () => {};`,
      update: `${fire}
        if (ship.wait <= 0) { ship.wait += 0.25; bullets.push({ y: 540 }); }
        ${fly}
        bullets = bullets.filter((b) => b.y > 40);`,
      draw: `for (const s of stars) ctx.fillRect(s.x, (s.y + now * 0.2) % 600, 2, 2);
        for (const b of bullets) ctx.fillRect(100, b.y, 4, 12);`,
    });
  const CORRECT_COOLDOWN = "ship.wait -= dt;";
  const CORRECT_FLIGHT = "for (const b of bullets) b.y -= 400 * dt;";

  test("a star that wraps round as a bullet spawns or despawns is not taken for a new object", async () => {
    const { verdict, notes, message } = await auditPage(createShooter(CORRECT_COOLDOWN, CORRECT_FLIGHT), {
      seconds: 4,
    });
    expect([verdict, notes], message).toEqual(["close", []]);
  });

  test.each([
    [
      "after the array that holds them",
      createShooter(CORRECT_COOLDOWN, `for (const b of bullets) b.y -= 5; ${BUG}`),
      "each bullet (a rectangle on #game)",
    ],
    [
      "by their shape, and not after the ship that fires them",
      createShooter(`ship.wait -= 1 / 60; ${BUG}`, CORRECT_FLIGHT),
      "each rectangle on #game",
    ],
  ])("they are named %s", async (_name, page, what) => {
    const report = await auditPage(page, { seconds: 3 });
    expectBug(report, page);
    expect(report.findings[0].what).toBe(what);
  });
});

describeWithBrowser("each run", () => {
  test("starts with empty storage, waits for slow requests and accepts dialogs", async () => {
    const page = canvasGame({
      setup: `let speed = 0;
        localStorage.visits = Number(localStorage.visits ?? 0) + 1;
        setTimeout(async () => { speed = confirm("Play?") * localStorage.visits * await (await fetch("speed")).json(); }, 300);`,
      update: `x += speed; ${BUG}`,
    });
    let speedRequests = 0;
    const url = await startServer((request, response) => {
      response.setHeader("content-type", "text/html");
      if (request.url === "/speed") setTimeout(() => response.end("2"), (speedRequests++ % 3) * 200);
      else response.end(page);
    });
    expectBug(await audit(url, { seconds: 2 }), page, { file: "index.html" });
  });

  test("may load its sprites in another order", async () => {
    const page = canvasGame({
      setup: `const sprites = [];
        setTimeout(() => {
          for (const size of [10, 20]) fetch(size).then(() => {
            const sprite = new OffscreenCanvas(size, size), pen = sprite.getContext("2d");
            if (size === 10) pen.fillRect(0, 0, 5, 5); else pen.fillText("a", 5, 5);
            sprites[size] = sprite;
          });
        }, 300);`,
      update: "x += 100 * dt;",
      draw: "sprites.forEach((sprite, size) => ctx.drawImage(sprite, x, 9 * size));",
    });
    const visits = {};
    const url = await startServer((request, response) => {
      visits[request.url] = (visits[request.url] ?? 0) + 1;
      const isLate = request.url === (visits[request.url] === 3 ? "/10" : "/20");
      response.setHeader("content-type", "text/html");
      setTimeout(() => response.end(page), isLate ? 200 : 0);
    });
    const { verdict, message } = await audit(url, { seconds: 1.5, play: false });
    expect(verdict, message).toBe("close");
  });

  test("ends at a reload, and the frames before it are still compared", async () => {
    const page = canvasGame({
      update: `x += 2; ${BUG}\nif (x > 300) { alert("Over"); location.reload(); }`,
    });
    const report = await auditPage(page);
    expectBug(report, page);
    // x passes 300 in frame 141. Three frames are warm-up, and the other 138 take 0.96 s at 144 Hz.
    expect(report.notes).toEqual([
      "The run at 144 Hz ended early, at 0.96 s, because the page reloaded or navigated away.",
    ]);
  });
});

describeWithBrowser("options", () => {
  test("clicks start a game, and displays takes a frame rate or recorded frame times", async () => {
    const page = canvasGame({
      setup: "let speed = 0; game.onclick = ({ clientX }) => { speed = clientX / 100; };",
      update: `x += speed; ${BUG}`,
    });
    const report = await auditPage(page, {
      clicks: [{ x: 200, y: 90, at: 0.3 }],
      displays: [90, { display: "log", frameMs: [5, 5, 5] }],
    });
    expectBug(report, page, { ratios: { 90: 1.5, log: 200 / 60 } });
  });

  test("ignore takes a selector, or words from a finding", async () => {
    const page = canvasGame({
      html: "<p id=ticker></p>",
      setup: "let count = 0; const cloud = { x: 0 };",
      update: "x += 100 * dt; ticker.textContent = 'Score ' + count++; cloud.x += 1;",
      draw: "dot(x, y);\nctx.fillRect(cloud.x, 9, 40, 40);",
    });
    expect((await auditPage(page, { ignore: ["#ticker"] })).findings.map(({ what }) => what)).toEqual([
      "the cloud (a rectangle on #game)",
    ]);
    expect(await auditPage(page, { ignore: ["#ticker", "Cloud"] })).toMatchObject({
      verdict: "close",
      notes: ['Excluded by --ignore: "#ticker" and "Cloud".'],
    });
  });

  test("what the audit presses by itself cannot change data on a server, and what the user presses can", async () => {
    const requests = new Set();
    const other = await startServer(({ method, url }, response) =>
      response.end(String(requests.add(`${method} ${url}`))),
    );
    const setup = `const send = (path, method) => fetch("${other}/" + path, { method, mode: "no-cors" }).catch(() => {});
send("session", "POST");
addEventListener("keydown", () => { send("level", "GET"); send("score", "POST"); navigator.sendBeacon("${other}/beacon"); });`;
    const path = file("writes.html", canvasGame({ update: "x += 100 * dt;", setup }));
    const { notes } = await audit(path, { seconds: 2 });
    expect([...requests].sort()).toEqual(["GET /level", "POST /session"]);
    expect(notes.join()).toMatch(/could change data on a server: requests to \S+\/(score|beacon)/);
    await audit(path, { seconds: 1, keys: ["Space@0.2"] });
    expect(requests).toContain("POST /score");
  });

  test("what the audit presses by itself sends nothing on a WebSocket, and what the user presses does", async () => {
    const senders = new Set();
    const other = await startSocketServer(senders);
    // The socket opens in real time, so the key that asks for the message may come first.
    const setup = `const socket = new WebSocket("${other}/shop");
const opened = new Promise((resolve) => { socket.onopen = resolve; });
addEventListener("keydown", () => opened.then(() => socket.send("buy")));`;
    const path = file("socket.html", canvasGame({ update: "x += 100 * dt;", setup }));
    const { notes } = await audit(path, { seconds: 2 });
    expect([...senders]).toEqual([]);
    expect(notes.join()).toMatch(/could change data on a server: requests to \S+\/shop/);
    await audit(path, { seconds: 2, keys: ["Space@0.2"] });
    expect([...senders]).toEqual(["/shop"]);
  });

  test("nor does it send from a worker, or from another origin's frame, even one that is added in play", async () => {
    const senders = new Set();
    const other = await startSocketServer(senders);
    const writeSender = (name) => `const socket = new WebSocket("${other}/${name}");
const opened = new Promise((resolve) => { socket.onopen = resolve; });
onmessage = () => opened.then(() => socket.send("buy"));`;
    let page: string;
    const url = await startServer(({ url: path }, response) => {
      const name = path.slice(1);
      response.setHeader("content-type", name.endsWith("worker") ? "text/javascript" : "text/html");
      if (name.endsWith("worker")) response.end(writeSender(name));
      else response.end(name ? `<script>${writeSender(name)}</script>` : page);
    });
    const widgets = url.replace("127.0.0.1", "localhost");
    const setup = `const worker = new Worker("worker");
addEventListener("keydown", () => {
  worker.postMessage(0);
  frames[0].postMessage(0, "*");
  if (frames.length > 1) return;
  const late = Object.assign(document.createElement("iframe"), { src: "${widgets}/late-frame", hidden: true });
  late.onload = () => late.contentWindow.postMessage(0, "*");
  document.body.append(late);
});`;
    const html = `<iframe hidden src="${widgets}/frame"></iframe>`;
    page = canvasGame({ update: "x += 100 * dt;", setup, html });
    await audit(url, { seconds: 2 });
    expect([...senders]).toEqual([]);
    await audit(url, { seconds: 4, keys: ["Space@0.2"] });
    expect([...senders].sort()).toEqual(["/frame", "/late-frame", "/worker"]);
  });

  test("offline blocks scripts, fetches and WebSockets to another origin", async () => {
    let reached = 0;
    const other = await startServer((_, response) => response.end(String(reached++)));
    const page = canvasGame({
      update: "x += 2;",
      html: `<script src="${other}/a.js"></script>`,
      setup: `fetch("${other}").catch(() => {}); new WebSocket("${other.replace("http", "ws")}");`,
    });
    const path = file("offline.html", page);
    const { notes } = await audit(path, { seconds: 1, offline: true });
    expect(notes).toContain(`Blocked by --offline: requests to ${new URL(other).host}.`);
    expect(reached).toBe(0);
    await audit(path, { seconds: 0.5 });
    expect(reached).toBeGreaterThan(0);
  });
});

test.each([
  [{ keys: ["Spacebar@1"] }, 'There is no key named "Spacebar".'],
  [{ keys: [{ key: "Space" }] }, '"at" in the key press must be set'],
  [{ clicks: [5] }, "The click must be text or an object, not 5."],
  [{ keys: ["Space"] }, 'The key press "Space" must be written KEY@SECOND or KEY@SECOND+HELD'],
  [{ keys: [{ key: "Space", at: -1 }] }, '"at" in the key press must be a number from 0 to 600, not -1.'],
  [
    { clicks: ["5000,1@1"] },
    'The click "5000,1@1" is out of range: its x must be a number from 0 to 1,280, not 5000.',
  ],
  [{ keys: ["Space@9"], seconds: 2 }, "An input at 9 s would never be sent, because the run ends at 2 s."],
  [{ buttons: ["Z@1"] }, 'There is no gamepad button named "Z".'],
  [{ tolerance: 5 }, '"tolerance" must be a number from 0.01 to 0.45, not 5.'],
  [{ seconds: 1e6 }, '"seconds" must be a number from 0.5 to 120, not 1000000.'],
  [{ second: 2 }, 'has an unknown key, "second". The valid keys are displays, seconds,'],
  [{ displays: ["screen"] }, 'The display "screen" exists only in the playground.'],
  [{ root: "/no/such/folder" }, "/no/such/folder: There is no such file or folder."],
])("the options %j are rejected before a browser starts", async (options, message) => {
  await expect(audit(file("rejected.html", ""), options)).rejects.toThrow(message);
});
