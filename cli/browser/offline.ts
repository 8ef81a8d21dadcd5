import { createServer } from "node:http";
import { listenOnLoopback } from "../io/static-server.ts";

export interface OfflineProxy {
  /** Chromium flags that send the browser's traffic to the proxy. */
  readonly flags: string[];
  /** The same for one context of a browser that is already running. */
  readonly settings: { server: string; bypass: string };
  close(): void;
}

/**
 * Blocks all traffic except that to the page's own host, by sending it to a proxy that hangs up. Unlike
 * request interception, this also stops WebSockets and workers.
 */
export async function startOfflineProxy(pageUrl: URL): Promise<OfflineProxy> {
  const proxy = await listenOnLoopback(createServer().on("connection", (socket) => socket.destroy()));
  const defaultPort = pageUrl.protocol === "https:" ? 443 : 80;
  // Chromium exempts all of loopback from a proxy unless it is told otherwise.
  const bypass = ["<-loopback>", `${pageUrl.hostname}:${pageUrl.port || defaultPort}`];
  const flags = [
    `--proxy-server=${proxy.url.origin}`,
    `--proxy-bypass-list=${bypass.join(";")}`,
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  ];
  return { flags, settings: { server: proxy.url.origin, bypass: bypass.join() }, close: proxy.close };
}
