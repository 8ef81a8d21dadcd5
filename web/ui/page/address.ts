import {
  type Experiment,
  type LaneSpec,
  parseExperiment,
  readLink,
  writeLink,
} from "../../lab/experiment/index.ts";
import { formatList, toPrintable } from "../../util/text/index.ts";
import type { Player } from "../player/index.ts";

/** Changes closer together than this, as in a slider's drag, are one entry in the history. */
const ONE_GESTURE_MS = 700;
/** Browsers refuse to rewrite the address much more often. */
const WRITE_EVERY_MS = 350;

export const buildAddress = (fragment: string): string => `${location.href.split("#")[0]}#${fragment}`;

/** The captures that a link had no room for, by lane. The history entry keeps them, through a reload too. */
type LeftOut = Record<number, LaneSpec>;

/** A link to some settings, with steady lanes in the place of its longest captures if need be. */
function linkWithin(settings: Experiment): { link: string; leftOut: LeftOut } {
  const displays = [...settings.displays];
  const leftOut: LeftOut = {};
  const longestFirst = [...displays.entries()].sort(
    ([, a], [, b]) => (b.frameMs?.length ?? 0) - (a.frameMs?.length ?? 0),
  );
  let link = writeLink(settings);
  for (const [index, { frameMs, ...lane }] of longestFirst) {
    if (link || !frameMs) break;
    leftOut[index] = displays[index];
    displays[index] = { ...lane, display: "60" };
    link = writeLink({ ...settings, displays });
  }
  const names = new URLSearchParams(
    Object.entries(leftOut).map(([index, { display }]) => [`capture${index}`, display]),
  );
  return { link: [String(names), link].filter(Boolean).join("&"), leftOut };
}

/** The address's experiment, if it has one, and what could not be had of it. */
export async function readAddress(): Promise<{ experiment?: Experiment; problem?: string }> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const kept: LeftOut | undefined = history.state?.leftOut;
  const linked = await readLink(fragment);
  const wanted = [...(linked?.displays.keys() ?? [])].filter((index) => fragment.has(`capture${index}`));
  if (!linked || wanted.length === 0) return { experiment: linked };
  const lost = wanted
    .filter((index) => !kept?.[index])
    .map((index) => toPrintable(fragment.get(`capture${index}`) ?? "").slice(0, 60));
  const displays = linked.displays.map((lane, index) => (wanted.includes(index) && kept?.[index]) || lane);
  const problem = `This link had no room for ${formatList(lost)}, so a steady 60 fps stands in. Drop the file on the page to replay it.`;
  return {
    experiment: parseExperiment({ ...linked, displays }),
    problem: lost.length > 0 ? problem : undefined,
  };
}

/** What the address holds of an experiment, in brief: its settings, with or without the view and a source's text. */
export function summariseSettings(
  { view, source, input: _a, recording: _b, version: _c, ...settings }: Experiment,
  withView: boolean,
): string {
  const brief = (key: string, value: unknown): unknown =>
    key === "frameMs" ? (value as number[]).length : value;
  return JSON.stringify(
    [
      Object.entries(settings)
        .filter(([key, value]) => key !== "engine" || value)
        .sort(),
      withView && { ...view, at: null, source },
    ],
    brief,
  );
}

/** Keeps the settings, and the place in the page, in the address. */
export class Address {
  /** What stands before the experiment, such as `view=lessons&lesson=3`. */
  #place = "";
  #presenting = false;
  readonly #player: Player;
  #timer = 0;
  #writtenAt = -Infinity;
  #changedAt = -Infinity;
  #pushes = false;
  #warned = false;
  /** The settings and place that the address holds, and the same without the view. */
  #held = { all: "", run: "" };
  #following = false;
  /** It holds a link as it was opened, perhaps with a recording, which only a person's change replaces. */
  #untouched = true;

  constructor(player: Player) {
    this.#player = player;
    player.on("wanted", ({ asked }) => this.#changed(asked));
  }

  get route(): string {
    return this.#place;
  }

  setRoute(place: Record<string, string>): void {
    this.#place = new URLSearchParams(place).toString();
    this.#changedAt = -Infinity;
    this.#changed(true);
  }

  setPresenting(presenting: boolean): void {
    this.#presenting = presenting;
    if (this.#following) return;
    const rest = location.hash.slice(1).replace(/^present=1&?/, "");
    history.replaceState(history.state, "", `#${presenting ? "present=1&" : ""}${rest}`);
  }

  /** Lets the page catch up with an address that the browser changed, without writing it back. */
  async follow(catchUp: () => Promise<void>): Promise<void> {
    clearTimeout(this.#timer);
    this.#following = true;
    try {
      await catchUp();
    } finally {
      this.#following = this.#pushes = false;
      this.#untouched = location.hash !== "";
      this.#held = this.#signature();
      if (location.hash === "") this.#write();
    }
  }

  #signature(): { all: string; run: string } {
    const [all, run] = [true, false].map(
      (withView) => this.#place + summariseSettings(this.#player.requested, withView),
    );
    return { all, run };
  }

  /** `asked` is false for a change that a replay passed, or that undoes a failed one. */
  #changed(asked: boolean): void {
    const signature = this.#signature();
    if (this.#following || signature.all === this.#held.all) return;
    // Looking about, or typing, is not worth a step of Back.
    if (asked && signature.run !== this.#held.run) {
      this.#pushes ||= performance.now() - this.#changedAt > ONE_GESTURE_MS;
      this.#changedAt = performance.now();
    }
    this.#held = signature;
    this.#untouched &&= !asked;
    if (this.#untouched) return;
    // At once where it can be: on a slow GPU a timer may wait for seconds.
    clearTimeout(this.#timer);
    const waitMs = this.#writtenAt + WRITE_EVERY_MS - performance.now();
    if (waitMs <= 0) this.#write();
    else this.#timer = window.setTimeout(() => this.#write(), waitMs);
  }

  #write(): void {
    const { link, leftOut } = linkWithin(this.#player.requested);
    const url = `#${[this.#presenting && "present=1", this.#place, link].filter(Boolean).join("&")}`;
    const method = this.#pushes ? "pushState" : "replaceState";
    const partial = Object.keys(leftOut).length > 0;
    this.#pushes = false;
    this.#writtenAt = performance.now();
    try {
      history[method]({ leftOut }, "", url);
      if (partial && !this.#warned)
        this.#player.showMessage(
          "A capture is too long for the address. This tab keeps it; to send it, save the experiment.",
        );
      this.#warned = partial;
    } catch {
      history[method](null, "", url);
      this.#player.showMessage(
        "A capture is too long for this browser to keep through a reload. Save the experiment.",
        true,
      );
    }
  }
}
