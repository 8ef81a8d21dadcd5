import { LIMITS } from "../limits.ts";
import { median } from "../statistics.ts";
import { InputError, quoted } from "../text/index.ts";
import type { Capture } from "./capture.ts";
import { type Cells, checkFrameTimes, differences, looksNumeric, toNumbers, unitIn } from "./numbers.ts";

const HEADING =
  /^(frame|delta|dt|time)[\s_-]?(times?|stamps?)?[\s_([-]*(in )?(ms|[uµμ]s|ns|s|secs?|\w*seconds)?[)\]]?$/i;
const CELL_GONE_WRONG =
  /^([+-]?[\d.,]+[^\s-]*( ?ms)?|[+-]?(nan|inf|infinity|∞)|null|#?n\/?a|#[A-Z/0]+[!?]|\p{Nd}[\p{Nd}.．]*)$/iu;

/** The heading decides where it can. Otherwise timestamps are what climbs, give or take a slip. */
function areTimestamps(values: readonly number[], heading: string): boolean {
  if (/stamp|elapsed/i.test(heading)) return true;
  if (/frame|delta|duration|\bdt/i.test(heading)) return false;
  const steps = differences(values);
  const [ups, downs] = [steps.filter((step) => step > 0).length, steps.filter((step) => step < 0).length];
  return ups >= (/time/i.test(heading) ? 2 : 7) && downs <= ups / 20;
}

/** Frames from bare numbers. What the heading does not say is worked out from the numbers, and noted. */
export function framesFrom(values: number[], heading: string, placeOf: Cells["placeOf"]): Capture {
  const notes: string[] = [];
  const cumulative = areTimestamps(values, heading);
  if (cumulative) notes.push("The numbers were read as timestamps, not frame times.");
  const lengths = cumulative ? differences(values) : values;

  let unit = unitIn(heading);
  if (unit === undefined) {
    const typical = median(lengths);
    const tooFast = typical > 0 && typical < 1000 / LIMITS.mostRate;
    const [guess, name] = tooFast
      ? [1000, "seconds"]
      : typical > 1e6
        ? [1e-6, "nanoseconds"]
        : typical > 2000
          ? [1e-3, "microseconds"]
          : [1, "milliseconds"];
    unit = guess;
    notes.push(`No heading names a unit, so the numbers were read as ${name}.`);
  }
  return {
    format: "list",
    frameMs: checkFrameTimes(
      lengths.map((length) => length * unit),
      (index) => placeOf(cumulative ? index + 1 : index),
    ),
    notes,
  };
}

function refuseOtherKinds(heading: string): void {
  if (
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

/** One number a line, perhaps under a title and a heading. */
export function readList(text: string): Capture {
  const rows = text
    .split("\n")
    .map((line, index) => ({ line: index + 1, text: line.replace(/^[\s;|"]+|[\s,;|"]+$/g, "") }))
    .filter((row) => row.text !== "" && !/^sep=?$/i.test(row.text));
  // Whatever follows a true heading is data, so that a bad first cell is not taken for a title.
  const firstCell = rows.findIndex((row) => looksNumeric(row.text) || CELL_GONE_WRONG.test(row.text));
  const named = rows.slice(0, Math.max(firstCell, 0)).findLastIndex((row) => HEADING.test(row.text));
  const first = named >= 0 && !/^\W*[a-zµμ]+\W*$/i.test(rows[named + 1].text) ? named + 1 : firstCell;
  const headings = rows.slice(0, first < 0 ? 20 : first).map((row) => row.text);
  const heading = headings.at(-1) ?? "";
  refuseOtherKinds(headings.join("\n"));
  const body = rows.slice(first);
  if (first < 0 || first > 20 || /[,;\t].*[,;\t]/.test(body[0].text.replace(/,\d{3}/g, ""))) {
    throw new InputError(
      `No frame times were found; it starts ${quoted(rows[0]?.text ?? "")}. A capture has a column such as MsBetweenPresents or FrameTime, or one number a line.`,
    );
  }
  const counts =
    body.length > 2 &&
    body.every(
      (row, index) =>
        row.text.includes(",") && Number.parseInt(row.text, 10) === Number.parseInt(body[0].text, 10) + index,
    );
  if (counts) {
    throw new InputError(
      `Line ${body[0].line}: ${quoted(body[0].text)} could be one number or two columns. Head the frame times "FrameTime".`,
    );
  }

  const placeOf = (index: number): string => `Line ${body[index].line}`;
  const values = toNumbers({ texts: body.map((row) => row.text), placeOf }, (unitIn(heading) ?? 1) < 1);
  const capture = framesFrom(values, heading, placeOf);
  if (heading !== "" && unitIn(heading) === undefined)
    capture.notes.unshift(`${quoted(heading)} was taken as a heading.`);
  return capture;
}
