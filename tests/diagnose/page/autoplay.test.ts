import { expect, test } from "vitest";
import { audit } from "../../../cli/audit.ts";
import { BUG, canvasGame, createAuditor, describeWithBrowser, expectBug } from "./helpers.ts";

const { auditPage, file } = createAuditor();
const PLAY = { seconds: undefined, play: true, displays: [30] };
const AT_30 = { ratios: { 30: 0.5 } };

/** A menu with something moving in it, and a bug that runs only once `setup` has set `playing`. */
const createGame = (setup, { html = "", draw = "", update = "" } = {}) =>
  canvasGame({
    html,
    setup: `let playing = false, glow = 0; ${setup}`,
    update: `glow += 30 * dt; ${update}\nif (playing) x += 2; ${BUG}`,
    draw: `dot(x, y); ctx.fillRect(glow, 9, 9, 9); ${draw}`,
  });

describeWithBrowser("with no inputs, the audit gets past", () => {
  test.each([
    [
      "a button",
      createGame("go.onclick = () => { playing = true; };", { html: '<button id="go">New game</button>' }),
    ],
    [
      "a button that is drawn on the canvas",
      createGame(
        "game.onclick = ({ offsetX, offsetY }) => { playing ||= Math.hypot(offsetX - 150, offsetY - 530) < 30; };",
        { draw: "if (!playing) ctx.strokeRect(100, 510, 100, 40);" },
      ),
    ],
    [
      "a key that only the code names",
      createGame('onkeydown = ({ key }) => { if (key === "n") playing = true; };'),
    ],
    ["a tap", createGame('game.addEventListener("touchstart", () => { playing = true; });')],
    [
      "a gamepad's button",
      createGame("", { update: "if (navigator.getGamepads()[0]?.buttons[0].pressed) playing = true;" }),
    ],
    ["a wait of 8 s", createGame("setTimeout(() => { playing = true; }, 8000);")],
  ])("%s", async (_name, page) => expectBug(await auditPage(page, PLAY), page, AT_30));

  test("a menu that is a page of its own", async () => {
    const game = canvasGame({ update: `x += 2; ${BUG}` });
    file("level.html", game);
    const report = await auditPage('<a href="level.html">Play</a>', PLAY);
    expectBug(report, game, { ...AT_30, file: "level.html" });
    expect(report.notes[0]).toMatch(/^The page opens \/level\.html/);
  });
});

describeWithBrowser("the audit's own play", () => {
  const STEERED = canvasGame({
    setup:
      "const held = {}, cloud = { x: 0 }, hero = { x: 0 }; onkeydown = onkeyup = ({ code, type }) => { held[code] = type === 'keydown'; };",
    update: "cloud.x += 1;\nif (held.ArrowRight) hero.x += 3;",
    draw: "dot(hero.x, y);\nctx.fillRect(cloud.x, 9, 40, 40);",
  });

  test("is the same each time, is repeated from its report, and puts the player first", async () => {
    const first = await auditPage(STEERED, PLAY);
    expect(first.findings.map(({ what }) => what)).toEqual([
      "the hero (a circle on #game)",
      "the cloud (a rectangle on #game)",
    ]);
    expect((await auditPage(STEERED, PLAY)).coverage).toEqual(first.coverage);

    expect(first.message).toMatch(/\nTo repeat this play: save this report .* give that file to --inputs\.$/);
    const inputs = file("steered.json", JSON.stringify(first));
    const repeated = await audit(file("steered.html", STEERED), { displays: [30], offline: true, inputs });
    expect(repeated.findings.map(({ finding }) => finding)).toEqual(
      first.findings.map(({ finding }) => finding),
    );
  });

  test("does not pass a game whose menu it cannot get past", async () => {
    const page = createGame('onkeydown = ({ code }) => { playing = code === ["F", 9].join(""); };');
    const { verdict, finding, notes } = await auditPage(page, { ...PLAY, seconds: 3 });
    expect([verdict, finding, ...notes]).toEqual([
      "inconclusive",
      expect.stringMatching(/^the audit does not seem to have got past the menu: only 0 of/),
      expect.stringMatching(
        /html:\d+ looks as if it counts frames, but it never ran: if \(playing\) x \+= 2;.*--key Space@0\.5/,
      ),
    ]);
  });

  test("does not pass a page whose game loop never starts", async () => {
    const page = `<style>@keyframes turn { to { rotate: 1turn } }</style><p style="animation: turn 2s infinite">Title</p>
      <script>onkeydown = function loop() { requestAnimationFrame(loop); };</script>`;
    expect((await auditPage(page, { seconds: 1 })).message).toMatch(
      /^inconclusive: the game loop at page-\d+\.html:2 never started/,
    );
  });
});
