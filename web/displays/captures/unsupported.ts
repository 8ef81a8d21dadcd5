// Recognises files that look like captures but have no per-frame times, so that the error can say what they are.
import { formatNumber, InputError } from "../../util/text/index.ts";

/** Both tools identify themselves within this many characters of the start. */
const SIGNATURE_LENGTH = 20_000;

/** Afterburner's title, or one of its rows: a record type of 02 or 80, a date and a time. */
const AFTERBURNER_LOG =
  /Hardware monitoring log|^\W*(0?2|80)\W+\d+[-./]\d+[-./]\d+ \d+:\d+.*frame(rate|time)/im;
const FIREFOX_FIRST_KEY = /^\s*\{\s*"(meta|libs|threads)"\s*:/;
const FIREFOX_META_KEY = /"(preprocessedProfileVersion|product|interval|stackwalk|geckoProfileVersion)"/;

const PERCENTILE_HEADER = /^\W*percentile\b/im;
const FPS_STATISTICS_HEADER =
  /\b(avg|average|min|max|percentile)\b.*\bfps\b|\bfps\b.*\b(avg|average|min|max)\b|\bmin\b.*\bmax\b.*\bavg\b/i;
const FRAME_NUMBER_HEADER = /^\W*(frame|index|frame ?(number|no|id))\W*$/i;
const FRAME_RATE_HEADER = /^\W*(fps|frame ?rate|frames per second)\W*$/im;

export function assertSupportedTool(head: string): void {
  const start = head.slice(0, SIGNATURE_LENGTH);
  if (AFTERBURNER_LOG.test(start))
    throw new InputError(
      "This is an MSI Afterburner monitoring log, which has one row per second, not one per frame. Capture with CapFrameX or PresentMon instead.",
    );
  if (FIREFOX_FIRST_KEY.test(start) && FIREFOX_META_KEY.test(head))
    throw new InputError(
      "This is a Firefox profile, which is not supported. Record with the Performance panel of Chrome or Edge, or save your page's frame times as a list.",
    );
}

/** `headerLines` are all the lines above the first number. */
export function assertPerFrameHeader(headerLines: readonly string[]): void {
  const text = headerLines.join("\n");
  if (PERCENTILE_HEADER.test(text) || FPS_STATISTICS_HEADER.test(text.replaceAll("_", " ")))
    throw new InputError(
      "This is a summary of a capture, and has no frame times. Use the per-frame log that was saved beside it.",
    );
  if (FRAME_NUMBER_HEADER.test(headerLines.at(-1) ?? ""))
    throw new InputError("The only column holds frame numbers, not frame times. Use a log of frame times.");
  if (FRAME_RATE_HEADER.test(text))
    throw new InputError("This log holds frame rates, not frame times. Use a log of each frame's duration.");
}

/** With a row for every frame, the frame times add up to the elapsed time. Below this fraction of it, frames are missing. */
export const MIN_COVERAGE = 0.8;

/** For a log whose rows were written on a timer, not once per frame. */
export function createSampledLogError(totalFrameMs: number, elapsedMs: number, advice: string): InputError {
  return new InputError(
    `This log was sampled on a timer, not once per frame: its frame times add up to ${formatNumber(totalFrameMs / 1000)} s, but it spans ${formatNumber(elapsedMs / 1000)} s. ${advice}`,
  );
}
