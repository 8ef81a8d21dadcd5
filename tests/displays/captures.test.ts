import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { summarise } from "../../web/displays/captures/capture.ts";
import { readCapture } from "../../web/displays/captures/read.ts";

const read = (text, process) => readCapture(new Blob([text]).stream(), process);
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
  "Unreal's FPS chart": [
    "unreal-fps-chart",
    lines(
      "Percentile,Frame (ms), GT (ms)",
      "25,16.5,3",
      "50,17.25,3",
      "75,1016.125,3",
      "Time (sec),Frame (ms), GT (ms)",
      "0,16.5,3",
      "0.02,17.25,3",
      "0.03,1016.125,3",
    ),
  ],
  "Unreal's CSV profiler": [
    "unreal-csv",
    lines(
      "EVENTS,FrameTime,GPUTime",
      "Cmd: start,16.5,2",
      ",17.25,2,7",
      "GC,1016.125,2,7,1",
      "EVENTS,FrameTime,GPUTime,A,B",
      '[HasHeaderRowAtEnd],1,[commandline]," "A B" -game"',
    ),
  ],
  gfxinfo: [
    "gfxinfo",
    lines(
      "Janky frames: 1",
      "---PROFILEDATA---",
      "Flags,IntendedVsync,Vsync,FrameCompleted,",
      ...[0, 16.5, 33.75, 1049.875].map((ms) => `0,5,${9e12 + 1e6 * ms},7,`),
      "---PROFILEDATA---",
      "View hierarchy:",
      "a, b",
    ),
  ],
  "AMD's frame generation": [
    "presentmon",
    lines(
      "Application,FrameType,TimeInMs,MsBetweenPresents",
      ...FRAMES.flatMap((ms, i) => ["AMD AFMF", "Application"].map((type) => `g,${type},${i},${ms}`)),
    ),
  ],
  "frames and their ms": ["list", lines("frame,ms", ...FRAMES.map((ms, i) => `${i},${ms}`))],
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
  "with CR alone": (text) => text.replaceAll("\n", "\r"),
  gzipped: (text) => gzipSync(text),
  "with blank rows": (text) => text.replaceAll("\n", "\n\n,,\n"),
  "under a title": (text) => `My run, Tuesday\n${text}`,
  "in capitals": (text) => text.toUpperCase(),
};

describe.each(Object.entries(FORMATS))("%s", (_name, [format, text]) => {
  test.each(Object.entries(RESAVES))("reads the same %s", async (_how, resave) => {
    expect(await read(resave(text))).toMatchObject({
      format,
      frameMs: FRAMES.map((ms) => expect.closeTo(ms, 9)),
    });
  });
});

test("JSON: an array, and CapFrameX's runs joined", async () => {
  expect((await read(JSON.stringify(FRAMES))).frameMs).toEqual(FRAMES);
  const Runs = [[16.5], null, [17.25, 1016.125]].map((MsBetweenPresents) => ({
    CaptureData: { MsBetweenPresents },
  }));
  const capture = await read(`\ufeff${JSON.stringify({ Runs })}`);
  expect(capture.frameMs).toEqual(FRAMES);
  expect(capture.notes.join(" ")).toMatch(/Run 2.*skipped.*2 runs were joined/);
});

test("the game is taken from beside the compositor, and a true ambiguity lists the choices", async () => {
  expect((await read(PRESENTMON)).notes[0]).toMatch(/Took game.exe.*dwm.exe/);
  const two = `${PRESENTMON}other.exe,3,0xC,0,5,NA\n`;
  await expect(read(two)).rejects.toThrow(/--process: game.exe \(PID 2, 3 frames\), other.exe/);
  await expect(read(two, "none")).rejects.toThrow(/no process "none"/);
  for (const process of ["GAME", "game.exe", "2"]) expect((await read(two, process)).frameMs).toEqual(FRAMES);
});

test("one process's swap chains are not mixed", async () => {
  const chains = `${PRESENTMON}game.exe,2,0xD,0,5,NA\n`;
  expect(await read(chains)).toMatchObject({
    frameMs: FRAMES,
    notes: expect.arrayContaining([expect.stringMatching(/2 swap chains/)]),
  });
  expect((await read(chains, "2:0xD")).frameMs).toEqual([5]);
});

test("generated frames are merged into the game's, and named", async () => {
  const capture = await read(lines("MsBetweenPresents,Frame Gen Multiplier", "8,2", "9,2", "7,2", "8,2"));
  expect(capture).toMatchObject({
    format: "frameview",
    frameMs: [17, 15],
    notes: [expect.stringMatching(/generated frames/)],
  });
});

test("what is skipped or inferred is noted", async () => {
  expect(await read(`${PRESENTMON}game.exe,2,0xB,0,1`)).toMatchObject({
    frameMs: FRAMES,
    notes: expect.arrayContaining([expect.stringMatching(/Line 9.*cut short/)]),
  });
  expect((await read(PRESENTMON.replace("16.5", "NA"))).notes.at(-1)).toMatch(/NA were skipped: 1/);
  expect((await read(lines(0.016, 0.017))).notes[0]).toMatch(/as seconds/);
  expect(await read(lines(0, 16, 32, 48, 64, 80, 96, 112))).toMatchObject({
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
  [lines("fps,frametime,elapsed", ...[0, 1, 2, 3, 4].map((i) => `60,16.6,${1e7 * i}`)), /sampled log/],
  [
    lines("02, 01-01-2026 10:00:00, Framerate ,Frametime", "80, 01-01-2026 10:00:00, 90, 12"),
    /Afterburner.*sampled/,
  ],
  [lines("Time,Frametime", ...[0, 1, 2, 3].map((i) => `10:00:0${i},12`)), /sampled log/],
  [lines("time (s),Frametime", ...[0, 1, 2, 3].map((i) => `${i},12`)), /sampled log/],
  [lines("Framerate,Frametime", "90,13", "91,14", "90,37"), /sampled log, such as Afterburner/],
  [lines("Percentile,Frame (ms), GT (ms)", "25,16.5,3"), /summary/],
  ['{"meta":{"interval":1,"product":"Firefox"},"threads":[]}', /Firefox profile/],
  ['{"traceEvents":[{"name":"RunTask","ph":"X"}]}', /no page draws/],
  [gzipSync(lines(16, 17)).subarray(0, 15), /gzipped, and damaged/],
  [lines("FPS", 60, 59), /sampled log/],
  [lines("File,Application Name,Average FPS (Application)", "a.csv,g,60"), /summary/],
  [lines("Frames, Time (ms), Min, Max, Avg", "600, 10000, 50, 70, 60"), /summary/],
  ['[16, "x"]', /Item 2/],
  ['{"Runs": [', /not valid JSON/],
  ["PK\x03\x04", /workbook/],
  ["", /empty/],
])("%j is refused with the cause", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test("a million frames are summarised", async () => {
  const text = `Application,MsBetweenPresents\n${"g,10\n".repeat(999_998)}g,25\ng,500\n`;
  expect(summarise(await read(text))).toMatchObject({
    frames: 1_000_000,
    seconds: 10_000.505,
    percentilesMs: { p50: 10, p999: 10, max: 500 },
    hitches: 2,
    worstHitches: [{ ms: 500, atSecond: 10_000.005 }, { ms: 25 }],
  });
});

test("timestamps are told from frame times, also when few, coarse or out of order", async () => {
  expect((await read(lines("Time (ms)", 0, 16, 33, 50))).frameMs).toEqual([16, 17, 17]);
  const coarse = Array.from({ length: 61 }, (_, i) => 100 * Math.floor(i / 6));
  expect(summarise(await read(lines("time_ms", ...coarse)))).toMatchObject({ frames: 60, seconds: 1 });
  await expect(read(lines("timestamp", 0, 16, 48, 32, 64))).rejects.toThrow(/Line 5/);
  expect((await read(lines("frame_ms", 10, 11, 12, 13, 14, 15, 16, 17, 18))).frameMs).toHaveLength(9);
});

test("a MangoHud frame too short to time is a frame", async () => {
  expect((await read(lines("fps,frametime", "60,16.5", "inf,0", "58,17.25"))).frameMs).toEqual([
    16.5, 0, 17.25,
  ]);
});

test("a table whose own times fit its frames is read, and a µ may be in a Windows code page", async () => {
  const rows = [0, 1, 2, 3, 4].map((i) => `${0.016 * i},16000`);
  expect((await read(Buffer.from(lines("time,frame time (µs)", ...rows), "latin1"))).frameMs).toEqual(
    Array(5).fill(16),
  );
});

test.each(["BeginMainThreadFrame", "FireAnimationFrame", "DrawFrame"])(
  "a Chrome trace is read by %s, of the page alone",
  async (name) => {
    const at = (pid, mark, times) =>
      times.map((ts) => ({ name: mark, ph: "I", pid, ts, dur: 300, args: {} }));
    const traceEvents = [
      ...at(7, name, [50_000, 0, 16_000]),
      // A second callback in one frame is no new frame.
      ...at(7, "FireAnimationFrame", name === "FireAnimationFrame" ? [16_400] : []),
      ...at(7, "BeginFrame", [0, 16_000, 33_000, 50_000]),
      ...at(1, "DrawFrame", [1, 2000, 9000, 12_000]),
      { name: "thread_name", ph: "M", pid: 1, args: { name: "CrBrowserMain" } },
    ];
    for (const trace of [{ metadata: {}, traceEvents }, traceEvents])
      expect(await read(JSON.stringify(trace))).toMatchObject({ format: "chrome-trace", frameMs: [16, 34] });
  },
);

test.each([
  ["a list", "", "16\n"],
  ["a table", "Application,MsBetweenPresents\n", "g,16\n"],
])("%s with no end is refused as it passes the limit", async (_kind, header, row) => {
  const [start, more] = [header, row.repeat(100_000)].map((text) => Buffer.from(text || row));
  let rows = 0;
  const endless = new ReadableStream({
    pull(controller) {
      controller.enqueue(rows === 0 ? start : more);
      rows += 100_000;
    },
  });
  await expect(readCapture(endless)).rejects.toThrow(/more than 5,000,000 frames/);
  expect(rows).toBeLessThan(6_000_000);
});
