import { LIMITS } from "../../../util/limits.ts";
import { InputError } from "../../../util/text/index.ts";
import type { Capture } from "../capture.ts";
import { tooManyFrames } from "../column.ts";
import { timestampsToFrameMs } from "../frames.ts";
import { chooseStream, type Stream } from "../streams.ts";

/** What marks a page's frames, best first. `BeginFrame` will not do: it comes at every refresh, hitch or no hitch. */
const MARKS = ["BeginMainThreadFrame", "FireAnimationFrame", "DrawFrame"];
/** The animation callbacks of one frame follow one another within this many microseconds. */
const SAME_FRAME = 500;

interface TraceEvent {
  name?: string;
  ph?: string;
  pid?: number;
  ts?: number;
  dur?: number;
  args?: { name?: string; layerTreeId?: number };
}

interface Marks extends Stream {
  readonly mark: string;
  readonly spans: [start: number, end: number][];
}

/** Gathers a trace from the Performance panel of Chrome or Edge. Its events come in no order, and in microseconds. */
export class ChromeTrace {
  readonly #streams = new Map<string, Marks>();
  readonly #browser = new Set<string>();
  #isTrace = false;

  add(value: unknown): void {
    const { name = "", ph, pid, ts, dur = 0, args } = Object(value) as TraceEvent;
    this.#isTrace ||= ph !== undefined;
    if (name === "thread_name" && args?.name === "CrBrowserMain") this.#browser.add(String(pid));
    if (!MARKS.includes(name) || typeof ts !== "number" || ph === "E" || ph === "e") return;
    const chain = String(args?.layerTreeId ?? "");
    const key = `${name} ${pid} ${chain}`;
    const stream = this.#streams.get(key) ?? {
      name: "page",
      pid: String(pid),
      chain,
      frames: 0,
      mark: name,
      spans: [],
    };
    this.#streams.set(key, stream);
    stream.frames = stream.spans.push([ts, ts + dur]) - 1;
    if (stream.frames > LIMITS.captureFrames || this.#streams.size > 1000) throw tooManyFrames();
  }

  capture(process: string | undefined): Capture | undefined {
    if (!this.#isTrace) return undefined;
    const all = [...this.#streams.values()].filter(
      ({ pid, frames }) => frames > 0 && !this.#browser.has(pid),
    );
    // A page that runs animation callbacks is likelier to be the game than one that only draws.
    const animated = all.filter(({ pid }) =>
      all.some((other) => other.pid === pid && other.mark === "FireAnimationFrame"),
    );
    const pages = process === undefined && animated.length > 0 ? animated : all;
    const best = pages.filter(
      ({ pid, mark }) =>
        mark === MARKS.find((name) => pages.some((other) => other.pid === pid && other.mark === name)),
    );
    if (best.length === 0)
      throw new InputError(
        "It is a Chrome trace in which no page draws two frames. Record with the Performance panel while the game runs.",
      );

    const notes: string[] = [];
    const { pid, mark, spans } = chooseStream(best, process, notes);
    spans.sort(([a], [b]) => a - b);
    const starts = spans.filter(
      ([start], i) => i === 0 || mark !== "FireAnimationFrame" || start - spans[i - 1][1] > SAME_FRAME,
    );
    notes.push(`Frames are the times between the ${mark} events of process ${pid}.`);
    const frameMs = timestampsToFrameMs(
      starts.map(([start]) => start),
      1e-3,
      (index) => `Frame ${index}`,
    );
    return { format: "chrome-trace", process: pid, frameMs, notes };
  }
}
