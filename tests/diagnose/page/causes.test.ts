import { expect, test } from "vitest";
import { BUG, canvasGame, createAuditor, describeWithBrowser, expectBug } from "./helpers.ts";

const { auditPage } = createAuditor();
const PRESS_SPACE = { keys: ["Space@0.5"] };
const BULLETS = {
  update: "for (const bullet of bullets) bullet.x += 500 * dt;",
  draw: "for (const bullet of bullets) dot(bullet.x, bullet.y);",
};
const FIXED_STEPS = "for (accumulator += dt; accumulator >= 1 / 60; accumulator -= 1 / 60)";

describeWithBrowser("the audit finds the speed ratio, the cause and the line of", () => {
  test.each([
    ["movement without dt", { update: `x += 2; ${BUG}` }, {}],
    ["a per-frame lerp", { update: `x += (1100 - x) * 0.03; ${BUG}` }, { cause: "per-frame-smoothing" }],
    [
      "per-frame friction",
      { setup: "let speed = 900;", update: `speed *= 0.97; ${BUG}\nx += speed * dt;` },
      { cause: "per-frame-smoothing", ratios: {} },
    ],
    [
      "gravity without dt",
      { setup: "let fall = 0;", update: `fall += 2; ${BUG}\nx += fall * dt;` },
      { ratios: { 30: Math.sqrt(0.5), 144: Math.sqrt(2.4) } },
    ],
    [
      "dt applied twice",
      { update: `const step = 9000 * dt;\nx += step * dt; ${BUG}` },
      { cause: "dt-twice", ratios: { 30: 2, 144: 1 / 2.4 } },
    ],
    [
      "movement rounded to whole pixels",
      { setup: "const FPS = 50;", update: `const step = Math.floor(5 * FPS * dt); ${BUG}\nx += step;` },
      { cause: "rounding", ratios: { 30: 1, 144: 0.6 } },
    ],
    [
      "an animation that counts frames",
      {
        setup: "let ticks = 0;",
        update: `ticks++; ${BUG}`,
        draw: "dot(20 + 30 * Math.floor(ticks / 10), y);",
      },
      {},
    ],
    [
      "a timer that drops its remainder",
      { setup: "let wait = 0;", update: `wait += dt;\nif (wait >= 0.07) {\nwait = 0; ${BUG}\nx += 20;\n}` },
      // The interval rounds up to 3 frames at 30 Hz, 5 at 60 Hz and 11 at 144 Hz.
      { cause: "dropped-remainder", ratios: { 30: 5 / 60 / (3 / 30), 144: 5 / 60 / (11 / 144) } },
    ],
    [
      "a random chance tested every frame",
      {
        ...BULLETS,
        setup: "const bullets = [];",
        update: `if (Math.random() < 0.1) ${BUG}\nbullets.push({ x, y: 600 * Math.random() });\n${BULLETS.update}`,
      },
      { cause: "per-frame-chance", ratios: {} },
      { seconds: 4 },
    ],
    [
      "an impulse multiplied by dt",
      {
        setup: "let speed = 0, pressed = false; onkeydown = () => { pressed = true; };",
        update: `if (pressed) speed = 12000 * dt; ${BUG}\npressed = false;\nx += speed * dt;`,
      },
      { cause: "impulse-times-dt", ratios: { 30: 2, 144: 1 / 2.4 } },
      PRESS_SPACE,
    ],
    [
      "a key press that is lost between fixed steps",
      {
        setup: "let accumulator = 0, speed = 0, pressed = false; onkeydown = () => { pressed = true; };",
        update: `${FIXED_STEPS} {\nif (pressed) speed = 200;\nx += speed / 60;\n}\npressed = false; ${BUG}`,
      },
      { cause: "input-per-frame", ratios: {} },
      PRESS_SPACE,
    ],
  ])("%s", async (_name, game, expected, options = {}) => {
    const page = canvasGame(game);
    const report = await auditPage(page, options);
    expectBug(report, page, expected);
    const [{ cause, lines, replacement }] = report.findings;
    if (cause === "input-per-frame") return;
    // Code that follows the advice passes.
    const fixed = await auditPage(
      page.replace(lines[0].code, () => replacement),
      options,
    );
    expect(fixed.verdict, `${report.message}\n${fixed.message}`).toBe("close");
  });
});

describeWithBrowser("findings", () => {
  test("100 particles with the same bug are one finding, and a different bug is a second", async () => {
    const { findings, message } = await auditPage(
      canvasGame({
        setup:
          "const sparks = Array.from({ length: 100 }, (_, i) => ({ x: 300 * Math.random(), y: 6 * i, speed: 1 + Math.random() }));",
        update: "for (const spark of sparks) spark.x += spark.speed;\nx += Math.floor(250 * dt);",
        draw: "for (const spark of sparks) dot(spark.x, spark.y);\nctx.fillRect(x, y, 50, 50);",
      }),
    );
    expect(
      findings.map(({ what, cause }) => [what, cause]),
      message,
    ).toEqual([
      ["each spark (a circle on #game)", "dt-missing"],
      ["a rectangle on #game", "rounding"],
    ]);
  });

  test("one object among many correct ones is found, though it is not tracked", async () => {
    const page = canvasGame({
      setup: "const orbs = Array.from({ length: 30 }, (_, i) => ({ x: 0, y: 20 * i }));",
      update: `for (const orb of orbs) orb.x += 100 * dt;\nx += 1; ${BUG}`,
      draw: "for (const orb of orbs) dot(orb.x, orb.y); dot(x, 590);",
    });
    expectBug(await auditPage(page), page);
  });

  test("a large canvas is not taken for a meter because its ID has fps in it", async () => {
    const page = canvasGame({ update: `x += 2; ${BUG}` }).replaceAll(/(?<=["#])game/g, "fps-arena");
    expectBug(await auditPage(page), page);
  });

  test("a vector helper's call is blamed, and not its body", async () => {
    const page = canvasGame({
      setup:
        "class Vector { x = 0; y = 9; add(other) { this.x += other.x; this.y += other.y; return this; } }\nconst puck = new Vector();",
      update: `puck.add({ x: 2, y: 1 }); ${BUG}\nconst shown = new Vector().add(puck).add({ x: 5, y: 5 });`,
      draw: "dot(shown.x, shown.y);",
    });
    expectBug(await auditPage(page), page);
  });

  test("a speed that is added without dt is found in a turn that is over in a few frames", async () => {
    const page = canvasGame({
      setup: "let goal = 20, spin = 0; onkeydown = () => { goal += 60; };",
      update: `if (x < goal) {\nspin += 240 * dt;\nx += spin; ${BUG}\n}\nif (x >= goal) [x, spin] = [goal, 0];`,
    });
    expectBug(await auditPage(page, PRESS_SPACE), page);
  });

  test("gravity without dt is found in a jump that comes after a long wait on the floor", async () => {
    const page = canvasGame({
      setup: "let fall = 0; onkeydown = () => { fall = -700; };",
      update: `fall += 30; ${BUG}\ny += fall * dt;\nif (y >= 300) [y, fall] = [300, 0];`,
    });
    expectBug(await auditPage(page, { keys: ["Space@2.5"], seconds: 4.5 }), page);
  });

  test("a frame limiter is blamed, though the first thing that it moves is only on the title screen", async () => {
    const page = canvasGame({
      setup: "let stamp = 0, start, logo = 0;",
      update: `start ??= now;\nif (now - stamp >= 16) {\nstamp = now; ${BUG}\nif (now - start < 260) logo += 1; else x += 3;\n}`,
      draw: "if (now - start < 260) ctx.fillRect(logo, 9, 40, 40);\ndot(x, y);",
    });
    expectBug(await auditPage(page), page, { cause: "dropped-remainder", ratios: { 30: 0.5, 144: 0.8 } });
  });

  test("a game in which everything counts frames is one finding, at its loop", async () => {
    const page = canvasGame({
      setup: "const ship = { x: 0 }, rock = { x: 0 }, cloud = { x: 0 }, bird = { x: 0 };",
      update: "ship.x += 1;\nrock.x += 2;\ncloud.x += 0.5;\nbird.x += 3;",
      draw: "for (const [i, each] of [ship, rock, cloud, bird].entries()) dot(each.x, 100 * i);",
    }).replace("  requestAnimationFrame(frame);", `$& ${BUG}`);
    const report = await auditPage(page);
    expectBug(report, page);
    expect([report.findings[0].what, report.findings[0].lines.length]).toEqual(["the whole game", 5]);
  });

  test("a game that is only slow at 30 Hz is told from one that is too fast at 144", async () => {
    const page = canvasGame({
      setup: "let mark = performance.now();",
      update: `if (now - mark >= 1000 / 60) {\nmark = now - ((now - mark) % (1000 / 60)); ${BUG}\nx += 2;\n}`,
    });
    const report = await auditPage(page);
    expectBug(report, page, { cause: "no-catch-up", ratios: { 30: 0.5, 144: 1 } });
    expect(report.finding).toBe(
      "a circle on #game moves correctly at 60 Hz and above, but 0.50× as fast at 30 Hz.",
    );
  });

  test("an integrator's error is given its size, and passes within the tolerance", async () => {
    const page = canvasGame({
      setup: "let height = 0, speed = 0; onkeydown = () => { speed = 600; };",
      update: `speed -= 1800 * dt;\nheight += speed * dt; ${BUG}\nif (height < 0) height = speed = 0;`,
      draw: "dot(x, 500 - height);",
    });
    const report = await auditPage(page, PRESS_SPACE);
    // Semi-implicit Euler peaks at v²/2g − v·dt/2.
    const getHeight = (rate) => 100 - 300 / rate;
    expectBug(report, page, {
      cause: "first-order",
      ratios: { 30: getHeight(30) / getHeight(60), 144: getHeight(144) / getHeight(60) },
    });
    expect(report.finding).toContain("jumps 90 px at 30 Hz, 95 px at 60 Hz and 98 px at 144 Hz");
    expect((await auditPage(page, { ...PRESS_SPACE, tolerance: 0.1 })).verdict).toBe("close");
  });

  test("an integrator's error is traced to the speed's line if a helper moves the object", async () => {
    const page = canvasGame({
      setup:
        "let speed = 0; onkeydown = () => { speed = 600; };\nconst lift = (by) => { y = new DOMMatrix().translate(0, y).translate(0, -by).f; };",
      update: `speed -= 1800 * dt; ${BUG}\nlift(speed * dt);\nif (y >= 300) [y, speed] = [300, 0];`,
    });
    expectBug(await auditPage(page, PRESS_SPACE), page, { cause: "first-order", ratios: {} });
  });

  test("a replacement uses the game's own dt, in its own unit", async () => {
    const page = canvasGame({ setup: "function move(deltaMs) {\nx += 3;\n}", update: "move(1000 * dt);" });
    expect((await auditPage(page)).findings[0].replacement).toBe("x += 0.18 * deltaMs;");
  });

  test("time lost to a dt clamp during a hitch is reported as possibly intended", async () => {
    const page = canvasGame({ update: "x += 200 * Math.min(dt, 0.05);" });
    const { verdict, findings } = await auditPage(page, { displays: ["60,hitch=400@1"] });
    expect(verdict).toBe("dependent");
    expect(findings[0].advice).toMatch(/^Game time is lost during the hitch\. If you clamp dt on purpose/);
  });
});

describeWithBrowser("the verdict is close for a correct game that uses", () => {
  test.each([
    [
      "dt, with a bounce",
      {
        setup: "let speed = 900;",
        update: "x += speed * dt; if (x > 600 || x < 0) speed = x < 0 ? 900 : -900;",
      },
    ],
    [
      "a fixed step with a jump",
      {
        setup: "let accumulator = 0, fall = 0; onkeydown = () => { fall = -9; };",
        update: `${FIXED_STEPS} { fall += 0.3; y = Math.min(y + fall, 300); x += 3; }`,
      },
    ],
    [
      "a random chance scaled by dt",
      {
        ...BULLETS,
        setup: "const bullets = [];",
        update: `if (Math.random() < 6 * dt) bullets.push({ x, y: 600 * Math.random() });\n${BULLETS.update}`,
      },
    ],
    [
      "exponential smoothing and screen shake",
      {
        update: "x += (900 - x) * (1 - Math.exp(-2 * dt));",
        draw: "dot(x, y); ctx.fillRect(50 + 9 * Math.random(), 50 + 9 * Math.random(), 40, 40);",
      },
    ],
    [
      "Date, performance.now, setInterval and an event's timeStamp",
      {
        setup:
          "const startDate = new Date(); let pressed = 0; setInterval(() => { x += 9; }, 50); onkeydown = (event) => { pressed = event.timeStamp; };",
        draw: "dot(x, y); dot((Date.now() - startDate) / 4, 50); dot(performance.now() / 4, 100); dot(pressed && (now - pressed) / 4, 150);",
      },
    ],
    [
      "fps counters, with and without a label",
      {
        html: "<p id=meter></p>",
        update: "x += 100 * dt; meter.textContent = Math.round(1 / dt);",
        draw: "dot(x, y); ctx.fillText('FPS: ' + (1 / dt).toFixed(1), 9, 9);",
      },
    ],
    [
      "a meter whose graph is a canvas beside its label",
      {
        html: '<div style="width: 80px">FPS<canvas id=graph width=74 height=30></canvas></div>',
        setup: "let column = 0;",
        update: "x += 100 * dt; column += 0.1; graph.getContext('2d').fillRect(column, 0, 1, 9);",
      },
    ],
    [
      "a camera that eases after the player",
      {
        setup: "let camera = x, held; onkeydown = onkeyup = ({ type }) => { held = type === 'keydown'; };",
        update: "if (held) x += 250 * dt; camera += (x - camera) * (1 - 0.92 ** (60 * dt));",
        draw: "dot(400 + x - camera, y);",
      },
      { keys: ["KeyD@0.5+1"] },
    ],
    [
      "a request for full screen, which the browser would grant at a different moment in each run",
      {
        setup: "onkeydown = () => game.requestFullscreen();",
        update: "x += 100 * dt;",
        draw: "dot(x, document.fullscreenElement ? 9 : y);",
      },
    ],
    [
      "scratch values, a queue for drawing and a count of frames that nothing shows",
      {
        setup: "let frames = 0, drawn = [];",
        update:
          "frames++; let speed = 200; speed *= 0.7; let probe = x; probe += 5; if (probe < 1000) x += speed * dt; drawn = []; drawn.push(x);",
        draw: "for (const each of drawn) dot(each + 2, y);",
      },
    ],
    [
      "a frame limiter, with dt",
      {
        setup: "let stamp;",
        update: "stamp ??= now; if (now - stamp >= 20) { x += 0.1 * (now - stamp); stamp = now; }",
      },
    ],
    [
      "a chance and a timer inside fixed steps",
      {
        setup: "let accumulator = 0, wait = 0;",
        update: `${FIXED_STEPS} { if (Math.random() < 0.1) y += 5; if (++wait >= 6) { wait = 0; x += 9; } }`,
      },
    ],
    [
      "globals that shadow the browser's built-ins",
      {
        setup: "var Text = {}, Element = 1, Map = 2; class Animation {} var navigation = [];",
        html: "<p id=words></p>",
        update: "x += 100 * dt; words.textContent = 'Gone ' + Math.floor(x / 50);",
      },
    ],
  ])("%s", async (_name, game, inputs = PRESS_SPACE) => {
    const { verdict, message } = await auditPage(canvasGame(game), { ...inputs, seconds: 3 });
    expect(verdict, message).toBe("close");
  });
});
