import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import sirv from "sirv";
import { getMessage, InputError, quote } from "../../web/util/text/index.ts";
import { ISOLATION_HEADERS } from "../io/isolation.ts";
import { toNumber } from "../io/terminal.ts";

const NEIGHBOURS_TRIED = 20;

/** Listens on the port, or the next free one after it, or at last any. */
async function listen(server: Server, port: number): Promise<number> {
  for (let next = port; ; next++) {
    try {
      await once(
        server.listen(next <= Math.min(port + NEIGHBOURS_TRIED, 65_535) ? next : 0, "127.0.0.1"),
        "listening",
      );
      return (server.address() as AddressInfo).port;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE")
        throw new InputError(`Cannot listen on port ${next}: ${getMessage(error)}`);
    }
  }
}

async function serve(wanted: number): Promise<void> {
  if (!Number.isInteger(wanted) || wanted < 0 || wanted > 65_535) {
    throw new InputError(`--port must be a whole number from 0 to 65535, not ${wanted}.`);
  }
  const files = sirv(fileURLToPath(new URL(/* @vite-ignore */ "../site", import.meta.url)), { etag: true });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
    response.setHeader("Cache-Control", "no-cache");
    // No file here is worth fetching in parts, and a range that runs backward would throw inside sirv.
    delete request.headers.range;
    files(request, response);
  });
  const port = await listen(server, wanted);
  if (wanted !== 0 && port !== wanted) console.error(`Port ${wanted} is taken.`);
  console.log(`Timestep Lab is at http://localhost:${port}/ (Ctrl+C stops it)`);
}

export function addServe(program: Command): void {
  program
    .option("--port <n>", "the port to serve on, or the next free one", toNumber, 4180)
    .allowExcessArguments()
    .action(({ port }: { port: number }) => {
      const [stray] = program.args;
      if (stray === undefined) return serve(port);
      throw new InputError(
        `${quote(stray)} is not a command. The commands are ${program.commands.map((command) => command.name()).join(", ")}.`,
      );
    });
}
