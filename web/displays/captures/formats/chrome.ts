import { LIMITS } from "../../../util/limits.ts";
import { InputError } from "../../../util/text/index.ts";
import type { Capture } from "../capture.ts";
import { createTooManyFramesError } from "../errors.ts";
import { timestampsToFrameMs } from "../frame-times.ts";
import { chooseSwapChain, MAX_SWAP_CHAINS, type SwapChain } from "../swap-chains.ts";
import { MICROSECONDS } from "../units.ts";

const ANIMATION_CALLBACK = "FireAnimationFrame";
/** The events that can mark a page's frames, best first. `BeginFrame` cannot, since it fires at every refresh, even in a hitch. */
const FRAME_EVENTS = ["BeginMainThreadFrame", ANIMATION_CALLBACK, "DrawFrame"];
/** Animation callbacks that run back to back, at most this many microseconds apart, belong to the same frame. */
const MAX_CALLBACK_GAP_US = 500;

/** The Trace Event Format: `ph` is the phase, and `ts` and `dur` are the start and duration in microseconds. */
interface TraceEvent {
  name?: string;
  ph?: string;
  pid?: number;
  ts?: number;
  dur?: number;
  args?: { name?: string; layerTreeId?: number };
}

/** The events of one name from one page. */
interface EventSeries extends SwapChain {
  readonly eventName: string;
  readonly spans: [start: number, end: number][];
}

/** Keeps only the best kind of frame event that each process has. */
function keepBestEvents(series: readonly EventSeries[]): EventSeries[] {
  const findBestName = (pid: string): string | undefined =>
    FRAME_EVENTS.find((name) => series.some((other) => other.pid === pid && other.eventName === name));
  return series.filter(({ pid, eventName }) => eventName === findBestName(pid));
}

function findFrameStarts({ eventName, spans }: EventSeries): number[] {
  // A trace's events are in no particular order.
  spans.sort(([a], [b]) => a - b);
  const startsFrame = ([start]: [number, number], index: number): boolean =>
    index === 0 || eventName !== ANIMATION_CALLBACK || start - spans[index - 1][1] > MAX_CALLBACK_GAP_US;
  return spans.filter(startsFrame).map(([start]) => start);
}

/** Collects the frame events of a trace from the Performance panel of Chrome or Edge. */
export class ChromeTrace {
  readonly #series = new Map<string, EventSeries>();
  /** The browser's own process draws its tabs and toolbar, which are not the game. */
  readonly #browserPids = new Set<string>();
  #isTrace = false;

  add(event: unknown): void {
    const { name = "", ph, pid, ts, dur = 0, args } = Object(event) as TraceEvent;
    this.#isTrace ||= ph !== undefined;
    if (name === "thread_name" && args?.name === "CrBrowserMain") this.#browserPids.add(String(pid));
    const isEndEvent = ph === "E" || ph === "e";
    if (!FRAME_EVENTS.includes(name) || typeof ts !== "number" || isEndEvent) return;
    const id = String(args?.layerTreeId ?? "");
    const key = `${name} ${pid} ${id}`;
    let series = this.#series.get(key);
    if (!series) {
      series = { processName: "page", pid: String(pid), id, frames: 0, eventName: name, spans: [] };
      this.#series.set(key, series);
    }
    series.spans.push([ts, ts + dur]);
    series.frames = series.spans.length - 1;
    if (series.frames > LIMITS.captureFrames) throw createTooManyFramesError();
    if (this.#series.size > MAX_SWAP_CHAINS)
      throw new InputError(
        "The trace has frames from too many pages. Close the other tabs, and record again.",
      );
  }

  /** Returns undefined if the file was not a trace. */
  toCapture(process: string | undefined): Capture | undefined {
    if (!this.#isTrace) return undefined;
    const pages = [...this.#series.values()].filter(
      ({ pid, frames }) => frames > 0 && !this.#browserPids.has(pid),
    );
    // A page that runs animation callbacks is more likely to be the game than one that only draws.
    const animatedPages = pages.filter(({ pid }) =>
      pages.some((other) => other.pid === pid && other.eventName === ANIMATION_CALLBACK),
    );
    const candidates = keepBestEvents(
      process === undefined && animatedPages.length > 0 ? animatedPages : pages,
    );
    if (candidates.length === 0)
      throw new InputError(
        "No page in this Chrome trace draws more than one frame. Record with the Performance panel while the game is running.",
      );

    const notes: string[] = [];
    const series = chooseSwapChain(candidates, process, notes);
    notes.push(`Frame times were measured between the ${series.eventName} events of process ${series.pid}.`);
    const frameMs = timestampsToFrameMs(findFrameStarts(series), MICROSECONDS, (index) => `Frame ${index}`);
    return { format: "chrome-trace", process: series.pid, frameMs, notes };
  }
}
