// The audit must run a page as Chromium does, and see everything that it draws.
import { mkdirSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { audit } from "../../../cli/audit.ts";
import { BUG, canvasGame, createAuditor, describeWithBrowser, expectBug } from "./helpers.ts";

const { file, auditPage } = createAuditor();
const BRIEF = { seconds: 1, displays: [30] };
const AT_30 = { ratios: { 30: 0.5 } };

/** Silence, as an 8-bit WAV file. */
function createSound(seconds) {
  const rate = 8000;
  const header = Buffer.from("RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x01\0\x08\0data....", "latin1");
  for (const [offset, value] of [
    [4, 36 + rate * seconds],
    [24, rate],
    [28, rate],
    [40, rate * seconds],
  ])
    header.writeUInt32LE(value, offset);
  return Buffer.concat([header, Buffer.alloc(rate * seconds, 128)]);
}

describeWithBrowser("a page has the real browser's", () => {
  // Each bug runs only if the feature works.
  test.each([
    [
      "key repeat",
      "addEventListener('keydown', (event) => { works ||= event.repeat; });",
      { keys: ["KeyA@0+1.5"], seconds: 1.5 },
    ],
    [
      "service workers",
      "navigator.serviceWorker.register('worker.js').then(({ scope }) => { works = !!scope; });",
    ],
    ["cross-origin isolation", "works = crossOriginIsolated && new SharedArrayBuffer(8).byteLength === 8;"],
    [
      "untouched .gz files",
      "fetch('level.json.gz').then(({ body }) => new Response(body.pipeThrough(new DecompressionStream('gzip'))).json()).then((level) => { works = level; });",
    ],
    [
      "workers that are built from a function's text",
      "const code = () => { let n = { count: 0 }; n.count++; postMessage(true); }; new Worker(URL.createObjectURL(new Blob(['(' + code + ')()']))).onmessage = ({ data }) => { works = data; };",
    ],
  ])("%s", async (_name, setup, options = {}) => {
    file("worker.js", "");
    writeFileSync(file("level.json.gz"), gzipSync("true"));
    const page = canvasGame({ setup: `let works = false; ${setup}`, update: `if (works) x += 2; ${BUG}` });
    expectBug(await auditPage(page, { ...BRIEF, ...options }), page, AT_30);
  });

  test("rounded timestamps, which make an exact frame limiter skip frames at 60 Hz", async () => {
    const page = canvasGame({
      setup: "let stamp = 0;",
      update: `if (now - stamp >= 1000 / 60) {\nstamp = now; ${BUG}\nx += 2;\n}`,
    });
    expectBug(await auditPage(page, { displays: [144] }), page, { cause: "dropped-remainder", ratios: {} });
  });

  test("media, audio, idle and postTask clocks", async () => {
    writeFileSync(file("song.wav"), createSound(3));
    const { verdict, coverage, message } = await auditPage(
      canvasGame({
        setup: `const song = new Audio("song.wav"), audio = new AudioContext();
          song.play();
          let idle = 0, tasks = 0;
          requestIdleCallback(() => { idle = performance.now(); });
          (function post() { tasks++; scheduler.postTask(post, { delay: 100 }); })();`,
        draw: `dot(100 * song.currentTime, 50); dot(100 * audio.getOutputTimestamp().contextTime, 150);
          dot(idle && (now - idle) / 10, 250); dot(10 * tasks, 350);`,
      }),
    );
    expect([verdict, coverage.objects], message).toEqual(["close", 4]);
  });

  test("charset, any file name, and a folder's address", async () => {
    mkdirSync(file("routed"));
    // In Shift JIS, the second byte of this character is a backslash.
    const script = canvasGame({
      setup: 'const works = "\x95\x5c" === "\\u8868" && location.pathname === "/";',
      update: `if (works) x += 2; ${BUG}`,
    }).split(/<\/?script>/)[1];
    writeFileSync(file("routed/a #1?.js"), Buffer.from(script, "latin1"));
    file(
      "routed/index.html",
      '<meta charset="shift_jis"><canvas id="game" width="1200" height="600"></canvas><script src="a%20%231%3F.js"></script>',
    );
    expectBug(await audit(file("routed"), BRIEF), script, { ...AT_30, file: "a #1?.js" });
  });
});

describeWithBrowser("the audit sees", () => {
  const runEachFrame = (code) =>
    `<script>let x = 0;\n(function frame() {\n${code}\nrequestAnimationFrame(frame);\n})();</script>`;

  test.each([
    [
      "scrolling",
      `<div id="list" style="height: 99px; overflow: auto"><div style="height: 9999px"></div></div>${runEachFrame(`list.scrollTop += 5; ${BUG}`)}`,
    ],
    [
      "a closed shadow root",
      `<div id="host"></div><script>const box = host.attachShadow({ mode: "closed" }).appendChild(document.createElement("hr"));</script>${runEachFrame(`x += 2; ${BUG}\nbox.style.translate = x + "px";`)}`,
    ],
    [
      "putImageData",
      `<canvas id="view"></canvas>${runEachFrame(`x += 1; ${BUG}\nconst image = new ImageData(200, 1);\nimage.data.fill(255, 4 * Math.floor(x), 4 * Math.floor(x) + 4);\nview.getContext("2d").putImageData(image, 0, 0);`)}`,
    ],
  ])("%s", async (_name, page) => expectBug(await auditPage(page, BRIEF), page, AT_30));

  test("a game in a same-origin frame", async () => {
    const game = canvasGame({ update: `x += 2; ${BUG}` });
    file("framed.html", game);
    expectBug(await auditPage('<iframe src="framed.html" width="1240" height="640"></iframe>', BRIEF), game, {
      ...AT_30,
      file: "framed.html",
    });
  });

  test("a fading trail, which is right once its alpha comes from dt", async () => {
    const createPage = (alpha) =>
      canvasGame({ update: "x += 200 * dt;", draw: "ctx.fillStyle = 'gold'; dot(x, y);" }).replace(
        "ctx.clearRect(0, 0, 1200, 600);",
        `ctx.fillStyle = "rgba(0, 0, 0, " + (${alpha}) + ")"; ctx.fillRect(0, 0, 1200, 600); ${BUG}`,
      );
    const report = await auditPage(createPage("0.2"));
    expectBug(report, createPage("0.2"), { cause: "per-frame-smoothing" });
    const [, advised] = /in seconds: (.*)\.$/.exec(report.findings[0].advice);
    expect((await auditPage(createPage(advised))).verdict).toBe("close");
  });

  test("only the last picture of a frame that catches up", async () => {
    const page = canvasGame({
      setup: "let owed = 0;",
      draw: "if (owed < 1 / 60) dot(x, y);\nfor (owed += dt; owed >= 1 / 60; owed -= 1 / 60) { x += 2; ctx.clearRect(0, 0, 1200, 600); dot(x, y); }",
    });
    expect(await auditPage(page)).toMatchObject({ verdict: "close", notes: [], coverage: { objects: 1 } });
  });
});
