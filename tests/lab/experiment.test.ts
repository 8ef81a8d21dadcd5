import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCapture } from "../../web/displays/captures/read.ts";
import { stress } from "../../web/index.ts";
import { readJson } from "../../web/lab/experiment/file.ts";
import { readLink } from "../../web/lab/experiment/link.ts";
import { loadExperiment, parseExperiment } from "../../web/lab/experiment/parse.ts";
import { loadLesson } from "../../web/lessons/custom-lesson.ts";
import { InputError } from "../../web/util/text/input-error.ts";

// These two stand for what users have stored. They are never edited.
const FILE = readFileSync(new URL("../fixtures/version-1.json", import.meta.url), "utf8");
const LINK = readFileSync(new URL("../fixtures/version-1.link", import.meta.url), "utf8").trim();

const fromLink = (text) => readLink(new URLSearchParams(text));
const fromFile = (text) => parseExperiment(readJson(Buffer.from(text)));
const packed = (text) => `v=1&e=${deflateSync(text).toString("base64url")}`;

test("a version-1 link and file open whole, and replay to the same bits", async () => {
  for (const experiment of [
    await fromLink(LINK),
    fromFile(FILE),
    fromFile(`\ufeff${FILE.replaceAll("\n", "\r\n")}`),
  ]) {
    expect(experiment).toMatchObject({ ...JSON.parse(FILE), version: 2 });
    expect((await stress(experiment)).lanes[0].hash).toBe("2e0361a1442d24ed");
  }
});

test.each([
  ["cut short", LINK.slice(0, -20), /cut short or edited/],
  ["newer", LINK.replace("v=1", "v=3"), /version 3, from a newer/],
  ["without a version", LINK.replace("v=1&", ""), /version/],
  ["too long", `v=1&e=${"A".repeat(40_000)}`, /too long/],
  ["huge once unpacked", packed(" ".repeat(5e6)), /more than 1 MB/],
  ["with code in it", packed('{"code":"alert(1)"}'), /unknown key, "code"/],
])("a link that is %s is rejected with the cause", async (_how, link, message) => {
  await expect(fromLink(link)).rejects.toThrow(message);
});

/** The text with one stretch cut out, replaced or added. */
function mutate(text) {
  const junk = fc.constantFrom("", "", ...'09-.,;:"{}[]eAx\n\0é', "null", "1e999", "__proto__");
  return fc
    .tuple(fc.nat(text.length - 1), fc.constantFrom(0, 1, 1, 1, 7, 1e4), junk)
    .map(([at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut));
}

/** The result of `read`, or undefined if it rejects its input with an `InputError`. Any other error fails the test. */
async function readUnlessRejected(read) {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  }
}

const RUNS = { numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8").trim();

test.each(["version-1", "version-2"])("a mutated %s link opens as it was, or is rejected", async (name) => {
  const stored = fixture(`${name}.link`);
  const original = await fromLink(stored);
  const property = fc.asyncProperty(mutate(stored), async (link) => {
    expect([undefined, original]).toContainEqual(await readUnlessRejected(() => fromLink(link)));
  });
  await fc.assert(property, RUNS);
});

const WALLS = JSON.stringify({
  version: 2,
  scene: "fluid",
  bodies: 500,
  params: { start: "pour", corrected: true },
  view: { points: true },
  input: [
    [0.1, "wall", 1, 2, 0, 0],
    [0.2, "erase", 2, 2, 0, 0],
  ],
});

test.each([
  ...["version-1", "version-2", "version-2-engines", "version-2-source"].map((name) => [
    name,
    fixture(`${name}.json`),
  ]),
  ["water and walls", WALLS],
])("a mutated file, %s, opens as it is written, or is rejected", async (_name, file) => {
  const load = (text) => loadExperiment(readJson(Buffer.from(text)));
  await load(file);
  const property = fc.asyncProperty(mutate(file), async (text) => {
    const experiment = await readUnlessRejected(() => load(text));
    if (experiment)
      expect(JSON.parse(JSON.stringify(experiment))).toMatchObject(
        // Reading migrates it to version 2.
        { ...JSON.parse(JSON.stringify(JSON.parse(text))), version: 2 },
      );
  });
  await fc.assert(property, RUNS);
});

test("a mutated lesson opens, or is rejected", async () => {
  const property = fc.asyncProperty(mutate(fixture("lesson-1.json")), async (text) => {
    const lesson = await readUnlessRejected(() => loadLesson(readJson(Buffer.from(text))));
    if (lesson)
      expect(lesson.written.screens.map(({ text }) => text)).toEqual(
        JSON.parse(text).screens.map(({ text }) => text),
      );
  });
  await fc.assert(property, RUNS);
});

test("one typo in a capture is rejected, noted, or changes at most the frames that it touches", async () => {
  const frames = Array.from({ length: 12 }, (_, i) => 16.25 + ((i * 7) % 5));
  const rows = frames.map((ms) => `game.exe,42,${ms},0\n`).join("");
  const header = "Application,ProcessID,MsBetweenPresents,Dropped\n";
  const files = fc.oneof(
    mutate(rows).map((text) => header + text),
    mutate(`${frames.join("\n")}\n`).map((text) => `frame_ms\n${text}`),
  );
  const property = fc.asyncProperty(files, async (text) => {
    const capture = await readUnlessRejected(() => readCapture(new Blob([text]).stream()));
    if (!capture || capture.notes.length > 0) return;
    expect(capture.frameMs).toHaveLength(text.split("\n").filter((line) => /[^\s,;"]/.test(line)).length - 1);
    expect(capture.frameMs.filter((ms) => !frames.includes(ms)).length).toBeLessThanOrEqual(2);
  });
  await fc.assert(property, RUNS);
});

test("a compile error quotes no control character from the source", async () => {
  await expect(loadExperiment({ source: "\u001b[2J" })).rejects.toThrow("Unexpected character '�'");
});
