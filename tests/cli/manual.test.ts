// Runs the manual's commands in the order given, and compares what they print with what the manual shows.
import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findBrowser } from "../../cli/browser/launch.ts";
import { COLOURINGS, LAYOUTS } from "../../web/lab/experiment/experiment.ts";
import { loadExperiment } from "../../web/lab/experiment/index.ts";
import { loadLesson } from "../../web/lessons/custom-lesson.ts";
import { CLI, cli, ROOT, scratch } from "./helpers.ts";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const listBlocks = (page) =>
  Array.from(read(page).matchAll(/^```(\w+)\n(.*?)^```/gms), ([, language, code]) => ({ language, code }));

const { folder, file } = scratch();
file("package.json", JSON.stringify({ type: "module" }));
cpSync(join(ROOT, "examples/cart"), file("examples/cart"), { recursive: true });

function run(...args) {
  return new Promise((resolve) =>
    execFile(process.execPath, args, { cwd: folder }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

/** A benchmark's figures and its machine differ from run to run, so only its headings and its rows' names are compared. */
const dropFigures = (text) => text.replace(/^( +\S.*? {3}[\d,]+) .*/gm, "$1").replace(/ +/g, " ");

test.each(PAGES.filter((page) => read(page).includes("```console")))(
  "%s prints what it shows",
  async (page) => {
    const scripts = [];
    for (const { language, code } of listBlocks(page)) {
      const [, name] = /^\/\/ (\w+\.m?js)\n/.exec(code) ?? [];
      if (name) file(name, code);
      if (name?.endsWith(".mjs")) scripts.push(name);
      if (language !== "console") continue;
      const [, command, shown] = /^\$ npx timestep-lab (.*)\n([\s\S]*)/.exec(code);
      if (/^(audit|fix)/.test(command) && !findBrowser() && !process.env.CI) continue;
      const clean = command.startsWith("bench") ? dropFigures : (text) => text;
      let rest = clean((await run(CLI, ...command.split(" "))).output);
      for (const part of clean(shown).split("…\n")) {
        expect(rest, command).toContain(part);
        rest = rest.slice(rest.indexOf(part) + part.length);
      }
    }
    for (const name of scripts) expect(await run(name)).toMatchObject({ status: 0 });
  },
);

test.each(PAGES)("%s has valid JSON examples, and links that lead somewhere", async (page) => {
  for (const { code } of listBlocks(page).filter(({ language }) => language === "json"))
    await (code.includes('"screens"') ? loadLesson : loadExperiment)(JSON.parse(code));
  for (const [link, path, anchor] of read(page).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]+))?\)/g)) {
    const target = path ? join(dirname(page), path) : page;
    expect(existsSync(join(ROOT, target)), link).toBe(true);
    if (!anchor) continue;
    const anchors = Array.from(read(target).matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
    expect(anchors, link).toContain(anchor);
  }
});

test("the manual lists every key of an experiment with its values, and every flag of audit, fix and check", async () => {
  const { view, ...experiment } = await loadExperiment({});
  const names = [
    ...Object.keys(experiment),
    ...Object.keys(view).map((key) => `view.${key}`),
    ...LAYOUTS,
    ...COLOURINGS,
  ];
  for (const name of names.filter((each) => each !== "version"))
    expect(read("docs/experiments.md")).toContain(`\`${name}\``);
  for (const command of ["audit", "fix", "check"])
    for (const [, flag] of cli(command, "--help").stdout.matchAll(/^ {2}(--[\w-]+)/gm))
      expect(
        read(`docs/${command}.md`) + (command === "fix" ? read("docs/audit.md") : ""),
        command,
      ).toContain(`\`${flag}`);
});
