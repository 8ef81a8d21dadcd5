// Intercepts a page's requests, so that it receives instrumented scripts in place of its own.
import { AnyMap, type TraceMap } from "@jridgewell/trace-mapping";
import type { Page, Route } from "playwright-core";
import type { Scripts } from "../../web/diagnose/source/scripts.ts";

async function fetchSourceMap(page: Page, url: string, text: string): Promise<TraceMap | undefined> {
  const lastComment = text.slice(text.lastIndexOf("sourceMappingURL=") - "//# ".length);
  const link = /^\/\/[#@] sourceMappingURL=(\S+)/.exec(lastComment)?.[1];
  if (!link) return undefined;
  const { href, origin } = new URL(link, url);
  if (href.startsWith("data:")) return new AnyMap(await (await fetch(href)).text(), url);
  // A page must not be able to send this process to another host.
  if (origin !== new URL(url).origin) return undefined;
  return new AnyMap(await (await page.request.get(href, { maxRedirects: 0 })).text(), href);
}

/** Node fetches the scripts, outside the browser's proxy, so with `offline` it must keep to the page's `origin` itself. */
export async function serveInstrumented(
  page: Page,
  scripts: Scripts,
  origin: string,
  offline = false,
): Promise<void> {
  async function instrument(url: string, type: string, text: string): Promise<string> {
    if (type === "document") return scripts.instrumentPage(url, text);
    const map = await fetchSourceMap(page, url, text).catch(() => undefined);
    return scripts.instrumentScript(url, text, map);
  }

  async function serve(route: Route): Promise<void> {
    const url = route.request().url();
    const type = route.request().resourceType();
    const mayFetch = /^https?:/.test(url) && (!offline || new URL(url).origin === origin);
    if ((type !== "script" && type !== "document") || !mayFetch) return route.continue();
    const response = await route.fetch({ maxRedirects: 0 });
    if (!response.ok()) return route.fulfill({ response });
    const body = scripts.findInstrumented(url) ?? (await instrument(url, type, await response.text()));
    await route.fulfill({ response, body });
  }

  // A script that cannot be instrumented is loaded as it is. That too fails if the page has closed meanwhile.
  await page.route("**", (route) => serve(route).catch(() => route.continue().catch(() => {})));
}
