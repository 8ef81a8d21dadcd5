// Keeps a page from changing data on a server. The probe stops the WebSocket messages of the frames that it records.
import { setTimeout as sleep } from "node:timers/promises";
import type { CDPSession, Frame, Page } from "playwright-core";

const READING_METHODS = ["GET", "HEAD", "OPTIONS"];
const WRITING_RESOURCE_TYPES = ["XHR", "Fetch", "Ping", "Document"] as const;
/** It stops WebSocket messages in a worker or in a frame from another origin, where reading `top.document` throws. */
const MUTE_SCRIPT = "try { top.document; } catch { WebSocket.prototype.send = () => {}; }";
/** A frame that has not loaded does not answer. Any other does well within this time. */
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

async function muteFrames(page: Page): Promise<void> {
  await page.addInitScript(MUTE_SCRIPT);
  const frames = page.frames().filter((frame) => frame.parentFrame());
  const muted = Promise.all(frames.map((frame) => frame.evaluate(MUTE_SCRIPT).catch(ignoreClosed)));
  await Promise.race([muted, sleep(MAX_MUTE_WAIT_MS, undefined, { ref: false })]);
}

/**
 * A new worker cannot be held back, so this races its socket's handshake. Attaching directly nearly always wins,
 * where Playwright's `worker` event comes too late.
 */
async function muteWorkers(session: CDPSession): Promise<void> {
  const message = JSON.stringify({ id: 1, method: "Runtime.evaluate", params: { expression: MUTE_SCRIPT } });
  session.on("Target.attachedToTarget", ({ sessionId }) => {
    session.send("Target.sendMessageToTarget", { sessionId, message }).catch(ignoreClosed);
  });
  await session.send("Target.setAutoAttach", {
    autoAttach: true,
    waitForDebuggerOnStart: false,
    filter: [{ type: "worker" }],
  });
}

/** It covers the frames and workers that exist now, and those that start later. */
export async function blockWrites(page: Page, onBlocked: (url: string) => void): Promise<void> {
  async function block(target: Page | Frame): Promise<void> {
    // A session has one list of patterns, and the tab's own is for scripts.
    const session = await page.context().newCDPSession(target);
    await Promise.all([blockRequests(session, onBlocked), muteWorkers(session)]);
  }
  async function blockInFrame(frame: Frame): Promise<void> {
    // This fails for a frame that shares its parent's process, where the parent's session covers it.
    if (frame.parentFrame()) await block(frame).catch(() => {});
  }
  page.on("framenavigated", blockInFrame);
  await Promise.all([block(page), ...page.frames().map(blockInFrame), muteFrames(page)]);
}
