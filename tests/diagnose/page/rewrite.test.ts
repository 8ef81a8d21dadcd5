import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { rewrite } from "../../../web/diagnose/source/rewrite.ts";

function instrument(text, isOwnCode = true) {
  const sites = [];
  const code = rewrite(text, {
    isOwn: () => isOwnCode,
    add: (_, role, target) => sites.push([role, target]),
  });
  return { code, sites };
}

test.each([
  "let x = 1; x += 2; x *= x + 1; x -= -x; x /= 4; x",
  "let i = 0; const a = [1, 2, 3]; a[i++] += 5; a[i]--; [a, i, i++ + ++i]",
  "let s = 'a'; s += 1; let n = '5'; n++; let b = 1n; b++; [s, n, String(b)]",
  "let a = 1, b = 2\na\n++b\n;[a, b]",
  "function f(a){return(a)|0} function g(a){return~~a} [f(2.5), g(-2.5), Math.round((1, 2.5)), parseInt('11', 2)]",
  "'use strict'; (function () { return this; })()",
  "var seen = []; const o = { f() { seen.push(this === o); } }; o.f(); o?.f(); if (seen) o.f(); else o.f(); seen",
  "fresh = 0; fresh = typeof other == 'undefined' ? fresh + 1 : 0; fresh",
  "class A { #n = 1; m() { this.#n += 1; return this.#n; } } class B extends A { constructor() { super(); } } [new B().m()]",
  "let x = 1; x /* = */ += 2; (x) = (x + 1); x",
  "const f = (a) => a.x = a.x + 1; let g; g = function () {}; [f({ x: 1 }), g.name]",
  "function* f() { let x = 1; x += yield; return x; } const g = f(); g.next(); g.next(2).value",
])("instrumenting %s keeps its result and its line numbers", (text) => {
  const { code } = instrument(text);
  expect(JSON.stringify(runInNewContext(code))).toBe(JSON.stringify(runInNewContext(text)));
  expect(code.split("\n")).toHaveLength(text.split("\n").length);
});

test("an assignment is named after the object that owns it, and a library's plain variables are skipped", () => {
  const text =
    "const bird = { fly() { this.y += 1; } }; Pipe.prototype.move = function () { this.x--; }; let n; n++;";
  const propertyUpdates = [
    ["step", "bird.y"],
    ["step", "Pipe.x"],
  ];
  expect(instrument(text).sites).toEqual([...propertyUpdates, ["step", "n"]]);
  expect(instrument(text, false).sites).toEqual(propertyUpdates);
});

test("a script with a syntax error is left unchanged", () => {
  expect(instrument("let x = ;").code).toBe("let x = ;");
});
