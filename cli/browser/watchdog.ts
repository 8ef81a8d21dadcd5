// Tells a page that is stuck from one that is only slow. It counts the processor time that the page uses, and not the
// time that passes, so a busy machine is not taken for an endless loop.
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, CDPSession } from "playwright-core";
import { PageFailure } from "../../web/diagnose/page/trace.ts";

/** A page that computes for this many seconds without finishing a few frames is stuck. Software WebGL can need several. */
export const HANG_SECONDS = 20;
/** A page that uses no processor is waiting for something. It is given this many times as long, in real time. */
const WAITING_FACTOR = 3;
/** A renderer that uses less than this share of a core is waiting. */
const MAX_IDLE_SHARE = 0.02;
const POLL_MS = 1000;

export class Watchdog {
  readonly #devtools: Promise<CDPSession>;
  readonly #hangSeconds: number;

  constructor(browser: Browser, hangSeconds = HANG_SECONDS) {
    this.#devtools = browser.newBrowserCDPSession();
    this.#hangSeconds = hangSeconds;
  }

  /** It is needed only if the browser stays open. */
  async close(): Promise<void> {
    await (await this.#devtools).detach().catch(() => {});
  }

  /** Waits for `work`, and throws a `PageFailure` if the page gets stuck first. `goal` follows "did not". */
  async watch<Result>(work: Promise<Result>, goal: string): Promise<Result> {
    let stop = (): void => {};
    const stuck = new Promise<never>((_, reject) => {
      // Most work is done long before the first poll, and then costs only this timer.
      const timer = setTimeout(() => {
        const controller = new AbortController();
        stop = () => controller.abort();
        this.#waitUntilStuck(goal, controller.signal).then(reject, () => {});
      }, POLL_MS);
      stop = () => clearTimeout(timer);
    });
    try {
      return await Promise.race([work, stuck]);
    } finally {
      stop();
    }
  }

  async #readRendererSeconds(): Promise<Map<number, number>> {
    const { processInfo } = await (await this.#devtools).send("SystemInfo.getProcessInfo");
    return new Map(
      processInfo.filter(({ type }) => type === "renderer").map(({ id, cpuTime }) => [id, cpuTime]),
    );
  }

  async #waitUntilStuck(goal: string, signal: AbortSignal): Promise<PageFailure> {
    const start = await this.#readRendererSeconds();
    const startMs = performance.now();
    for (;;) {
      await sleep(POLL_MS, undefined, { signal });
      const now = await this.#readRendererSeconds();
      // The page's own renderer is among those that were there at the start and still are.
      const used = Math.max(0, ...[...start].map(([id, seconds]) => (now.get(id) ?? 0) - seconds));
      const waited = (performance.now() - startMs) / 1000;
      if (used >= this.#hangSeconds)
        return new PageFailure(
          `the page did not ${goal} within ${this.#hangSeconds} s of processor time. Look for an infinite loop.`,
        );
      if (waited > WAITING_FACTOR * this.#hangSeconds && used < MAX_IDLE_SHARE * waited)
        return new PageFailure(
          `the page did not ${goal} within ${Math.round(waited)} s. Look for a request that is never answered.`,
        );
    }
  }
}
