import { describe, expect, test } from "vitest";
import { summarise } from "../../web/lab/captures/capture.ts";
import { readCapture } from "../../web/lab/captures/read.ts";

const read = (text, process) => readCapture(typeof text === "string" ? Buffer.from(text) : text, process);
const lines = (...rows) => `${rows.join("\n")}\n`;
const FRAMES = [16.5, 17.25, 1016.125];

const PRESENTMON = lines(
  "Application,ProcessID,SwapChainAddress,Dropped,msBetweenPresents,Other",
  "dwm.exe,1,0xA,0,8,NA",
  "game.exe,2,0xB,0,16.5,NA",
  "dwm.exe,1,0xA,0,8,NA",
  "game.exe,2,0xB,1,17.25,NA",
  "dwm.exe,1,0xA,0,8,NA",
  "dwm.exe,1,0xA,0,8,NA",
  "game.exe,2,0xB,0,1016.125,NA",
);

const FORMATS = {
  "PresentMon 1": ["presentmon", PRESENTMON],
  "PresentMon 2.0": [
    "presentmon",
    lines("Application,ProcessID,CPUBusy,CPUWait", "g,2,16,0.5", "g,2,17,0.25", "g,2,1000,16.125"),
  ],
  "PresentMon 2.1": [
    "presentmon",
    lines("Application,FrameTime,CPUBusy,CPUWait", ...FRAMES.map((ms) => `g,${ms},1,1`)),
  ],
  OCAT: ["ocat", lines("Application,MsBetweenPresents,Motherboard", "g,16.5,Board", "g,17.25", "g,1016.125")],
  "CapFrameX CSV": [
    "capframex",
    lines("//GameName=g", "Application,MsBetweenPresents", ...FRAMES.map((ms) => `g,${ms}`)),
  ],
  MangoHud: [
    "mangohud",
    lines(
      "os,cpu",
      "Linux,Ryzen",
      "fps,frametime,elapsed",
      "60.6,16.5,16500000",
      "58,17.25,33750000",
      "0.98,1016.125,1049875000",
    ),
  ],
  "MangoHud in µs": ["mangohud", lines("fps,frametime", "60.6,16500", "58,17250", "0.98,1016125")],
  FRAPS: ["fraps", lines("Frame, Time (ms)", "1, 0.000", "2, 16.500", "3, 33.750", "4, 1049.875")],
  "a list": ["list", lines(...FRAMES)],
  "a list in seconds": ["list", lines("dt (s)", "0.0165", "0.01725", "1.016125")],
  "a table": ["list", lines("index,frame_time_us", "1,16500", "2,17250", "3,1016125")],
};

const RESAVES = {
  "as it is": (text) => text,
  "with semicolons and decimal commas": (text) => text.replaceAll(",", ";").replace(/(\d)\.(\d)/g, "$1,$2"),
  "with quoted decimal commas": (text) => text.replace(/ ?(\d+)\.(\d+)/g, '"$1,$2"'),
  "with tabs": (text) => text.replaceAll(",", "\t"),
  "with a BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "in UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "in big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "with blank rows": (text) => text.replaceAll("\n", "\n\n,,\n"),
  "under a title": (text) => `My run, Tuesday\n${text}`,
  "in capitals": (text) => text.toUpperCase(),
};

describe.each(Object.entries(FORMATS))("%s", (_name, [format, text]) => {
  test.each(Object.entries(RESAVES))("reads the same %s", (_how, resave) => {
    expect(read(resave(text))).toMatchObject({ format, frameMs: FRAMES.map((ms) => expect.closeTo(ms, 9)) });
  });
});

test("JSON: an array, and CapFrameX's runs joined", () => {
  expect(read(JSON.stringify(FRAMES)).frameMs).toEqual(FRAMES);
  const Runs = [[16.5], null, [17.25, 1016.125]].map((MsBetweenPresents) => ({
    CaptureData: { MsBetweenPresents },
  }));
  const capture = read(`\ufeff${JSON.stringify({ Runs })}`);
  expect(capture.frameMs).toEqual(FRAMES);
  expect(capture.notes.join(" ")).toMatch(/Run 2.*skipped.*2 runs were joined/);
});

test("the game is taken from beside the compositor, and a true ambiguity lists the choices", () => {
  expect(read(PRESENTMON).notes[0]).toMatch(/Took game.exe.*dwm.exe/);
  const two = `${PRESENTMON}other.exe,3,0xC,0,5,NA\n`;
  expect(() => read(two)).toThrow(/--process: game.exe \(PID 2, 3 frames\), other.exe/);
  expect(() => read(two, "none")).toThrow(/no process "none"/);
  for (const process of ["GAME", "game.exe", "2"]) expect(read(two, process).frameMs).toEqual(FRAMES);
});

test("one process's swap chains are not mixed", () => {
  const chains = `${PRESENTMON}game.exe,2,0xD,0,5,NA\n`;
  expect(read(chains)).toMatchObject({
    frameMs: FRAMES,
    notes: expect.arrayContaining([expect.stringMatching(/2 swap chains/)]),
  });
  expect(read(chains, "2:0xD").frameMs).toEqual([5]);
});

test("generated frames are merged into the game's, and named", () => {
  const capture = read(lines("MsBetweenPresents,Frame Gen Multiplier", "8,2", "9,2", "7,2", "8,2"));
  expect(capture).toMatchObject({
    format: "frameview",
    frameMs: [17, 15],
    notes: [expect.stringMatching(/generated frames/)],
  });
});

test("what is skipped or inferred is noted", () => {
  expect(read(`${PRESENTMON}game.exe,2,0xB,0,1`)).toMatchObject({
    frameMs: FRAMES,
    notes: expect.arrayContaining([expect.stringMatching(/Line 9.*cut short/)]),
  });
  expect(read(PRESENTMON.replace("16.5", "NA")).notes.at(-1)).toMatch(/NA were skipped: 1/);
  expect(read(lines(0.016, 0.017)).notes[0]).toMatch(/as seconds/);
  expect(read(lines(0, 16, 32, 48, 64, 80, 96, 112))).toMatchObject({
    frameMs: Array(7).fill(16),
    notes: expect.arrayContaining([expect.stringMatching(/timestamps/)]),
  });
});

test.each([
  [PRESENTMON.replace("17.25", "oops"), /Line 5, msBetweenPresents: "oops" is not a number/],
  [PRESENTMON.replace("17.25", "-1"), /Line 5.*not between 0/],
  [PRESENTMON.replace("17.25", "17,25"), /Line 5 has 7 cells/],
  [`${PRESENTMON}Total,,,,99,\n`, /Line 9, ProcessID/],
  [lines("frame_ms", "about 16", "17"), /Line 2: "about 16" is not a number/],
  [lines("NaN", "17"), /Line 1: "NaN"/],
  [lines("16", "17", "1,016"), /Line 3.*decimals or thousands/],
  [lines("1,16", "2,17", "3,16"), /one number or two columns/],
  [lines("Frame", 1, 2, 3), /numbers the frames/],
  [lines("fps,frametime,elapsed", "60,16.6,100000000", "60,16.6,200000000"), /sampled log/],
  [lines("FPS", 60, 59), /sampled log/],
  [lines("File,Application Name,Average FPS (Application)", "a.csv,g,60"), /summary/],
  [lines("Frames, Time (ms), Min, Max, Avg", "600, 10000, 50, 70, 60"), /summary/],
  ['[16, "x"]', /Item 2/],
  ['{"Runs": [', /not valid JSON/],
  ["PK\x03\x04", /workbook/],
  ["", /empty/],
])("%j is refused with the cause", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("a million frames are summarised", () => {
  const text = `Application,MsBetweenPresents\n${"g,10\n".repeat(999_998)}g,25\ng,500\n`;
  expect(summarise(read(text))).toMatchObject({
    frames: 1_000_000,
    seconds: 10_000.505,
    percentilesMs: { p50: 10, p999: 10, max: 500 },
    hitches: 2,
    worstHitches: [{ ms: 500, atSecond: 10_000.005 }, { ms: 25 }],
  });
});

test("timestamps are told from frame times, also when few, coarse or out of order", () => {
  expect(read(lines("Time (ms)", 0, 16, 33, 50)).frameMs).toEqual([16, 17, 17]);
  const coarse = Array.from({ length: 61 }, (_, i) => 100 * Math.floor(i / 6));
  expect(summarise(read(lines("time_ms", ...coarse)))).toMatchObject({ frames: 60, seconds: 1 });
  expect(() => read(lines("timestamp", 0, 16, 48, 32, 64))).toThrow(/Line 5/);
  expect(read(lines("frame_ms", 10, 11, 12, 13, 14, 15, 16, 17, 18)).frameMs).toHaveLength(9);
});
