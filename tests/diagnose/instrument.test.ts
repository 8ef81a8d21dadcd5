import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { AuthoredFile } from "../../web/diagnose/source/authored-file.ts";
import { findKeyHints } from "../../web/diagnose/source/key-hints.ts";
import { looksPerFrame } from "../../web/diagnose/source/looks-per-frame.ts";
import { Scripts } from "../../web/diagnose/source/scripts.ts";

const ORIGIN = "http://127.0.0.1:1";

function instrument(text, path = "game.js") {
  const scripts = new Scripts(new URL(ORIGIN));
  const code = scripts.instrumentScript(`${ORIGIN}/${path}`, text, undefined);
  return { code, scripts, sites: scripts.sites.map(({ id }) => scripts.describe(id).served) };
}

test.each([
  "let x = 1; x += 2; x *= x + 1; x -= -x; x /= 4; x",
  "let i = 0; const a = [1, 2, 3]; a[i++] += 5; a[i]--; [a, i, i++ + ++i]",
  "let s = 'a'; s += 1; let n = '5'; n++; let b = 1n; b++; b = b + b; [s, n, String(b)]",
  "let a = 1, b = 2\na\n++b\n;[a, b]",
  "let f = 0.1; [f++, f]",
  "function f(a){return(a)|0} function g(a){return~~a} [f(2.5), g(-2.5), Math.round((1, 2.5)), parseInt('11', 2)]",
  "'use strict'; (function () { return this; })()",
  "var seen = []; const o = { f() { seen.push(this === o); } }; o.f(); o?.f(); if (seen) o.f(); else o.f(); seen",
  "const o = null; [o?.a().b(), o?.()]",
  "fresh = 0; fresh = typeof other == 'undefined' ? fresh + 1 : 0; flag = false; [fresh, flag]",
  "class A { #n = 1; m() { this.#n += 1; return this.#n; } } class B extends A { constructor() { super(); } } [new B().m()]",
  "let x = 1; x /* = */ += 2; (x) = (x + 1); const y = (x) /* + */ + (2, 3); [x, y]",
  "const f = (a) => a.x = a.x + 1; let g; g = function () {}; [f({ x: 1 }), g.name]",
  "function* f() { let x = 1; x += yield; return x; } const g = f(); g.next(); g.next(2).value",
  "const queue = [{ v: 2 }]; let x = 0; x += ((v) => queue.shift() && v)(queue[0].v); x",
  "function outer(dt) { return () => { const dt = 3 - outer.length, next = dt + 1; return next; }; } outer(1)()",
  "let calls = 0; const lerp = (a) => { calls++; return a; }; let v = { x: 1 }; v = lerp(v, 2, 3); calls",
  "let x = 5, goal = 9; x += (goal - // the gap\n x) * 0.5; x",
  "let t = 3; if (t >= 2) t %= 2; [t, Math.min(t, 0.5), Math.random() < 2]",
])("instrumenting %s keeps its result and its line numbers", (text) => {
  const { code } = instrument(text);
  expect(JSON.stringify(runInNewContext(code))).toBe(JSON.stringify(runInNewContext(text)));
  expect(code.split("\n")).toHaveLength(text.split("\n").length);
});

test("a script with a syntax error is left unchanged, and is listed", () => {
  const { code, scripts } = instrument("let x = ;");
  expect([code, [...scripts.unparsed]]).toEqual(["let x = ;", ["game.js"]]);
});

test.each([
  ["const bird = { fly() { this.y += 1; } };", "bird"],
  ["Pipe.prototype.move = function () { this.x--; };", "pipe"],
  ["for (const p of sparks) p.x += 1;", "spark"],
  ["class Pong { tick() { this.ball.x += 1; } }", "ball"],
  ["enemies[i].position.x += 1;", "enemy"],
  ["paddleX += 7;", "paddle"],
  ["x += 1;", undefined],
  ["game.state.x += 1;", undefined],
])("the object that %s moves is called %s", (text, owner) => {
  expect(instrument(text).sites.map(({ syntax }) => syntax.owner)).toEqual([owner]);
});

test.each([
  ["src/lib/player.js", 500_000, false],
  ["tween.js", 100, false],
  ["js/phaser.min.js", 500_000, true],
  ["node_modules/thing/index.js", 100, true],
])("%s, of %i characters, is a library: %s", (path, length, isLibrary) => {
  expect(instrument("ship.x += 1;".padEnd(length), path).sites[0].library).toBe(isLibrary);
});

describe("a line that never ran", () => {
  const isSuspect = (code) => {
    const { tree, nodes } = new AuthoredFile("game.ts", `function update(dt: number) {\n${code}\n}`);
    return nodes.some((site) => looksPerFrame(tree, site));
  };

  test.each([
    "if (keys.right && player.x < width) player.x += player.speed;",
    "if (score > 100) boss.y += 2;",
    "if (stunned > 0) stunned--;",
    "if (sliding) ship.vx *= 0.95;",
    "if (isLate) if (Math.random() < 0.02) spawn();",
  ])("looks per-frame: %s", (code) => expect(isSuspect(code)).toBe(true));

  test.each([
    "if (keys.right) player.x += player.speed * dt;",
    "const step = speed * dt; if (keys.right) player.x += step;",
    "if (ball.y > floor) ball.vy *= 0.8;",
    "if (x > width) x -= width;",
    "if (jumpPressed) { player.vy -= 10; jumpPressed = false; }",
    "if (hits(a, b)) score += 10;",
    "while (owed > STEP) { ship.x += 2; owed -= STEP; }",
  ])("does not: %s", (code) => expect(isSuspect(code)).toBe(false));
});

test("the keys that a game reads are found, however it names them", () => {
  const { scripts } = instrument(
    'if (e.code === "KeyZ" || e.key === "x" || e.keyCode == 48 || keys[37] || keys.c) go();',
  );
  expect(findKeyHints(scripts.scripts).sort()).toEqual(["ArrowLeft", "Digit0", "KeyC", "KeyX", "KeyZ"]);
});
