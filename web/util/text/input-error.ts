/** Bad input from a user. The message is written for them, so it is shown without a stack trace. */
export class InputError extends RangeError {
  override name = "InputError";
}

/** Where a value is in some data, such as `["displays", 0, "stepRate"]`. */
export type SettingPath = readonly (string | number)[];

/**
 * A bad value for one setting. A setting has a different name in the panel, on the command line and in
 * JSON, so the error keeps the name apart from the problem, and `labelError` puts in the one that the user saw.
 */
export class SettingError extends InputError {
  readonly path: SettingPath;
  /** The rest of the sentence, such as "must be a number from 0 to 10, not 20." */
  readonly problem: string;

  constructor(path: SettingPath, label: string, problem: string) {
    super(`${label} ${problem}`);
    this.path = path;
    this.problem = problem;
  }
}

/** Renames the setting in a `SettingError`, if `findLabel` has a name for it. Any other error is returned as it is. */
export function labelError(error: unknown, findLabel: (path: SettingPath) => string | undefined): unknown {
  if (!(error instanceof SettingError)) return error;
  const label = findLabel(error.path);
  return label ? new SettingError(error.path, label, error.problem) : error;
}

export function getMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Long enough to recognise a value, and short enough to keep a message to a line or two. */
const MAX_QUOTED_LENGTH = 60;

/** Puts a user's text in quotes, shortened and safe to print inside one of our sentences. */
export function quote(text: string): string {
  const shortened = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH - 3)}…` : text;
  return `"${toPrintable(shortened)}"`;
}

/** Describes a value that was not acceptable, for the end of "must be a number, not …". */
export function describeValue(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** Replaces control characters, which a file could otherwise use to send commands to the terminal. */
export function toPrintable(text: string): string {
  return text.replace(/\p{Cc}/gu, "�");
}
