import { type Experiment, writeLink } from "../../lab/experiment/index.ts";
import type { Player } from "../player/index.ts";

/** Changes closer together than this, as in a slider's drag, are one entry in the history. */
const ONE_GESTURE_MS = 700;
const SETTLE_MS = 120;

/** What the address holds of an experiment: not the input or the moment, which change all the time. */
export function settingsOf(experiment: Experiment): Experiment {
  return { ...experiment, input: [], view: { ...experiment.view, at: null } };
}

/** Keeps the experiment, and the place in the page, in the address. */
export class Address {
  /** What stands before the experiment, such as `view=lessons&lesson=3`. */
  #place = "";
  readonly #player: Player;
  #timer = 0;
  #writes = 0;
  #changedAt = -Infinity;
  #pushes = false;
  #warned = false;
  /** The experiment and place that the address holds, and the same without the view. */
  #held = { all: "", run: "" };
  #following = false;

  constructor(player: Player) {
    this.#player = player;
    player.on("change", () => this.#changed());
  }

  get place(): string {
    return this.#place;
  }

  setPlace(place: Record<string, string>): void {
    this.#place = new URLSearchParams(place).toString();
    this.#changedAt = -Infinity;
    this.#changed();
  }

  /** Lets the page catch up with an address that the browser changed, without writing it back. */
  async follow(catchUp: () => Promise<void>): Promise<void> {
    clearTimeout(this.#timer);
    this.#writes++;
    this.#following = true;
    try {
      await catchUp();
    } finally {
      this.#following = false;
      this.#pushes = false;
      this.#held = this.#signature();
      if (location.hash === "") void this.#write();
    }
  }

  #signature(): { all: string; run: string } {
    const { view, ...rest } = this.#player.experiment;
    const run =
      this.#place +
      JSON.stringify(rest, (key, value) => (key === "input" ? 0 : key === "frameMs" ? value.length : value));
    return { all: run + JSON.stringify(view), run };
  }

  #changed(): void {
    const signature = this.#signature();
    if (this.#following || signature.all === this.#held.all) return;
    // Looking about is not worth a step of Back.
    if (signature.run !== this.#held.run) {
      this.#pushes ||= performance.now() - this.#changedAt > ONE_GESTURE_MS;
      this.#changedAt = performance.now();
    }
    this.#held = signature;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => void this.#write(), SETTLE_MS);
  }

  async #write(): Promise<void> {
    const write = ++this.#writes;
    const settings = settingsOf(this.#player.experiment);
    let link = await writeLink(settings);
    if (!link) {
      link = await writeLink({
        ...settings,
        displays: settings.displays.map((lane) => (lane.frameMs ? { display: "60" } : lane)),
      });
      if (!this.#warned)
        this.#player.say("This capture is too long for the address. Save the experiment to keep it.");
      this.#warned = true;
    }
    if (write !== this.#writes) return;
    history[this.#pushes ? "pushState" : "replaceState"](
      null,
      "",
      `#${[this.#place, link].filter(Boolean).join("&")}`,
    );
    this.#pushes = false;
  }
}
