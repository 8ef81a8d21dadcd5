// Errors that more than one format can raise. The caller puts the file's name in front of every message.
import { LIMITS } from "../../util/limits.ts";
import { formatInteger, InputError } from "../../util/text/index.ts";

export function createNoFramesError(): InputError {
  return new InputError("The capture has no frames. Record again while the game is running.");
}

export function createTooManyFramesError(): InputError {
  return new InputError(
    `The capture has more than ${formatInteger(LIMITS.captureFrames)} frames, which is the limit. Use a shorter one.`,
  );
}
