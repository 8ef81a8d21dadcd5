// The script that runs in the page before any of its own. It owns time, and notes what is drawn.

import { advanceAnimations, realFrame } from "./animations.ts";
import { settle, watchAssets } from "./assets.ts";
import { watchCanvases } from "./canvas.ts";
import { clock, installClock, moveTo, runFrame, runTimer } from "./clock.ts";
import { ignoring, isIgnored, readDocument, readWholeDocument, watchDocument } from "./dom.ts";
import { after, afterSetting } from "./patch.ts";
import { installRandom, random } from "./random.ts";
import { PROBE, type Probe, type Recording } from "./recording.ts";
import { endTask, hooks, siteLogs, trySites } from "./sites.ts";
import { canvases, rasterising, unseen } from "./surfaces.ts";
import { tracks } from "./tracks.ts";
import { watchWebGL } from "./webgl.ts";
import { pictures } from "./webgl-state.ts";

/** Some engines skip a frame whose time has not moved at all. */
const INSTANT_MS = 0.002;
const { stringify } = JSON;
const errors: Recording["errors"] = [];
const run = {
  originMs: 0,
  lastActive: 0,
  dialogs: 0,
  listensForInput: false,
  leftFor: undefined as string | undefined,
};

/** What one timer, frame or input drew is one picture. */
async function endOfTask(active = false): Promise<void> {
  await settle();
  const begun = run.originMs > 0;
  if (begun) tracks.time = (clock.nowMs - run.originMs) / 1000;
  tracks.frame = clock.frames;
  const drawn = canvases.filter((canvas) => canvas.drawn);
  for (const canvas of drawn) canvas.endPicture();
  const { moved, hasEvents } = advanceAnimations();
  if ((begun && readDocument(moved)) || active || drawn.length > 0) run.lastActive = tracks.time;
  pictures.count++;
  random.lookups = 0;
  endTask();
  // The browser sends animations' events only in frames of its own.
  if (hasEvents) await realFrame().then(settle);
}

async function runUntil(atMs: number, stampMs = atMs): Promise<void> {
  while (!run.leftFor && runTimer(atMs)) await endOfTask();
  if (!run.leftFor) moveTo(atMs, stampMs);
}

async function frame(atMs: number, stampMs = atMs): Promise<void> {
  await runUntil(atMs, stampMs);
  if (!run.leftFor) await endOfTask(await runFrame());
}

async function idle(count: number): Promise<void> {
  rasterising.on = false;
  const [{ frames }, { draws }] = [clock, random];
  // Rolls in these frames must not use up the numbers that the real ones would have had.
  random.draws = Object.fromEntries(
    Object.entries(draws).map(([stream, used]) => [stream, used + 1e6 + 1000 * frames]),
  );
  for (let i = 0; i < count; i++) await frame(clock.nowMs + INSTANT_MS, clock.stampMs + INSTANT_MS);
  random.draws = draws;
}

function isSelector(text: string): boolean {
  return CSS.supports(`selector(${text})`);
}

const probe: Probe = {
  async warm() {
    await endOfTask();
    await frame(clock.nowMs + 1000.001 / 60);
    // Observers of size and visibility report in the browser's own frames.
    if (clock.frames < 3) await realFrame().then(() => document.fonts.ready);
    const waiting = [...document.querySelectorAll("canvas")].some((canvas) => canvas.checkVisibility());
    return {
      blank:
        waiting &&
        unseen.size === 0 &&
        !canvases.some(
          ({ everDrawn, element }) => everDrawn && "isConnected" in element && element.isConnected,
        ),
    };
  },

  begin(ignore, painted) {
    rasterising.flat = painted;
    ignoring.selectors = ignore.filter(isSelector);
    readWholeDocument();
    [run.originMs, tracks.time] = [clock.nowMs, 0];
    navigation.addEventListener("navigate", (event) => {
      if (event.destination.sameDocument || event.downloadRequest !== null) return;
      event.preventDefault();
      run.leftFor ??= event.destination.url;
    });
  },

  async play(frames, until, { padding, shown }) {
    rasterising.on = shown;
    // An input may have come since the last call.
    await endOfTask();
    for (const [atMs, stampMs] of frames) {
      await frame(run.originMs + atMs, run.originMs + stampMs);
      if (padding > 0) await idle(padding);
    }
    await runUntil(run.originMs + until[0], run.originMs + until[1]);
    return !run.leftFor && !tracks.full;
  },

  placements: () => [[0, 0, 1, 1], ...canvases.map((canvas) => canvas.placement())],
  idle,
  trySites: (span) => trySites(span, idle),

  finish() {
    const { originMs, ...rest } = run;
    const recording: Recording = {
      ...rest,
      surfaces: [
        { name: "the page", small: false, seen: true },
        ...canvases.map((canvas) => canvas.describe(isIgnored)),
      ],
      kinds: tracks.kinds,
      tracks: tracks.tracks,
      lives: tracks.lives,
      end: (clock.nowMs - originMs) / 1000,
      errors,
      unseen: [...unseen],
      sites: siteLogs(),
    };
    // Old libraries give arrays a toJSON of their own.
    Reflect.deleteProperty(Array.prototype, "toJSON");
    return stringify(recording);
  },
};

function watchPage(): void {
  const fail = (text: string): void =>
    void (errors.length < 20 && errors.push({ time: Math.max(tracks.time, 0), text: text.slice(0, 300) }));
  addEventListener("error", ({ message, filename, lineno }) => {
    if (!/ResizeObserver/.test(message))
      fail(
        `${message.replace(/^Uncaught /, "")}${filename ? ` (${filename.replace(/\?.*/, "").replace(/.*\//, "")}:${lineno})` : ""}`,
      );
  });
  addEventListener("unhandledrejection", ({ reason }) => {
    // Sound, full screen and the like are often refused, and a game goes on without.
    if (!(reason instanceof DOMException)) fail(String(reason));
  });
  const inputs = ["keydown", "keyup", "keypress", "mousedown", "pointerdown", "click"];
  const listen = (type: unknown): void => {
    run.listensForInput ||= inputs.includes(String(type));
  };
  after(EventTarget.prototype, "addEventListener", (_, [type]) => listen(type));
  for (const owner of [window, Document.prototype, HTMLElement.prototype])
    for (const type of inputs) afterSetting<object>(owner, `on${type}`, () => listen(type));
  const answer = (reply: (given?: string) => unknown) => (_text?: string, given?: string) => {
    run.dialogs++;
    return reply(given);
  };
  Object.assign(window, {
    alert: answer(() => undefined),
    confirm: answer(() => true),
    prompt: answer((given) => given || "player"),
    open: () => null,
  });
}

if (window === top) {
  Object.defineProperty(window, PROBE, { value: { ...hooks, ...probe } });
  installClock();
  installRandom();
  watchAssets();
  watchCanvases();
  watchWebGL();
  watchDocument();
  watchPage();
} else {
  // A frame's scripts may be rewritten too.
  Object.defineProperty(window, PROBE, { value: hooks });
}
