// Which files a fix may edit, the diff of its edits, and writing them.
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createDiff, writeChanges } from "../../cli/io/apply-changes.ts";
import { ProjectFiles } from "../../cli/io/project-files.ts";
import { scratch } from "./helpers.ts";

const { folder } = scratch();
let projects = 0;

function createProject(files) {
  const root = join(realpathSync(folder), `project-${++projects}`);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), contents);
  }
  return { root, project: new ProjectFiles(root, true), read: (name) => readFileSync(join(root, name)) };
}

/** Edits, for a file that was served as `text`, that replace its `2` and add a line after that. */
const editsFor = (file, text) => ({
  file,
  text,
  edits: [{ start: text.indexOf("2"), end: text.indexOf("2") + 1, text: "120 * dt;\ny = 0" }],
});
const git = (cwd, input, ...args) => execFileSync("git", ["apply", ...args], { cwd, input, stdio: "pipe" });
const SOURCE = "let x;\nx += 2;\n";

test.each([
  ["with no last newline", "let x;\nx += 2;", "let x;\nx += 2;", "let x;\nx += 120 * dt;\ny = 0;"],
  ["with CRLF", "let x;\r\nx += 2;\r\n", "let x;\r\nx += 2;\r\n", "let x;\r\nx += 120 * dt;\r\ny = 0;\r\n"],
  ["with a byte order mark", "\uFEFFx += 2; // é\n", "x += 2; // é\n", "\uFEFFx += 120 * dt;\ny = 0; // é\n"],
  [
    "in Latin-1",
    Buffer.from("// café\nx += 2; // été\n", "latin1"),
    "// café\nx += 2; // été\n",
    Buffer.from("// café\nx += 120 * dt;\ny = 0; // été\n", "latin1"),
  ],
  [
    "in Shift JIS",
    Buffer.from("// \x83\x51\x81\x5b\nx += 2;\n", "latin1"),
    "// ゲー\nx += 2;\n",
    Buffer.from("// \x83\x51\x81\x5b\nx += 120 * dt;\ny = 0;\n", "latin1"),
  ],
  [
    "whose imports a dev server rewrote",
    'import "./a";\nx += 2;\n',
    'import "/src/a.js";\nx += 2;\n',
    'import "./a";\nx += 120 * dt;\ny = 0;\n',
  ],
])("git applies and reverses the diff of a file %s", (_name, onDisk, served, expected) => {
  const name = "my src/gäme.js";
  const { root, project, read } = createProject({ [name]: onDisk });
  const added = { file: "public/new.js", text: undefined, edits: [{ start: 0, end: 0, text: "new\n" }] };
  const diff = createDiff(
    [editsFor(name, served), added].map((edits) => project.createChange(edits)),
    root,
  );
  git(root, diff);
  expect([read(name), read("public/new.js")]).toEqual([Buffer.from(expected), Buffer.from("new\n")]);
  git(root, diff, "-R");
  expect([read(name), existsSync(join(root, "public/new.js"))]).toEqual([Buffer.from(onDisk), false]);
});

test.each([
  ["node_modules/engine/index.js", SOURCE, /installed package/],
  ["dist/game.js", SOURCE, /built output/],
  ["bundle.js", `${SOURCE}//# sourceMappingURL=bundle.js.map`, /built output/],
  ["game.js", "x+=2;".repeat(100), /built output/],
  ["../outside.js", SOURCE, /outside the root/],
])("%s is never edited", (name, text, reason) => {
  expect(
    createProject({ "index.html": "", [name]: text }).project.findObjection(editsFor(name, text)),
  ).toMatch(reason);
});

test("a link out of the root, a missing file, a stale build and another file of the lock's name are refused", () => {
  const { root, project } = createProject({ "../shared/game.js": SOURCE, "old.js": `${SOURCE}more();\n` });
  symlinkSync(join(root, "../shared"), join(root, "lib"), "junction");
  expect(project.findObjection(editsFor("lib/game.js", SOURCE))).toMatch(/outside the root/);
  expect(project.findObjection(editsFor("none.js", SOURCE))).toMatch(/none\.js is not in .*--root/);
  expect(project.findObjection(editsFor("old.js", SOURCE))).toMatch(/not the code that the page runs/);
  expect(project.findObjection({ file: "old.js", text: undefined, edits: [] })).toMatch(/exists already/);
});

test("a project that lies in a folder named build may be edited, and its own build folder may not", () => {
  const { root } = createProject({
    "build/package.json": "{}",
    "build/game.js": SOURCE,
    "build/out/game.js": SOURCE,
  });
  expect(
    new ProjectFiles(join(root, "build"), true).findObjection(editsFor("game.js", SOURCE)),
  ).toBeUndefined();
  expect(new ProjectFiles(join(root, "build/out"), true).findObjection(editsFor("game.js", SOURCE))).toMatch(
    /built/,
  );
});

function prepareTwoChanges() {
  const game = createProject({ "a.js": SOURCE, "b.js": SOURCE });
  const changes = ["a.js", "b.js"].map((name) => game.project.createChange(editsFor(name, SOURCE)));
  return { ...game, write: () => writeChanges(changes, game.root, createDiff(changes, game.root)) };
}

test("writing keeps a file's mode, and leaves a patch that undoes it", () => {
  const { root, read, write } = prepareTwoChanges();
  chmodSync(join(root, "a.js"), 0o775);
  const undo = write();
  expect(String(read("b.js"))).toContain("120 * dt");
  expect(statSync(join(root, "a.js")).mode & 0o777).toBe(0o775);
  git(root, "", "-R", undo);
  expect([read("a.js"), read("b.js")].map(String)).toEqual([SOURCE, SOURCE]);
});

test("if one file has changed in the meantime, none is written", () => {
  const { root, read, write } = prepareTwoChanges();
  writeFileSync(join(root, "b.js"), "mine");
  expect(write).toThrow(/b\.js: It changed while/);
  expect([read("a.js"), read("b.js")].map(String)).toEqual([SOURCE, "mine"]);
});

test("if one file cannot be written, none is, and nothing is left behind", () => {
  const { root, read, project } = createProject({ "a.js": SOURCE, public: "This is not a folder." });
  const changes = [
    project.createChange(editsFor("a.js", SOURCE)),
    { path: join(root, "public/new.js"), after: Buffer.from("") },
  ];
  expect(() => writeChanges(changes, root, Buffer.from(""))).toThrow(/new\.js/);
  expect(String(read("a.js"))).toBe(SOURCE);
  expect(readdirSync(root, { recursive: true }).filter((name) => /tmp$|patch$/.test(name))).toEqual([]);
});
