import type { Experiment } from "../../lab/experiment/index.ts";
import { omit } from "../../util/objects.ts";
import type { Player } from "../player/index.ts";
import { writeAddressLink } from "./address-link.ts";

/** Changes that are closer together than this, as when a slider is dragged, make one entry in the history. */
const SAME_GESTURE_MS = 700;
/** Browsers refuse to rewrite the address much more often than this. */
const MIN_WRITE_INTERVAL_MS = 350;

export function buildAddress(fragment: string): string {
  return `${location.href.split("#")[0]}#${fragment}`;
}

/** A string that is equal for equal settings. The view, the walls and a custom scene's code count only with `withView`. */
export function summariseSettings(experiment: Experiment, withView: boolean): string {
  const { view, source, input } = experiment;
  const settings = omit(experiment, ["view", "source", "input", "recording", "version"]);
  const entries = Object.entries(settings).filter(([key, value]) => key !== "engine" || value);
  // A capture can have millions of frames, so it is represented by their number.
  const shortenCapture = (key: string, value: unknown): unknown =>
    key === "frameMs" ? (value as number[]).length : value;
  return JSON.stringify([entries.sort(), withView && { ...view, at: null, source, input }], shortenCapture);
}

/** Keeps the address bar and the history in step with the settings and the open tab. */
export class Address {
  readonly #player: Player;
  /** The part of the fragment that names the tab, such as `view=lessons&lesson=3`. */
  #route = "";
  #isPresenting = false;
  #writeTimer = 0;
  #lastWriteMs = -Infinity;
  #lastChangeMs = -Infinity;
  #nextWriteAddsEntry = false;
  #hasWarnedOfLongCapture = false;
  /** Summaries of what the address holds. */
  #summary = { withView: "", withoutView: "" };
  #isFollowingBrowser = false;
  /** The address still has the link that was opened. That may hold a recording, so only a user's change replaces it. */
  #holdsOpenedLink = true;

  constructor(player: Player) {
    this.#player = player;
    player.on("request", ({ byUser }) => this.#scheduleWrite(byUser));
  }

  get route(): string {
    return this.#route;
  }

  setRoute(route: Record<string, string>): void {
    this.#route = new URLSearchParams(route).toString();
    this.#lastChangeMs = -Infinity;
    this.#scheduleWrite(true);
  }

  setPresenting(isPresenting: boolean): void {
    this.#isPresenting = isPresenting;
    if (this.#isFollowingBrowser) return;
    const rest = location.hash.slice(1).replace(/^present=1&?/, "");
    history.replaceState(history.state, "", `#${isPresenting ? "present=1&" : ""}${rest}`);
  }

  /** Runs `updatePage` after the browser has changed the address, and does not write the changes that it makes back. */
  async followBrowser(updatePage: () => Promise<void>): Promise<void> {
    clearTimeout(this.#writeTimer);
    this.#isFollowingBrowser = true;
    try {
      await updatePage();
    } finally {
      this.#isFollowingBrowser = false;
      this.#nextWriteAddsEntry = false;
      this.#holdsOpenedLink = location.hash !== "";
      this.#summary = this.#summarise();
      if (location.hash === "") this.#write();
    }
  }

  #summarise(): { withView: string; withoutView: string } {
    const { setup } = this.#player;
    return {
      withView: this.#route + summariseSettings(setup, true),
      withoutView: this.#route + summariseSettings(setup, false),
    };
  }

  /** `byUser` is false for a change that came from a replay, or that undoes a failed request. */
  #scheduleWrite(byUser: boolean): void {
    const summary = this.#summarise();
    if (this.#isFollowingBrowser || summary.withView === this.#summary.withView) return;
    // Panning, zooming and typing code do not get a history entry of their own.
    if (byUser && summary.withoutView !== this.#summary.withoutView) {
      this.#nextWriteAddsEntry ||= performance.now() - this.#lastChangeMs > SAME_GESTURE_MS;
      this.#lastChangeMs = performance.now();
    }
    this.#summary = summary;
    if (byUser) this.#holdsOpenedLink = false;
    if (this.#holdsOpenedLink) return;
    // It is written at once if that is allowed, since on a slow GPU a timer may be seconds late.
    clearTimeout(this.#writeTimer);
    const waitMs = this.#lastWriteMs + MIN_WRITE_INTERVAL_MS - performance.now();
    if (waitMs <= 0) this.#write();
    else this.#writeTimer = window.setTimeout(() => this.#write(), waitMs);
  }

  #write(): void {
    const { link, omitted, walls } = writeAddressLink(this.#player.setup);
    const url = `#${[this.#isPresenting && "present=1", this.#route, link].filter(Boolean).join("&")}`;
    const method = this.#nextWriteAddsEntry ? "pushState" : "replaceState";
    const omitsCapture = Object.keys(omitted).length > 0;
    this.#nextWriteAddsEntry = false;
    this.#lastWriteMs = performance.now();
    try {
      history[method]({ leftOut: omitted, walls }, "", url);
      if (omitsCapture && !this.#hasWarnedOfLongCapture)
        this.#player.showMessage(
          "A capture is too long for the address. This tab keeps it. To send it to someone, save the experiment.",
        );
      this.#hasWarnedOfLongCapture = omitsCapture;
    } catch {
      // Browsers limit the size of a history entry.
      history[method](null, "", url);
      this.#player.showMessage(
        "A capture is too long for this browser to keep through a reload. Save the experiment.",
        true,
      );
    }
  }
}
