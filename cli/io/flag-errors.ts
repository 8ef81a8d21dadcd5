// The library validates settings by their JSON keys. On the command line, an error must name the flag instead.
import type { Command } from "commander";
import { labelError, type SettingPath } from "../../web/util/text/index.ts";

/** The flag that set a value, if the user typed one. Otherwise the value came from a file, and its key is right. */
function findTypedFlag(command: Command, [key, item]: SettingPath): string | undefined {
  // This error already quotes the display's text, and names the piece of it that is wrong.
  if (key === "display") return undefined;
  // A repeatable flag is the singular of its key, as --click is of `clicks`.
  const option = command.options.find((each) =>
    [each.attributeName(), `${each.attributeName()}s`].includes(String(key)),
  );
  if (!option || command.getOptionValueSource(option.attributeName()) !== "cli") return undefined;
  if (key !== "params") return option.long;
  const typedParams: [name: string, value: unknown][] = command.getOptionValue("param");
  return typedParams.some(([name]) => name === item) ? `--param ${item}` : undefined;
}

/** Turns `"stepRate" must be…` into `--step-rate must be…`. Any other error is returned as it is. */
export function labelFlagError(error: unknown, command: Command): unknown {
  return labelError(error, (path) => findTypedFlag(command, path));
}
