// The probe: the script that runs in a game's page before any of the game's own. It owns time, and records what happens.
import { ON_STEP } from "../../../time/lock-frame-rate.ts";
import { REFERENCE_RATE } from "../../core/thresholds.ts";
import { PROBE } from "../../source/hooks.ts";
import type { Box, Probe } from "../protocol.ts";
import { NO_SITE, type Recording, type Snapshot } from "../recording.ts";
import { washes, watchCanvases } from "./canvas.ts";
import { clock, installClock, moveClock, runFrameCallbacks, waitForRealFrame } from "./clock.ts";
import { input, pressGamepad, touch, watchDevices } from "./devices.ts";
import { ignoredSelectors, isIgnored, listDocuments, readCaption, watchDocument } from "./dom.ts";
import { hooks } from "./hooks.ts";
import {
  getCurrentCall,
  holdLines,
  listLineLogs,
  listUpdatesPerFrame,
  resetCalls,
  takeNewSites,
} from "./lines.ts";
import { takeLiveInputs, watchLiveInputs } from "./live-inputs.ts";
import { settle, watchLoading } from "./loading.ts";
import { installMediaClocks } from "./media.ts";
import { addToSnapshot, objects } from "./objects.ts";
import { locate, observe } from "./observe.ts";
import { blockNavigation, pageEvents, watchPageEvents } from "./page-events.ts";
import { installRandom, random } from "./random.ts";
import { getWindowBox, isMainPage, isRecorded, run } from "./shared.ts";
import { sockets, watchSockets } from "./sockets.ts";
import { canvases, painting, untrackable } from "./surfaces.ts";
import { watchWebGL } from "./webgl.ts";
import { pictures } from "./webgl-state.ts";

/** Observers of size and visibility report only in the browser's own frames, so the first few frames wait for those. */
const FRAMES_WITH_LAYOUT = 3;
/** A real page loads between two frames. A frame limiter that started exactly on one would be at the mercy of rounding. */
const FIRST_FRAME_MS = 10;
/** It keeps a frame's time from being rounded down to just before the frame is due. */
const FRAME_DELAY_MS = 1e-4;
/** An iframe from another origin that fills this fraction of the window may be the game. A smaller one is a widget. */
const MIN_GAME_FRAME_AREA = 0.1;

const { stringify } = JSON;
let lastActive = 0;
let firstFrame = 0;
let lockedSteps = 0;
/** A lock asks for one frame at a time, so a second request is from a loop that it does not cover. */
let hasSeveralLoops = false;
/** The times that `play` is given count from here. */
let timelineStartMs = 0;
const frameRequesters = new Map<number, number>();

/** What one timer, frame or input drew is one picture. */
async function endTask(ranFrame = false): Promise<void> {
  await settle();
  const drawn = canvases.filter((canvas) => canvas.hasNewPicture);
  for (const canvas of drawn) canvas.endPicture();
  const documents = listDocuments().map((each) => each.endTask());
  if (ranFrame || drawn.length > 0 || documents.some(({ hasChanges }) => hasChanges)) lastActive = clock.time;
  pictures.count++;
  random.stackReads = 0;
  resetCalls();
  // The browser sends animation events only in its own frames.
  if (documents.some(({ hasEvents }) => hasEvents)) await waitForRealFrame().then(settle);
}

/** Under `lockFrameRate`, a slow frame runs several steps, and each draws a whole picture over the last. */
function beginLockedStep(): void {
  if (clock.time >= 0) lockedSteps++;
  for (const canvas of canvases) canvas.expectNewPicture();
  pictures.count++;
  random.stackReads = 0;
}

async function runTimers(untilMs: number, timerMs: number): Promise<void> {
  while (!pageEvents.hasLeft && clock.timers.runNext(untilMs, moveClock)) await endTask();
  if (!pageEvents.hasLeft) moveClock(untilMs, timerMs);
}

async function runFrame(atMs: number, timerMs = atMs): Promise<void> {
  await runTimers(atMs, timerMs);
  hasSeveralLoops ||= clock.time >= 0 && clock.frameCallbacks.size > 1;
  if (!pageEvents.hasLeft) await endTask(await runFrameCallbacks());
}

function noteForeignFrames(): void {
  for (const frame of document.querySelectorAll("iframe")) {
    const { width, height } = frame.getBoundingClientRect();
    if (
      !frame.contentDocument &&
      width * height > MIN_GAME_FRAME_AREA * innerWidth * innerHeight &&
      !isIgnored(frame)
    )
      untrackable.add(
        `an iframe from another origin (audit ${frame.getAttribute("src") ?? "its page"} directly)`,
      );
  }
}

const probe: Probe = {
  async warmUp() {
    await endTask();
    await runFrame(
      clock.nowMs + (clock.frame === 0 ? FIRST_FRAME_MS : 1000 / REFERENCE_RATE) + FRAME_DELAY_MS,
    );
    if (clock.frame < FRAMES_WITH_LAYOUT) await waitForRealFrame().then(() => document.fonts.ready);
    const hasCanvas = [...document.querySelectorAll("canvas")].some((canvas) => canvas.checkVisibility());
    const hasDrawn = canvases.some((canvas) => canvas.pictureCount > 0 && canvas.attached);
    return { isBlank: hasCanvas && !hasDrawn && untrackable.size === 0 };
  },

  blockSockets() {
    sockets.isBlocked = true;
  },

  listBlockedSockets: () => [...sockets.blockedUrls],

  paintIn2D() {
    painting.isAlwaysOnIn2D = true;
  },

  beginLeadIn(paints) {
    painting.isAlwaysOnIn2D = paints;
    timelineStartMs = clock.nowMs;
    blockNavigation();
  },

  begin({ ignore, paints, held, reseeded, isBrief }) {
    painting.isAlwaysOnIn2D = paints;
    ignoredSelectors.push(...ignore.filter((text) => CSS.supports(`selector(${text})`)));
    random.reseeded = new Set(reseeded);
    holdLines(held);
    run.isBrief = isBrief;
    for (const each of listDocuments()) each.readAll();
    clock.originMs = clock.nowMs;
    timelineStartMs = clock.nowMs;
    clock.time = 0;
    firstFrame = clock.frame + 1;
    clock.onFrameRequest = () =>
      void frameRequesters.set(getCurrentCall(), (frameRequesters.get(getCurrentCall()) ?? 0) + 1);
    blockNavigation();
  },

  async play(frames, [untilMs, untilTimerMs], paints) {
    const originMs = timelineStartMs;
    painting.isOn = paints;
    // An input may have arrived since the last call.
    await endTask();
    pageEvents.isPlaying = true;
    for (const [atMs, timerMs] of frames) await runFrame(originMs + atMs, originMs + timerMs);
    await runTimers(originMs + untilMs, originMs + untilTimerMs);
    pageEvents.isPlaying = false;
    return !pageEvents.hasLeft;
  },

  takeSnapshot() {
    const snapshot: Snapshot = {};
    for (const canvas of canvases)
      for (const { type, row } of canvas.listLastDraws()) addToSnapshot(snapshot, type, row);
    for (const each of listDocuments()) each.addToSnapshot(snapshot);
    return snapshot;
  },

  takeNewSites,
  observe,
  locate,
  takeLiveInputs,
  waitForRealFrame: () => waitForRealFrame().then(() => {}),
  touch,
  pressGamepad,
  getPlacements: () => [[0, 0, 1, 1], ...canvases.map((canvas) => canvas.getPlacement())],

  listExplainedBoxes(since) {
    const documents = listDocuments();
    // The browser itself animates images and videos, in real time, so they cannot depend on the frame rate.
    const others = documents
      .flatMap((each) => each.listElements())
      .filter((element) => element.matches("img, video, iframe[src*='//']") || isIgnored(element));
    const hasTextureChanged = canvases.some((canvas) => canvas.isCopied && canvas.changedAt >= since);
    const changed = canvases.filter(
      (canvas) => canvas.changedAt >= since || hasTextureChanged || washes.has(canvas),
    );
    const boxes = [
      ...changed.flatMap((canvas) => canvas.getBox() ?? []),
      ...documents.flatMap((each) => each.listChangedBoxes(since)),
      ...others.map(getWindowBox),
    ];
    return boxes.map(({ left, top, width, height }): Box => ({ left, top, width, height }));
  },

  finish() {
    noteForeignFrames();
    const { types, tracks, firstSeconds, spawns } = objects;
    const { errors, hasLeft, nextPage } = pageEvents;
    const recording: Recording = {
      surfaces: [
        { name: "the page", isSmall: false, isVisible: true },
        ...canvases.map((canvas) => ({
          ...canvas.describe(isIgnored),
          caption: canvas.attached && readCaption(canvas.attached),
        })),
      ],
      types,
      tracks,
      firstSeconds,
      spawns,
      washes: [...washes.values()],
      lines: listLineLogs(),
      updatesPerFrame: listUpdatesPerFrame(firstFrame),
      randomDraws: random.draws,
      end: clock.time,
      hasLeft,
      nextPage,
      lastActive,
      loopSite: [...frameRequesters].sort((a, b) => b[1] - a[1])[0]?.[0] ?? NO_SITE,
      usesAnimationFrames: clock.frameRequests > 0,
      lockedSteps: hasSeveralLoops ? 0 : lockedSteps,
      errors,
      untrackable: [...untrackable],
      listensForInput: input.devices.size > 0,
    };
    // Old libraries give arrays a toJSON of their own.
    Reflect.deleteProperty(Array.prototype, "toJSON");
    return stringify(recording);
  },
};

if (isRecorded) {
  // A fix that is being tried reads dt from here, if the game has no variable for it.
  const getDt = (): number => clock.dt;
  Object.defineProperty(window, PROBE, { value: { ...hooks, getDt, ...(isMainPage && probe) } });
  Reflect.set(window, ON_STEP, beginLockedStep);
  installClock();
  installMediaClocks();
  installRandom();
  watchLoading();
  watchCanvases();
  watchWebGL();
  watchDocument();
  watchPageEvents();
  watchLiveInputs();
  watchDevices();
  watchSockets();
}
