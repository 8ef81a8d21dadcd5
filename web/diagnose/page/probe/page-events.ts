// Errors, dialogs and attempts to leave the page.
import { IDLE_HOOKS, PROBE } from "../../source/hooks.ts";
import type { Recording } from "../recording.ts";
import { clock } from "./clock.ts";
import { share } from "./shared.ts";

/** An error in every frame needs only a few records. */
const MAX_ERRORS = 20;
const MAX_ERROR_LENGTH = 300;

export const pageEvents = share("events", () => ({
  errors: [] as Recording["errors"],
  /** It is true while a timer or a frame runs, and false while an input is handled. */
  isPlaying: false,
  hasLeft: false,
  nextPage: undefined as string | undefined,
}));

function noteError(text: string): void {
  if (pageEvents.errors.length < MAX_ERRORS)
    pageEvents.errors.push({ time: Math.max(clock.time, 0), text: text.slice(0, MAX_ERROR_LENGTH) });
}

/**
 * The page is never allowed to leave. If the game itself tries to, as at game over, the run ends. If an input does, as
 * on a link or a restart button, the page is still alive and the run goes on.
 */
export function blockNavigation(): void {
  navigation.addEventListener("navigate", (event) => {
    const { sameDocument, url } = event.destination;
    if (sameDocument) return;
    event.preventDefault();
    if (event.downloadRequest !== null) return;
    pageEvents.hasLeft ||= pageEvents.isPlaying;
    const { origin, pathname } = new URL(url);
    if (origin === location.origin && pathname !== location.pathname) pageEvents.nextPage ??= url;
  });
}

export function watchPageEvents(): void {
  addEventListener("error", ({ message, filename, lineno }) => {
    if (/ResizeObserver/.test(message)) return;
    const file = filename.replace(/\?.*/, "").replace(/.*\//, "") || "index.html";
    noteError(`${message.replace(/^Uncaught /, "")}${filename && lineno ? ` (${file}:${lineno})` : ""}`);
  });
  addEventListener("unhandledrejection", ({ reason }) => {
    // A browser often refuses sound, full screen and the like, and a game goes on without them.
    if (!(reason instanceof DOMException)) noteError(String(reason));
  });
  // The browser enters full screen in real time, so it would come at another moment in each run.
  for (const name of ["requestFullscreen", "webkitRequestFullscreen", "webkitRequestFullScreen"])
    Reflect.set(Element.prototype, name, async () => {});
  Object.assign(window, {
    alert: () => undefined,
    confirm: () => true,
    prompt: (_question?: string, suggestion?: string) => suggestion || "player",
    open: () => null,
  });
  // A worker that is built from a function's text has hooks in it, but no probe.
  window.Blob = new Proxy(Blob, {
    construct(RealBlob, [parts, ...rest], newTarget) {
      const hasHooks =
        Array.isArray(parts) &&
        parts.some((part) => /^(string|function)$/.test(typeof part) && String(part).includes(PROBE));
      return Reflect.construct(RealBlob, [hasHooks ? [IDLE_HOOKS, ...parts] : parts, ...rest], newTarget);
    },
  });
}
