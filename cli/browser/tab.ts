// One fresh page with the probe in it, and the ways in which it can fail to answer.
import script from "virtual:script/web/diagnose/page/probe.ts";
import type { Browser, CDPSession, Page, Request } from "playwright-core";
import { PROBE, type Probe, WINDOW } from "../../web/diagnose/page/recording.ts";
import { getMessage, InputError } from "../../web/util/text/index.ts";

const PATIENCE_MS = 20_000;
/** A request that takes longer is taken to be a stream. */
const LOADING_MS = 5000;

/** Games have a Text, a Map or an Element of their own, so the probe keeps hold of the browser's. */
const GLOBALS = [...new Set(script.match(/\b[A-Z][a-z]\w+|\b(?:HTML|SVG|DOM|JSON|CSS)\w*/g)), "navigation"];
const PROBE_SCRIPT = `(({ ${GLOBALS} }) => {${script}\n})(globalThis)`;

/** The page could not be run to the end. That is a verdict, and no fault of the input. */
export class PageFailure extends Error {}

export class Tab {
  readonly page: Page;
  /** What could not be loaded, and why. */
  readonly missing = new Map<string, string>();
  readonly #devtools: CDPSession;
  readonly #loading = new Set<Request>();

  private constructor(page: Page, devtools: CDPSession) {
    this.page = page;
    this.#devtools = devtools;
    page.on("request", (request) => {
      if (!/media|eventsource|ping/.test(request.resourceType())) this.#loading.add(request);
    });
    page.on("requestfinished", (request) => this.#loading.delete(request));
    page.on("requestfailed", (request) => {
      const cause = request.failure()?.errorText ?? "";
      if (this.#loading.delete(request) && !/ABORTED/.test(cause)) this.missing.set(request.url(), cause);
    });
    page.on("response", (response) => {
      const [url, status] = [response.url(), response.status()];
      if (status >= 400 && !url.endsWith("/favicon.ico")) this.missing.set(url, String(status));
      else if (response.request().resourceType() === "script" && /\.[jt]sx$|\.ts$/.test(url))
        if (!/javascript/.test(response.headers()["content-type"] ?? "")) this.missing.set(url, "unbuilt");
    });
  }

  static async open(browser: Browser): Promise<Tab> {
    const context = await browser.newContext({
      viewport: WINDOW,
      serviceWorkers: "block",
      bypassCSP: true,
      acceptDownloads: false,
    });
    await context.addInitScript(PROBE_SCRIPT);
    const page = await context.newPage();
    const devtools = await context.newCDPSession(page);
    await devtools.send("Animation.setPlaybackRate", { playbackRate: 0 });
    return new Tab(page, devtools);
  }

  async load(url: URL): Promise<void> {
    const response = await this.page.goto(url.href, { waitUntil: "commit" }).catch((error) => {
      const [cause] = /net::\w+|Timeout|Download/.exec(getMessage(error)) ?? [
        getMessage(error).split("\n")[0],
      ];
      throw new InputError(`${url.href} could not be opened (${cause}). Is its server running?`);
    });
    if (response && !response.ok()) throw new InputError(`${url.href} answered with ${response.status()}.`);
    await this.answer(this.page.waitForLoadState("load"), "never finished loading");
    await this.loaded();
  }

  /** Waits for what the probe cannot see coming, such as a module or a style's image. */
  async loaded(): Promise<void> {
    for (const dueMs = performance.now() + LOADING_MS; this.#loading.size > 0; ) {
      await new Promise((done) => setTimeout(done, 10));
      if (performance.now() > dueMs) this.#loading.clear();
    }
  }

  async answer<Result>(work: Promise<Result>, trouble = "never finished a frame"): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    const stuck = new Promise<never>((_, fail) => {
      const message = `the page ${trouble}, in ${PATIENCE_MS / 1000} s of waiting. Look for an endless loop, or for a request that is never answered.`;
      timer = setTimeout(() => fail(new PageFailure(message)), PATIENCE_MS);
    });
    try {
      return await Promise.race([work, stuck]);
    } catch (error) {
      if (error instanceof PageFailure || !/crash|closed/i.test(getMessage(error))) throw error;
      throw new PageFailure(
        "the page crashed or closed. It may have run out of memory, so try fewer seconds.",
      );
    } finally {
      clearTimeout(timer);
    }
  }

  call<Name extends keyof Probe>(
    name: Name,
    ...args: Parameters<Probe[Name]>
  ): Promise<Awaited<ReturnType<Probe[Name]>>> {
    // Not through Playwright, whose own script in the page leans on built-ins that old libraries replace.
    const expression = `${PROBE}.${name}(...${JSON.stringify(args)})`;
    const work = this.#devtools.send("Runtime.evaluate", {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    const crash = new Promise<never>((_, fail) => {
      const failed = (): void => fail(new Error("crashed"));
      this.page.once("crash", failed);
      work.catch(() => {}).then(() => this.page.off("crash", failed));
    });
    return this.answer(Promise.race([work, crash])).then(({ result, exceptionDetails }) => {
      if (!exceptionDetails) return result.value;
      throw new PageFailure(`the page could not be watched: ${result.description?.split("\n")[0]}`);
    });
  }

  /** A JPEG of half the window's size, in base 64. */
  async picture(): Promise<string> {
    const clip = { x: 0, y: 0, ...WINDOW, scale: 0.5 };
    const shot = this.#devtools.send("Page.captureScreenshot", { format: "jpeg", quality: 72, clip });
    return (await this.answer(shot)).data;
  }
}
