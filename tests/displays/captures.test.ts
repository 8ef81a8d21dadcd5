import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { readCapture, summariseCapture } from "../../web/displays/captures/index.ts";
import { LIMITS } from "../../web/util/limits.ts";

const read = (text, process) => readCapture(new Blob([text]).stream(), process);
const joinLines = (...rows) => `${rows.join("\n")}\n`;

/** The last is over 1,000 ms, so that a decimal comma could be mistaken for a thousands separator. */
const FRAME_MS = [16.5, 17.25, 1016.125];

const PRESENTMON = joinLines(
  "Application,ProcessID,SwapChainAddress,Dropped,msBetweenPresents,Other",
  "dwm.exe,1,0xA,0,8,NA",
  "game.exe,2,0xB,0,16.5,NA",
  "dwm.exe,1,0xA,0,8,NA",
  "game.exe,2,0xB,1,17.25,NA",
  "dwm.exe,1,0xA,0,8,NA",
  "dwm.exe,1,0xA,0,8,NA",
  "game.exe,2,0xB,0,1016.125,NA",
);

/** The same three frames as each tool logs them, with the format that the reader should report. */
const LOGS = {
  "PresentMon 1": ["presentmon", PRESENTMON],
  "PresentMon 2.0": [
    "presentmon",
    joinLines("Application,ProcessID,CPUBusy,CPUWait", "g,2,16,0.5", "g,2,17,0.25", "g,2,1000,16.125"),
  ],
  "PresentMon 2.1": [
    "presentmon",
    joinLines("Application,FrameTime,CPUBusy,CPUWait", ...FRAME_MS.map((ms) => `g,${ms},1,1`)),
  ],
  OCAT: [
    "ocat",
    joinLines("Application,MsBetweenPresents,Motherboard", "g,16.5,Board", "g,17.25", "g,1016.125"),
  ],
  "CapFrameX CSV": [
    "capframex",
    joinLines("//GameName=g", "Application,MsBetweenPresents", ...FRAME_MS.map((ms) => `g,${ms}`)),
  ],
  MangoHud: [
    "mangohud",
    joinLines(
      "os,cpu",
      "Linux,Ryzen",
      "fps,frametime,elapsed",
      "60.6,16.5,16500000",
      "58,17.25,33750000",
      "0.98,1016.125,1049875000",
    ),
  ],
  "MangoHud in µs": ["mangohud", joinLines("fps,frametime", "60.6,16500", "58,17250", "0.98,1016125")],
  FRAPS: ["fraps", joinLines("Frame, Time (ms)", "1, 0.000", "2, 16.500", "3, 33.750", "4, 1049.875")],
  "Unreal's FPS chart": [
    "unreal-fps-chart",
    joinLines(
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
    joinLines(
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
    joinLines(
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
    joinLines(
      "Application,FrameType,TimeInMs,MsBetweenPresents",
      ...FRAME_MS.flatMap((ms, i) => ["AMD AFMF", "Application"].map((type) => `g,${type},${i},${ms}`)),
    ),
  ],
  "a table of frame numbers and times": [
    "list",
    joinLines("frame,ms", ...FRAME_MS.map((ms, i) => `${i},${ms}`)),
  ],
  "AMD's frame generation with no FrameType": [
    "presentmon",
    joinLines(
      "Application,TimeInMs,MsBetweenPresents",
      ...FRAME_MS.flatMap((ms, i) => Array(2).fill(`g,${1000 + i},${ms}`)),
    ),
  ],
  "frame generation as rows of no duration": [
    "presentmon",
    joinLines(
      "Application,CPUStartTime,FrameTime",
      ...FRAME_MS.flatMap((ms, i) => [`g,${i},0.0000`, `g,${i},${ms}`]),
    ),
  ],
  "gfxinfo with a screen that stood still for 5 s": [
    "gfxinfo",
    joinLines(
      "Flags,IntendedVsync,Vsync,FrameCompleted,",
      ...[
        [0, 0],
        [16.5, 16.5],
        [5000, 5000],
        [5017.25, 5017.25],
        [5034, 6033.375],
      ].map(([wanted, began]) => `0,${[wanted, began, began + 4].map((ms) => 9e12 + 1e6 * ms)},`),
    ),
  ],
  ...Object.fromEntries(
    ["Time.deltaTime", "unscaledDeltaTime"].map((name) => [
      `Unity's ${name}`,
      ["list", joinLines(`frame,${name}`, ...FRAME_MS.map((ms, i) => `${i},${ms / 1000}`))],
    ]),
  ),
  ...Object.fromEntries(
    [
      ["frame,cpuFrameTime,gpuFrameTime", (ms, i) => `${i},${ms},4`],
      ["deltaTime,frameTimeMs", (ms) => `${Math.min(ms / 1000, 0.333)},${ms}`],
      ["# frame,frame_time_ms", (ms, i) => `${i},${ms}`],
      ["#,frame_time_ms", (ms, i) => `#${i},${ms}`],
      ["scene,frame_ms", (ms, i) => `${i === 1 ? "#N/A" : "menu"},${ms}`],
      ['"Frame time\n(ms)",note', (ms, i) => `${ms},${i === 1 ? '"the boss\nappears"' : "x"}`],
    ].map(([header, writeRow]) => [
      `a table headed ${header}`,
      ["list", joinLines(header, ...FRAME_MS.map(writeRow))],
    ]),
  ),
  "numbered timestamps": [
    "list",
    joinLines("frame,timestamp_ms", "1,500", "2,516.5", "3,533.75", "4,1549.875"),
  ],
  "a list": ["list", joinLines(...FRAME_MS)],
  "a list in seconds": ["list", joinLines("dt (s)", "0.0165", "0.01725", "1.016125")],
  "a table": ["list", joinLines("index,frame_time_us", "1,16500", "2,17250", "3,1016125")],
};

/** What a spreadsheet, an editor or a user may do to a log. */
const VARIATIONS = {
  "when unchanged": (text) => text,
  "with semicolons and decimal commas": (text) => text.replaceAll(",", ";").replace(/(\d)\.(\d)/g, "$1,$2"),
  "with quoted decimal commas": (text) => text.replace(/ ?(\d+)\.(\d+)/g, '"$1,$2"'),
  "with tabs": (text) => text.replaceAll(",", "\t"),
  "with a BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "in UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "in big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "with CR line breaks": (text) => text.replaceAll("\n", "\r"),
  "when gzipped": (text) => gzipSync(text),
  "with blank rows": (text) => text.replaceAll("\n", "\n\n,,\n"),
  "under a title": (text) => `My run, Tuesday\n${text}`,
  "in capitals": (text) => text.toUpperCase(),
};

describe.each(Object.entries(LOGS))("%s", (_name, [format, text]) => {
  test.each(Object.entries(VARIATIONS))("gives the same frame times %s", async (_variation, transform) => {
    expect(await read(transform(text))).toMatchObject({
      format,
      frameMs: FRAME_MS.map((ms) => expect.closeTo(ms, 9)),
    });
  });
});

test.each([
  "frame,time_ms\n1,16.5\n2,17.25\n3,16\n4,16.5\n",
  "time_ms,fps\n0,60\n16.5,60\n33.75,58\n49.75,62\n66.25,60\n",
  '{"game": "x", "frameTimes": [16.5, 17.25, 16, 16.5], "fps": [60, 58, 62, 60]}',
  '{"run": {"delta_us": [16500, 17250, 16000, 16500]}}',
  JSON.stringify([16.5, 17.25, 16, 16.5].map((ms, frame) => ({ frame, dt: ms / 1000 }))),
  "Frame time, ms\n16,5\n17,25\n16\n16,5\n",
])("%j is read", async (text) => {
  expect((await read(text)).frameMs).toEqual([16.5, 17.25, 16, 16.5].map((ms) => expect.closeTo(ms, 9)));
});

test.each([
  ["time_ms,fps\n1000,60\n2000,59\n3000,60\n", /sampled on a timer: each row covers about 60 frames/],
  ["frame,time_ms\n60,1000\n120,2000\n180,3000\n", /sampled on a timer/],
  ["second,score\n1000,60\n2000,59\n", /"second"/],
  ["tick,score\n1000,60\n2000,59\n", /Neither "tick" nor "score"/],
  ["time,x,y\n0,1,1\n1,2,2\n2,3,3\n", /Nothing shows that each row is one frame/],
  ["deltaTime,frameTimeMs\n0.0167,4\n0.0167,4.1\n", /"frameTimeMs" and "deltaTime" could each be/],
  ["frame_ms,scene\n16,a\n#N/A,a\n17,a\n", /Line 3, frame_ms: "#N\/A" is not a number/],
  ['frame,frame_ms,note\n1,16,"a\n2,17,b\n3,18,c"\n', /Line 2: a quote is opened/],
])("%j is refused with its cause", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test("a JSON array is read as frame times", async () => {
  expect((await read(JSON.stringify(FRAME_MS))).frameMs).toEqual(FRAME_MS);
});

test("the runs of a CapFrameX session are joined, and an empty run is skipped", async () => {
  const runs = [[16.5], null, [17.25, 1016.125]].map((frameMs) => ({
    CaptureData: { MsBetweenPresents: frameMs },
  }));
  expect(await read(`\ufeff${JSON.stringify({ Runs: runs })}`)).toMatchObject({
    format: "capframex",
    frameMs: FRAME_MS,
    notes: [
      "Run 2 has no MsBetweenPresents, and was skipped.",
      "The capture's 2 runs were joined end to end.",
    ],
  });
});

describe("a log of several applications", () => {
  const twoGames = `${PRESENTMON}other.exe,3,0xC,0,5,NA\n`;

  test("gives the game's frames, not the compositor's", async () => {
    expect(await read(PRESENTMON)).toMatchObject({
      process: "game.exe",
      notes: ["game.exe was read, as the only application besides the compositor and overlays (dwm.exe)."],
    });
  });

  test("lists the choices if two could be the game", async () => {
    await expect(read(twoGames)).rejects.toThrow(
      "Choose one with --process: game.exe (PID 2, 3 frames), other.exe (PID 3, 1 frame).",
    );
    await expect(read(twoGames, "none")).rejects.toThrow('The capture has no process "none".');
  });

  test.each(["GAME", "game.exe", "2"])("gives the process %s on request", async (process) => {
    expect((await read(twoGames, process)).frameMs).toEqual(FRAME_MS);
  });

  test("keeps the swap chains of one process apart", async () => {
    const twoSwapChains = `${PRESENTMON}game.exe,2,0xD,0,5,NA\n`;
    const { frameMs, notes } = await read(twoSwapChains);
    expect(frameMs).toEqual(FRAME_MS);
    expect(notes.at(-1)).toMatch(/^game.exe has 2 swap chains.*\(0xB\).*--process: 2:0xD\.$/);
    expect((await read(twoSwapChains, "2:0xD")).frameMs).toEqual([5]);
  });
});

test("generated frames are merged into the game's frames, with a note", async () => {
  const capture = await read(joinLines("MsBetweenPresents,Frame Gen Multiplier", "8,2", "9,2", "7,2", "8,2"));
  expect(capture).toMatchObject({
    format: "frameview",
    frameMs: [17, 15],
    notes: [expect.stringContaining("2 of 4 rows are generated frames")],
  });
});

test.each([
  [`${PRESENTMON}game.exe,2,0xB,0,1`, FRAME_MS, "The last line (9) is incomplete, and was skipped."],
  [PRESENTMON.replace("16.5", "NA"), FRAME_MS.slice(1), "Skipped 1 row with a frame time of NA."],
  [joinLines(0.016, 0.017), [16, 17], "No header names a unit, so the numbers were read as seconds."],
  [
    joinLines(0, 16, 32, 48, 64, 80, 96, 112),
    Array(7).fill(16),
    "The numbers were read as timestamps, not frame times.",
  ],
])("%j gives %j, with a note on what was skipped or guessed", async (text, frameMs, note) => {
  const capture = await read(text);
  expect(capture.frameMs).toEqual(frameMs);
  expect(capture.notes).toContain(note);
});

test.each([
  [PRESENTMON.replace("17.25", "oops"), 'Line 5, msBetweenPresents: "oops" is not a number.'],
  [
    PRESENTMON.replace("17.25", "-1"),
    "Line 5, msBetweenPresents: a frame time must be from 0 to 600 s, not -1 ms.",
  ],
  [PRESENTMON.replace("17.25", "17,25"), "Line 5 has 7 cells, but the header has 6."],
  [`${PRESENTMON}Total,,,,99,\n`, 'Line 9, ProcessID: "" is not a process ID.'],
  [joinLines("frame_ms", "about 16", "17"), 'Line 2: "about 16" is not a number.'],
  [joinLines("NaN", "17"), 'Line 1: "NaN" is not a number.'],
  [joinLines("16", "17", "1,016"), 'Line 3: the comma in "1,016" could mark decimals or thousands.'],
  [joinLines("1,16", "2,17", "3,16"), 'Line 1: "1,16" could be one number or two columns.'],
  [joinLines("Frame", 1, 2, 3), "holds frame numbers, not frame times"],
  [
    joinLines("fps,frametime,elapsed", "60,16.6,100000000", "60,16.6,200000000"),
    "add up to 0.0166 s, but it spans 0.1 s. Record again with log_interval=0.",
  ],
  [
    joinLines("fps,frametime,elapsed", ...[0, 1, 2, 3, 4].map((i) => `60,16.6,${1e7 * i}`)),
    "add up to 0.0664 s, but it spans 0.04 s.",
  ],
  [
    joinLines("02, 01-01-2026 10:00:00, Framerate ,Frametime", "80, 01-01-2026 10:00:00, 90, 12"),
    "This is an MSI Afterburner monitoring log",
  ],
  [
    joinLines("Time,Frametime", ...[0, 1, 2, 3].map((i) => `10:00:0${i},12`)),
    "add up to 0.036 s, but it spans 3 s.",
  ],
  [
    joinLines("time (s),Frametime", ...[0, 1, 2, 3].map((i) => `${i},12`)),
    "add up to 0.036 s, but it spans 3 s.",
  ],
  [joinLines("Framerate,Frametime", "90,13", "91,14", "90,37"), "Framerate and Frametime columns disagree"],
  [joinLines("Percentile,Frame (ms), GT (ms)", "25,16.5,3"), "This is a summary of a capture"],
  ['{"meta":{"interval":1,"product":"Firefox"},"threads":[]}', "This is a Firefox profile"],
  [
    '{"traceEvents":[{"name":"RunTask","ph":"X"}]}',
    "No page in this Chrome trace draws more than one frame.",
  ],
  [gzipSync(joinLines(16, 17)).subarray(0, 15), "The gzip file is damaged or incomplete."],
  [joinLines("FPS", 60, 59), "holds frame rates, not frame times"],
  [
    joinLines("File,Application Name,Average FPS (Application)", "a.csv,g,60"),
    "This is a summary of a capture",
  ],
  [joinLines("Frames, Time (ms), Min, Max, Avg", "600, 10000, 50, 70, 60"), "This is a summary of a capture"],
  ['[16, "x"]', /^Item 2: .*x.* is not a number\.$/],
  ['{"Runs": [', "This is not valid JSON"],
  ["PK\x03\x04", "The file is a zip archive or a workbook."],
  ["", "The file is empty."],
])("%j is rejected, and the error names the cause", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test("a million frames are summarised", async () => {
  const text = `Application,MsBetweenPresents\n${"g,10\n".repeat(999_998)}g,25\ng,500\n`;
  expect(summariseCapture(await read(text))).toMatchObject({
    frames: 1_000_000,
    seconds: 10_000.505,
    percentilesMs: { p50: 10, p999: 10, max: 500 },
    hitches: 2,
    worstHitches: [{ ms: 500, atSecond: 10_000.005 }, { ms: 25 }],
  });
});

test("timestamps are recognised even when they are few, coarse or out of order", async () => {
  expect((await read(joinLines("Time (ms)", 0, 16, 33, 50))).frameMs).toEqual([16, 17, 17]);
  const coarse = Array.from({ length: 61 }, (_, i) => 100 * Math.floor(i / 6));
  expect(summariseCapture(await read(joinLines("time_ms", ...coarse)))).toMatchObject({
    frames: 60,
    seconds: 1,
  });
  await expect(read(joinLines("timestamp", 0, 16, 48, 32, 64))).rejects.toThrow(/^Line 5: .*not -16 ms/);
});

test("rising numbers are still frame times if the header says so", async () => {
  const rising = [10, 11, 12, 13, 14, 15, 16, 17, 18];
  expect((await read(joinLines("frame_ms", ...rising))).frameMs).toEqual(rising);
});

test("a MangoHud row with an fps of inf counts as a frame", async () => {
  const capture = await read(joinLines("fps,frametime", "60,16.5", "inf,0", "58,17.25"));
  expect(capture.frameMs).toEqual([16.5, 0, 17.25]);
});

test("a table whose timestamps match its frame times is read, even with µs in a Windows code page", async () => {
  const rows = [0, 1, 2, 3, 4].map((i) => `${0.016 * i},16000`);
  const bytes = Buffer.from(joinLines("time,frame time (µs)", ...rows), "latin1");
  expect((await read(bytes)).frameMs).toEqual(Array(5).fill(16));
});

test.each(["BeginMainThreadFrame", "FireAnimationFrame", "DrawFrame"])(
  "a Chrome trace gives the times between the page's %s events, and ignores the browser's own",
  async (eventName) => {
    const pagePid = 7;
    const browserPid = 1;
    const createEvents = (pid, name, timestamps) =>
      timestamps.map((ts) => ({ name, ph: "I", pid, ts, dur: 300, args: {} }));
    const traceEvents = [
      ...createEvents(pagePid, eventName, [50_000, 0, 16_000]),
      // A second callback in the same frame must not count as a new frame.
      ...createEvents(pagePid, "FireAnimationFrame", eventName === "FireAnimationFrame" ? [16_400] : []),
      ...createEvents(pagePid, "BeginFrame", [0, 16_000, 33_000, 50_000]),
      ...createEvents(browserPid, "DrawFrame", [1, 2000, 9000, 12_000]),
      { name: "thread_name", ph: "M", pid: browserPid, args: { name: "CrBrowserMain" } },
    ];
    for (const trace of [{ metadata: {}, traceEvents }, traceEvents])
      expect(await read(JSON.stringify(trace))).toMatchObject({ format: "chrome-trace", frameMs: [16, 34] });
  },
);

describe("reading stops soon after the limit on frames", () => {
  const ROWS_PER_CHUNK = 100_000;

  /** Reads a stream that repeats `row` for ever, and returns the error and how many rows were pulled. */
  async function readEndless(header, row) {
    const chunk = Buffer.from(row.repeat(ROWS_PER_CHUNK));
    let rows = 0;
    const stream = new ReadableStream({
      start: (controller) => controller.enqueue(Buffer.from(header)),
      pull(controller) {
        controller.enqueue(chunk);
        rows += ROWS_PER_CHUNK;
      },
    });
    const error = await readCapture(stream).catch((thrown) => thrown);
    return { message: error.message, rows };
  }

  test("in an endless list", async () => {
    const { message, rows } = await readEndless("16\n", "16\n");
    expect(message).toContain("more than 5,000,000 frames");
    expect(rows).toBeLessThan(6_000_000);
  });

  test("in an endless table", async () => {
    // Table rows are slow to parse, and the test above already covers the real limit.
    const { captureFrames } = LIMITS;
    Object.assign(LIMITS, { captureFrames: 200_000 });
    onTestFinished(() => void Object.assign(LIMITS, { captureFrames }));
    const { message, rows } = await readEndless("Application,MsBetweenPresents\n", "g,16\n");
    expect(message).toContain("more than 200,000 frames");
    expect(rows).toBeLessThan(1_200_000);
  });
});
