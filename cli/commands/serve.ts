import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { formatList, InputError, quote } from "../../web/util/text/index.ts";
import { ISOLATION_HEADERS } from "../io/isolation.ts";
import { MAX_PORT, serveFolder } from "../io/static-server.ts";
import { print, printMessage, toNumber } from "../io/terminal.ts";

const DEFAULT_PORT = 4180;

async function servePlayground(requestedPort: number): Promise<void> {
  if (!Number.isInteger(requestedPort) || requestedPort < 0 || requestedPort > MAX_PORT)
    throw new InputError(`--port must be a whole number from 0 to ${MAX_PORT}, not ${requestedPort}.`);
  // The path is relative to the built command, dist/lib/cli.js.
  const folder = fileURLToPath(new URL(/* @vite-ignore */ "../site", import.meta.url));
  const { port } = await serveFolder(folder, {
    port: requestedPort,
    headers: ISOLATION_HEADERS,
    cache: true,
    anyHost: true,
  });
  if (requestedPort !== 0 && port !== requestedPort) printMessage(`Port ${requestedPort} is taken.`);
  print(`Timestep Lab is at http://localhost:${port}/ (Ctrl+C stops it)`);
}

/** Serving the playground is what the program does when it is given no command. */
export function addServe(program: Command): void {
  program
    .option(
      "--port <n>",
      `the playground's port; if it is taken, the next free one is used (default ${DEFAULT_PORT})`,
      toNumber,
    )
    .allowExcessArguments()
    .action(({ port = DEFAULT_PORT }: { port?: number }) => {
      const [unknownCommand] = program.args;
      if (unknownCommand === undefined) return servePlayground(port);
      const commands = formatList(program.commands.map((command) => command.name()));
      throw new InputError(`${quote(unknownCommand)} is not a command. The commands are ${commands}.`);
    });
}
