// Files that look like captures and are not, each refused by its true cause.
import { InputError } from "../../util/text/index.ts";

export function refuseOtherTools(head: string): void {
  const start = head.slice(0, 20_000);
  if (/Hardware monitoring log|^\W*(0?2|80)\W+\d+[-./]\d+[-./]\d+ \d+:\d+.*frame(rate|time)/im.test(start)) {
    throw new InputError(
      "It is an MSI Afterburner monitoring log, which is sampled: a row a second, not a row a frame. Capture with CapFrameX or PresentMon instead.",
    );
  }
  if (
    /^\s*\{\s*"(meta|libs|threads)"\s*:/.test(start) &&
    /"(preprocessedProfileVersion|product|interval|stackwalk|geckoProfileVersion)"/.test(head)
  ) {
    throw new InputError(
      "It is a Firefox profile, which is not read. Record with the Performance panel of Chrome or Edge, or save your page's frame times as a list.",
    );
  }
}

/** `heading` is all that stands above the numbers. */
export function refuseSummaries(heading: string): void {
  if (
    /^\W*percentile\b/im.test(heading) ||
    /\b(avg|average|min|max|percentile)\b.*\bfps\b|\bfps\b.*\b(avg|average|min|max)\b|\bmin\b.*\bmax\b.*\bavg\b/i.test(
      heading.replaceAll("_", " "),
    )
  ) {
    throw new InputError(
      "It is a summary of a capture and holds no frames. Use the per-frame log saved beside it.",
    );
  }
  if (/^\W*(frame|index|frame ?(number|no|id))\W*$/i.test(heading.split("\n").at(-1) ?? "")) {
    throw new InputError("Its only column numbers the frames, and does not time them.");
  }
  if (/^\W*(fps|frame ?rate|frames per second)\W*$/im.test(heading)) {
    throw new InputError(
      "It is a sampled log of frames per second, not of frames. Use a log of frame times.",
    );
  }
}
