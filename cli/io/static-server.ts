// The project's one static file server. It listens on loopback only, and serves nothing outside its folder.
import { once } from "node:events";
import { createReadStream, realpathSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join, relative } from "node:path";
import { pipeline } from "node:stream";
import { lookup } from "mrmime";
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
  /** A file that is served even if its name starts with a dot, because the user asked for it. */
  unhiddenFile?: string;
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

/** The file that a request means, unless it is missing, hidden (such as .env) or behind a link that leads out of `root`. */
function findServableFile(
  root: string,
  requestUrl: string,
  unhiddenFile: string | undefined,
): string | undefined {
  try {
    const path = decodeURIComponent(new URL(requestUrl, "http://host").pathname);
    const target = join(root, path);
    const file = statSync(target).isDirectory() ? join(target, "index.html") : target;
    const realFile = realpathSync(file);
    const isHidden = /[/\\]\./.test(`${path}/${relative(root, realFile)}`) && realFile !== unhiddenFile;
    return !isHidden && isInside(root, realFile) && statSync(realFile).isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}

/** It names no charset, so that a page's own is used. */
function sendFile(file: string, request: IncomingMessage, response: ServerResponse, cache: boolean): void {
  const { size, mtimeMs } = statSync(file);
  const etag = `W/"${size}-${mtimeMs}"`;
  // Unity expects the server to declare that its builds are compressed. Any other page unzips a file itself.
  const [, original = file, suffix] = /^(.*[/\\]Build[/\\].*)\.(gz|br)$/.exec(file) ?? [];
  if (suffix) response.setHeader("Content-Encoding", suffix === "gz" ? "gzip" : suffix);
  response.setHeader("Content-Type", lookup(original) ?? "application/octet-stream");
  response.setHeader("Cache-Control", cache ? "no-cache" : "no-store");
  if (cache) response.setHeader("ETag", etag);
  if (cache && request.headers["if-none-match"] === etag) response.writeHead(304).end();
  else pipeline(createReadStream(file), response.setHeader("Content-Length", size), () => {});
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
  { port = 0, headers = {}, cache = false, anyHost = false, unhiddenFile }: ServeOptions = {},
): Promise<LocalServer> {
  const root = realpathSync(folder);
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    const isAllowedHost = anyHost || request.headers.host === local.url.host;
    const file = isAllowedHost && findServableFile(root, request.url ?? "", unhiddenFile);
    if (file) sendFile(file, request, response, cache);
    else response.writeHead(404).end();
  });
  const local = await listenOnLoopback(server, port);
  return local;
}
