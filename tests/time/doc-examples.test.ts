// Runs every `@example` in the doc comments of `timestep-lab/time` and `timestep-lab/engines`. A line of the
// form `expression; // value` is checked, with numbers compared to as many decimals as the comment shows.
import { readdirSync, readFileSync } from "node:fs";
import { transform } from "sucrase";
import { afterEach, describe, expect, test, vi } from "vitest";
import * as engines from "../../web/engines/index.ts";
import * as time from "../../web/time/index.ts";
import { fakeScreen } from "./fake-screen.ts";

/** A doc comment, and the name of the declaration or class member that follows it. */
const DOC_COMMENT = /\/\*\*((?:(?!\*\/).)*)\*\/\s*(?:export \w+ |get )?(\w+)/gs;
/** A statement whose trailing comment is a literal. */
const CHECKED_LINE = /^(.+); \/\/ ([-\d[{"].*|true|false)$/gm;
/** A whole number in a comment is meant exactly, apart from floating-point rounding. */
const EXACT_DECIMALS = 9;

function readExamples(folder: URL) {
  const files = readdirSync(folder).filter((name) => name.endsWith(".ts"));
  const comments = files.flatMap((name) => [
    ...readFileSync(new URL(name, folder), "utf8").matchAll(DOC_COMMENT),
  ]);
  return comments
    .filter(([, comment]) => comment.includes("@example"))
    .map(([, comment, name]) => ({ name, code: comment.split("@example")[1].replace(/^ +\* ?/gm, "") }));
}

/** Lists every name that an entry point exports, including types. */
function listExports(folder: URL): string[] {
  const index = readFileSync(new URL("index.ts", folder), "utf8");
  return [...index.matchAll(/\{(.*?)\}/gs)].flatMap(([, names]) => names.match(/\b(?!type\b)\w+/g));
}

function toMatcherSource(literal: string): string {
  if (literal.includes('"')) return literal;
  return literal.replace(
    /-?\d+(?:\.(\d+))?/g,
    (number, decimals) => `expect.closeTo(${number}, ${decimals?.length ?? EXACT_DECIMALS})`,
  );
}

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe.each([
  ["time", time],
  ["engines", engines],
])("timestep-lab/%s", (entryPoint, exported) => {
  const folder = new URL(`../../web/${entryPoint}/`, import.meta.url);
  const examples = readExamples(folder);

  test("every export has an example", () => {
    const names = listExports(folder);
    expect(names).toEqual(expect.arrayContaining(Object.keys(exported)));
    expect(names.filter((name) => !examples.some((example) => example.name === name))).toEqual([]);
  });

  test.each(examples)("the example for $name gives the values that it shows", ({ code }) => {
    const screen = fakeScreen();
    for (const [name, value] of Object.entries(screen)) vi.stubGlobal(name, value);
    vi.useFakeTimers({ toFake: ["setTimeout"] });
    vi.spyOn(console, "log").mockImplementation(() => {});

    const withAssertions = code.replace(
      CHECKED_LINE,
      (_line, expression, literal) => `expect(${expression}).toEqual(${toMatcherSource(literal)});`,
    );
    const script = transform(withAssertions, { transforms: ["typescript"] }).code;
    const scope = { ...exported, expect };
    new Function(...Object.keys(scope), script)(...Object.values(scope));

    // An example that starts a loop has callbacks, which must run without error too.
    screen.frame(0);
    screen.frame(50);
    vi.runAllTimers();
  });
});
