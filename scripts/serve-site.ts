import { ISOLATION_HEADERS } from "../cli/io/isolation.ts";
import { type LocalServer, serveFolder } from "../cli/io/static-server.ts";

/** It is relative to the repository's root, which run.js makes the working directory. */
export const SITE_FOLDER = "dist/site";

/** Serves the built playground on a free port, with the headers that it needs for threads. */
export function serveSite(): Promise<LocalServer> {
  return serveFolder(SITE_FOLDER, { headers: ISOLATION_HEADERS, cache: true });
}
