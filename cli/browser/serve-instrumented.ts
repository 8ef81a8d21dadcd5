// Intercepts the responses for a page's scripts and documents, so that it receives instrumented code in place of its own.
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { AnyMap, type TraceMap } from "@jridgewell/trace-mapping";
import sniffHtmlEncoding from "html-encoding-sniffer";
import type { CDPSession, Page } from "playwright-core";
import type { Scripts } from "../../web/diagnose/source/scripts.ts";

interface Header {
  name: string;
  value: string;
}

interface PausedResponse {
  requestId: string;
  resourceType: string;
  request: { url: string; headers: Record<string, string> };
  responseStatusCode?: number;
  responseHeaders?: Header[];
}

/** They describe the original bytes, and not those that are sent on. */
const STALE_HEADER = /^content-(type|length|encoding)$/i;

async function fetchSourceMap(page: Page, url: string, text: string): Promise<TraceMap | undefined> {
  const lastComment = text.slice(text.lastIndexOf("sourceMappingURL=") - "//# ".length);
  const link = /^\/\/[#@] sourceMappingURL=(\S+)/.exec(lastComment)?.[1];
  if (!link) return undefined;
  const { href, origin } = new URL(link, url);
  if (href.startsWith("data:")) return new AnyMap(await (await fetch(href)).text(), url);
  // A page must not be able to send this process to another host.
  if (origin !== new URL(page.url()).origin) return undefined;
  return new AnyMap(await (await page.request.get(href, { maxRedirects: 0 })).text(), href);
}

export async function serveInstrumented(page: Page, devtools: CDPSession, scripts: Scripts): Promise<void> {
  let pageEncoding = "utf-8";

  function send(requestId: string, responseHeaders: Header[], code: string): Promise<unknown> {
    const body = Buffer.from(code).toString("base64");
    return devtools.send("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body });
  }

  async function instrument({
    requestId,
    resourceType,
    request,
    responseHeaders = [],
  }: PausedResponse): Promise<void> {
    const contentType =
      responseHeaders.find(({ name }) => /^content-type$/i.test(name))?.value ?? "text/javascript";
    const isDocument = resourceType === "Document";
    // A JSON module, an image in a frame or unbuilt TypeScript must reach the browser as it is.
    if (isDocument ? !/html/.test(contentType) : /json|css|wasm|video|typescript/.test(contentType))
      throw new Error("It is not code.");
    const { body, base64Encoded } = await devtools.send("Fetch.getResponseBody", { requestId });
    const bytes = Buffer.from(body, base64Encoded ? "base64" : "utf8");
    const charset = normalizeEncoding(/charset="?([\w-]+)/i.exec(contentType)?.[1] ?? "") ?? undefined;
    if (isDocument)
      pageEncoding = sniffHtmlEncoding(bytes, {
        transportLayerEncodingLabel: charset,
        defaultEncoding: "utf-8",
      });
    // A module is requested with an Origin header and is always UTF-8. A classic script has the page's encoding.
    const text = legacyHookDecode(
      bytes,
      !isDocument && "Origin" in request.headers ? "utf-8" : (charset ?? pageEncoding),
    );
    const { url } = request;
    const map =
      isDocument || scripts.isInstrumented(url, text)
        ? undefined
        : await fetchSourceMap(page, url, text).catch(() => undefined);
    const code = isDocument ? scripts.instrumentPage(url, text) : scripts.instrumentScript(url, text, map);
    const headers = [
      ...responseHeaders.filter(({ name }) => !STALE_HEADER.test(name)),
      { name: "Content-Type", value: `${contentType.split(";")[0]}; charset=utf-8` },
    ];
    await send(requestId, headers, code);
  }

  devtools.on("Fetch.requestPaused", (paused) => {
    // Continuing fails too if the page has closed meanwhile.
    const passOn = (): Promise<unknown> =>
      devtools.send("Fetch.continueRequest", { requestId: paused.requestId }).catch(() => {});
    const added = scripts.patch.addedScripts?.[paused.request.url];
    if (added)
      send(paused.requestId, [{ name: "Content-Type", value: "text/javascript" }], added).catch(passOn);
    else if (paused.responseStatusCode === 200) instrument(paused).catch(passOn);
    else passOn();
  });
  const patterns = (["Document", "Script"] as const).map((resourceType) => ({
    resourceType,
    requestStage: "Response" as const,
  }));
  await devtools.send("Fetch.enable", { patterns });
}
