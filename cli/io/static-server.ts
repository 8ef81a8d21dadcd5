// The project's one static file server. It listens on loopback only, and serves nothing outside its folder.
import { once } from "node:events";
import { realpathSync, statSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { getMessage, InputError } from "../../web/util/text/index.ts";
import { isInside } from "./paths.ts";

const LOOPBACK = "127.0.0.1";
export const MAX_PORT = 65_535;
/** If a port is taken, this many after it are tried, so that the address stays easy to guess. */
const PORTS_TO_TRY = 20;

export interface LocalServer {
  /** Such as `http://127.0.0.1:4180/`. */
  readonly url: URL;
  readonly port: number;
  /** Stops listening, and drops any open connections. */
  close(): void;
}

export interface ServeOptions {
  /** If this port is taken, the next free one is used. The default, 0, is any free port. */
  port?: number;
  /** Added to every response. */
  headers?: Readonly<Record<string, string>>;
  /** Lets a browser keep files and revalidate them by ETag. By default it is told to store nothing. */
  cache?: boolean;
  /**
   * Answers under any host name, such as `localhost` or that of a forwarded port. By default only `url`
   * works, which stops a website from reading private files by DNS rebinding.
   */
  anyHost?: boolean;
}

/** Listens on `port`, or else on the next free port after it, or else on any free port. */
export async function listenOnLoopback(server: Server, port = 0): Promise<LocalServer> {
  const lastPort = Math.min(port + PORTS_TO_TRY, MAX_PORT);
  for (let next = port; !server.listening; next++) {
    try {
      await once(server.listen(next <= lastPort ? next : 0, LOOPBACK), "listening");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE")
        throw new InputError(`Cannot listen on port ${next}: ${getMessage(error)}`);
    }
  }
  const address = server.address() as AddressInfo;
  return {
    url: new URL(`http://${LOOPBACK}:${address.port}/`),
    port: address.port,
    close: () => server.close().closeAllConnections(),
  };
}

/** A request's decoded path, unless it is missing, hidden (such as .env) or a link that leads out of `root`. */
function findServablePath(root: string, requestUrl: string): string | undefined {
  try {
    const path = decodeURIComponent(new URL(requestUrl, "http://host").pathname);
    const isHidden = /[/\\]\./.test(path);
    // sirv parses the path again, and would cut it short at a ? or a #.
    if (isHidden || /[?#]/.test(path)) return undefined;
    const target = join(root, path);
    const file = statSync(target).isDirectory() ? join(target, "index.html") : target;
    return isInside(root, realpathSync(file)) ? path : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Serves a folder's files as they are on disk at each request.
 *
 * @example
 * const server = await serveFolder("dist/site", { headers: ISOLATION_HEADERS });
 * await page.goto(server.url.href);
 * server.close();
 */
export async function serveFolder(
  folder: string,
  { port = 0, headers = {}, cache = false, anyHost = false }: ServeOptions = {},
): Promise<LocalServer> {
  const root = realpathSync(folder);
  const sendFile = sirv(root, { dev: true, etag: cache });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    // Files are always sent whole, because a range that runs backward would throw inside sirv.
    delete request.headers.range;
    const isAllowedHost = anyHost || request.headers.host === local.url.host;
    const path = isAllowedHost && findServablePath(root, request.url ?? "");
    if (path) sendFile(Object.assign(request, { url: encodeURI(path) }), response);
    else response.writeHead(404).end();
  });
  const local = await listenOnLoopback(server, port);
  return local;
}
