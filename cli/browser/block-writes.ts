// Keeps a page from changing data on a server. The probe stops the WebSocket messages of the frames that it records.
import { setTimeout as sleep } from "node:timers/promises";
import type { CDPSession, Frame, Page, Worker } from "playwright-core";

const READING_METHODS = ["GET", "HEAD", "OPTIONS"];
const WRITING_RESOURCE_TYPES = ["XHR", "Fetch", "Ping", "Document"] as const;
/** It stops WebSocket messages in a worker or in a frame from another origin, where reading `top.document` throws. */
const MUTE_SCRIPT = "try { top.document; } catch { WebSocket.prototype.send = () => {}; }";
/** A frame that has not loaded, or a worker that is blocked, does not answer. Any other does well within this time. */
const MAX_MUTE_WAIT_MS = 1000;

/** A page, a frame or a worker may close at any moment, and then needs no answer. */
function ignoreClosed(): void {}

async function blockRequests(session: CDPSession, onBlocked: (url: string) => void): Promise<void> {
  session.on("Fetch.requestPaused", ({ requestId, request }) => {
    const isWrite = !READING_METHODS.includes(request.method);
    if (isWrite) onBlocked(request.url);
    const answer = isWrite
      ? session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" })
      : session.send("Fetch.continueRequest", { requestId });
    answer.catch(ignoreClosed);
  });
  await session.send("Fetch.enable", {
    patterns: WRITING_RESOURCE_TYPES.map((resourceType) => ({ resourceType })),
  });
}

async function muteSockets(page: Page): Promise<void> {
  const mute = (target: Frame | Worker): Promise<unknown> =>
    (target as Worker).evaluate(MUTE_SCRIPT).catch(ignoreClosed);
  await page.addInitScript(MUTE_SCRIPT);
  // Chromium cannot hold a new worker back for this, so one that sends at once may still get there first.
  page.on("worker", mute);
  const muted = Promise.all(
    [...page.frames().filter((frame) => frame.parentFrame()), ...page.workers()].map(mute),
  );
  await Promise.race([muted, sleep(MAX_MUTE_WAIT_MS, undefined, { ref: false })]);
}

/** It covers the frames and workers that exist now, and those that start later. */
export async function blockWrites(page: Page, onBlocked: (url: string) => void): Promise<void> {
  // A session has one list of patterns, and the tab's own is for scripts.
  const block = async (target: Page | Frame): Promise<void> =>
    blockRequests(await page.context().newCDPSession(target), onBlocked);
  async function blockInFrame(frame: Frame): Promise<void> {
    // This fails for a frame that shares its parent's process, where the parent's session covers it.
    if (frame.parentFrame()) await block(frame).catch(() => {});
  }
  page.on("framenavigated", blockInFrame);
  await Promise.all([block(page), ...page.frames().map(blockInFrame), muteSockets(page)]);
}
