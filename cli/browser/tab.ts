// A fresh browser tab with the probe in it. The probe is the script that owns the page's clock and records its drawing.
import { setTimeout as sleep } from "node:timers/promises";
import probeSource from "virtual:script/web/diagnose/page/probe/index.ts";
import type { Browser, BrowserContextOptions, CDPSession, Page, Request, Response } from "playwright-core";
import type { Probe } from "../../web/diagnose/page/protocol.ts";
import { WINDOW } from "../../web/diagnose/page/recording.ts";
import { BLOCKED_WRITE, PageFailure } from "../../web/diagnose/page/trace.ts";
import { PROBE } from "../../web/diagnose/source/hooks.ts";
import type { Scripts } from "../../web/diagnose/source/scripts.ts";
import { getMessage, InputError } from "../../web/util/text/index.ts";
import { blockWrites } from "./block-writes.ts";
import { serveInstrumented } from "./serve-instrumented.ts";
import type { Watchdog } from "./watchdog.ts";

/** A request that takes longer is taken to be a stream, and is no longer waited for. */
const REQUEST_TIMEOUT_MS = 5000;
/** A server that has not answered by then is not running. */
const RESPONSE_TIMEOUT_MS = 60_000;
const REQUEST_POLL_MS = 5;
const LOOPBACK_HOST = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;
/** Half size is enough for the report, which shows the displays side by side. */
const SCREENSHOT = { format: "jpeg", quality: 72, clip: { x: 0, y: 0, ...WINDOW, scale: 0.5 } } as const;

/**
 * A game may declare its own global named Text, Map or Element. So the probe runs inside a function that
 * captures the browser's version of every name in its source that looks like a built-in.
 */
const BUILT_INS = new Set(probeSource.match(/\b[A-Z][a-z]\w+|\b(?:HTML|SVG|DOM|JSON|CSS)\w*/g)).add(
  "navigation",
);
const PROBE_SCRIPT = `(({ ${[...BUILT_INS]} }) => {${probeSource}\n})(globalThis)`;

/** True for TypeScript or JSX that was served as it is, with no build step to turn it into JavaScript. */
function isUnbuiltScript(response: Response): boolean {
  return (
    response.request().resourceType() === "script" &&
    /\.(jsx|tsx?)$/.test(response.url()) &&
    !/javascript/.test(response.headers()["content-type"] ?? "")
  );
}

export interface TabSource {
  readonly browser: Browser;
  readonly watchdog: Watchdog;
  /** It keeps a tab offline in a browser that was not started with flags for that. */
  readonly proxy?: BrowserContextOptions["proxy"];
}

export class Tab {
  readonly page: Page;
  /** For each URL that could not be loaded: an HTTP status, a network error, "unbuilt" or `BLOCKED_WRITE`. */
  readonly failedRequests = new Map<string, string>();
  readonly #devtools: CDPSession;
  readonly #watchdog: Watchdog;
  readonly #pendingRequests = new Set<Request>();

  private constructor(page: Page, devtools: CDPSession, watchdog: Watchdog) {
    this.page = page;
    this.#watchdog = watchdog;
    this.#devtools = devtools;
    page.on("request", (request) => {
      const mayNeverFinish = /media|eventsource|ping/.test(request.resourceType());
      if (!mayNeverFinish) this.#pendingRequests.add(request);
    });
    page.on("requestfinished", (request) => this.#pendingRequests.delete(request));
    page.on("requestfailed", (request) => {
      const cause = request.failure()?.errorText ?? "";
      const wasPending = this.#pendingRequests.delete(request);
      if (wasPending && !cause.includes("ABORTED")) this.failedRequests.set(request.url(), cause);
    });
    page.on("response", (response) => {
      const url = response.url();
      const status = response.status();
      if (status >= 400 && !url.endsWith("/favicon.ico")) this.failedRequests.set(url, String(status));
      else if (isUnbuiltScript(response)) this.failedRequests.set(url, "unbuilt");
    });
  }

  /** Each tab has a browser context of its own, so it starts with empty storage and an empty cache. */
  static async open({ browser, watchdog, proxy }: TabSource, scripts: Scripts): Promise<Tab> {
    const context = await browser.newContext({
      viewport: WINDOW,
      bypassCSP: true,
      acceptDownloads: false,
      proxy,
    });
    await context.addInitScript(PROBE_SCRIPT);
    const page = await context.newPage();
    const devtools = await context.newCDPSession(page);
    // The probe advances CSS animations itself, in virtual time.
    await devtools.send("Animation.setPlaybackRate", { playbackRate: 0 });
    await serveInstrumented(page, devtools, scripts);
    return new Tab(page, devtools, watchdog);
  }

  close(): Promise<void> {
    return this.page.context().close();
  }

  async load(url: URL): Promise<void> {
    // Chromium takes an instrumented page for a public one, and would keep it from its own backend on this machine.
    if (LOOPBACK_HOST.test(url.hostname))
      await this.page
        .context()
        .grantPermissions(["local-network-access"])
        // Older versions have neither the check nor the permission.
        .catch(() => {});
    const response = await this.page
      .goto(url.href, { waitUntil: "commit", timeout: RESPONSE_TIMEOUT_MS })
      .catch((error) => {
        const message = getMessage(error);
        const cause = /net::\w+|Timeout|Download/.exec(message)?.[0] ?? message.split("\n")[0];
        throw new InputError(`${url.href} could not be opened (${cause}). Is its server running?`);
      });
    if (response && !response.ok())
      throw new InputError(`${url.href} answered with HTTP status ${response.status()}.`);
    await this.waitForLoad();
  }

  /** From now on, it stops what could change data on a server: a request such as a POST, or a message on a WebSocket. */
  async blockWrites(): Promise<void> {
    await this.callProbe("blockSockets");
    await blockWrites(this.page, (url) => this.failedRequests.set(url, BLOCKED_WRITE));
  }

  async waitForLoad(): Promise<void> {
    await this.watch(this.page.waitForLoadState("load", { timeout: 0 }), "finish loading");
    await this.waitForRequests();
  }

  /** Waits for requests that the probe cannot see, such as a dynamic import or an image in a style sheet. */
  async waitForRequests(): Promise<void> {
    const deadlineMs = performance.now() + REQUEST_TIMEOUT_MS;
    while (this.#pendingRequests.size > 0) {
      await sleep(REQUEST_POLL_MS);
      if (performance.now() > deadlineMs) this.#pendingRequests.clear();
    }
  }

  /** Waits for `work`, and throws a `PageFailure` if the page hangs or crashes first. `goal` follows "did not". */
  async watch<Result>(work: Promise<Result>, goal = "finish a frame"): Promise<Result> {
    try {
      return await this.#watchdog.watch(work, goal);
    } catch (error) {
      if (error instanceof PageFailure || !/crash|closed/i.test(getMessage(error))) throw error;
      throw new PageFailure(
        "the page crashed or closed. It may have run out of memory, so try a shorter run with --seconds.",
      );
    }
  }

  /** It avoids `page.evaluate`, whose script in the page relies on built-ins that some old libraries replace. */
  async callProbe<Method extends keyof Probe>(
    method: Method,
    ...args: Parameters<Probe[Method]>
  ): Promise<Awaited<ReturnType<Probe[Method]>>> {
    const call = this.#devtools.send("Runtime.evaluate", {
      expression: `${PROBE}.${method}(...${JSON.stringify(args)})`,
      awaitPromise: true,
      returnByValue: true,
    });
    const { result, exceptionDetails } = await this.watch(this.#rejectOnCrash(call));
    if (exceptionDetails)
      throw new PageFailure(`the page could not be recorded: ${result.description?.split("\n")[0]}`);
    return result.value;
  }

  /** Returns a JPEG in base 64. */
  async takeScreenshot(): Promise<string> {
    const { data } = await this.watch(this.#devtools.send("Page.captureScreenshot", SCREENSHOT));
    return data;
  }

  async takeExactScreenshot(): Promise<Buffer> {
    const { data } = await this.watch(
      this.#devtools.send("Page.captureScreenshot", { format: "png", optimizeForSpeed: true }),
    );
    return Buffer.from(data, "base64");
  }

  /** A DevTools call to a page that crashes would otherwise never settle. */
  #rejectOnCrash<Result>(call: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const onCrash = (): void => reject(new Error("The page crashed."));
      this.page.once("crash", onCrash);
      call.then(resolve, reject).finally(() => this.page.off("crash", onCrash));
    });
  }
}
