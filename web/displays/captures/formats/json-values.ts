import { JSONParser } from "@streamparser/json";
import { getMessage, InputError, toPrintable } from "../../../util/text/index.ts";
import type { TextStream } from "../text-stream.ts";

/** The parser's message quotes the file, which can make it long. */
const MAX_CAUSE_LENGTH = 160;

/** The keys and indices that lead from the root to a value. */
export type JsonPath = readonly (string | number | undefined)[];

/** Visits the values that match some JSONPath patterns. It keeps none of them, since a trace can be hundreds of megabytes. */
export async function forEachJsonValue(
  file: TextStream,
  patterns: string[],
  visit: (value: unknown, path: JsonPath) => void,
): Promise<void> {
  const parser = new JSONParser({ paths: patterns, keepStack: false });
  parser.onValue = ({ value, key, stack }) =>
    visit(value, [...stack.slice(1).map((parent) => parent.key), key]);
  try {
    for await (const piece of file.readPieces()) parser.write(piece);
    if (!parser.isEnded) parser.end();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = toPrintable(getMessage(error)).slice(0, MAX_CAUSE_LENGTH);
    throw new InputError(`This is not valid JSON, and may have been cut short: ${cause}`);
  }
}
