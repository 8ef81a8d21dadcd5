// Where the page is: at a URL, or in a folder that is served for the length of the audit.
import { once } from "node:events";
import { existsSync, realpathSync, statSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { InputError, quote } from "../../web/util/text/index.ts";
import { withFileErrors } from "../io/files.ts";

export interface Site {
  readonly url: URL;
  /** The folder that is served, if one is. */
  readonly root?: string;
  close(): void;
}

async function listening(server: Server): Promise<{ host: string; close(): void }> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, close: () => server.close().closeAllConnections() };
}

function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The path that is asked for, unless it is a hidden file such as .env, or a link that leads out. */
function servable(root: string, url: string): string | undefined {
  try {
    const path = decodeURIComponent(new URL(url, "http://host").pathname);
    const asked = join(root, path);
    const file = statSync(asked).isDirectory() ? join(asked, "index.html") : asked;
    return !/[/\\]\.|[?#]/.test(path) && isInside(root, realpathSync(file)) ? path : undefined;
  } catch {
    return undefined;
  }
}

async function serve(path: string, from: string | undefined): Promise<Site> {
  const isFolder = withFileErrors(path, () => statSync(path)).isDirectory();
  const file = isFolder ? join(path, "index.html") : path;
  if (!existsSync(file)) throw new InputError(`${path} has no index.html. Name the page itself.`);
  if (!/\.(x?html?|svg)$/i.test(file))
    throw new InputError(`${path} is no page. Give the HTML file that loads it, or its URL.`);
  const page = realpathSync(file);
  const root = from === undefined ? dirname(page) : withFileErrors(from, () => realpathSync(from));
  if (!isInside(root, page)) throw new InputError(`${file} is not inside the root, ${from}.`);

  const files = sirv(root, { dev: true });
  const server = createServer((request, response) => {
    // A range that runs backward would throw inside sirv.
    delete request.headers.range;
    // Another site can give loopback a name of its own, but not this one.
    const path = request.headers.host === host && servable(root, request.url ?? "");
    if (path) files(Object.assign(request, { url: encodeURI(path) }), response);
    else response.writeHead(404).end();
  });
  const { host, close } = await listening(server);
  const way = relative(root, page).split(sep).map(encodeURIComponent).join("/");
  return { url: new URL(`http://${host}/${way}`), root, close };
}

export async function openSite(target: string, root: string | undefined): Promise<Site> {
  if (typeof target !== "string" || !target) throw new InputError("Give the page's URL or path.");
  if (target.startsWith("file:")) return serve(fileURLToPath(target), root);
  const address = /^(localhost|127\.0\.0\.1):\d/.test(target) ? `http://${target}` : target;
  if (!/^\w+:\/\//.test(address)) return serve(target, root);
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new InputError(`${quote(target)} is not an http or https URL.`);
  if (root !== undefined) throw new InputError("A root is for a path. A URL has its own server.");
  return { url: new URL(address), close() {} };
}

/** Flags that send all else to a proxy which hangs up. Unlike a filter on requests, that stops sockets and workers too. */
export async function cutOffFrom({
  hostname,
  port,
  protocol,
}: URL): Promise<{ flags: string[]; close(): void }> {
  const { host, close } = await listening(createServer().on("connection", (socket) => socket.destroy()));
  const own = `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
  const flags = [
    `--proxy-server=http://${host}`,
    `--proxy-bypass-list=<-loopback>;${own}`,
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  ];
  return { flags, close };
}
