import { getScene, type WorkRunner } from "../../sim/index.ts";
import type { Experiment } from "../experiment/index.ts";
import { LaneWorlds } from "./worlds.ts";

export interface WorldPoolOptions {
  /** The run is drawn, so it also keeps what the picture needs. */
  readonly isDrawn?: boolean;
  /** How many threads to use when the experiment does not ask for several. Threads never change the result. */
  readonly countAutoThreads?: () => number;
  /** Runs the work of setting up a new world. By default that is done with no pause. */
  readonly runWork?: WorkRunner;
}

/** Allocates a run's worlds, and owns them until they are released. */
export class WorldPool {
  readonly #options: WorldPoolOptions;
  readonly #owned = new Set<LaneWorlds>();
  #latest = { worlds: [] as readonly LaneWorlds[], threads: 0, hasReference: false, backend: "" };

  constructor(options: WorldPoolOptions) {
    this.#options = options;
  }

  /** Returns worlds for at least `laneCount` lanes, by lane index. They are those of the last call, if those still fit. */
  async allocate(experiment: Experiment, laneCount: number): Promise<readonly LaneWorlds[]> {
    const { isDrawn, countAutoThreads, runWork } = this.#options;
    const { backend } = experiment;
    const latest = this.#latest;
    const threads = experiment.threads > 1 ? experiment.threads : (countAutoThreads?.() ?? 1);
    const hasReference = !!isDrawn && experiment.view.colour === "error";
    const kept = threads === latest.threads && hasReference === latest.hasReference ? latest.worlds : [];
    const created: LaneWorlds[] = [];
    try {
      while (kept.length + created.length < Math.max(laneCount, latest.worlds.length))
        created.push(
          await LaneWorlds.create(getScene(experiment), { ...experiment, threads }, hasReference, runWork),
        );
    } catch (error) {
      for (const worlds of created) worlds.dispose();
      throw error;
    }
    if (backend !== latest.backend) for (const worlds of kept) await worlds.useBackend(backend);
    for (const worlds of created) this.#owned.add(worlds);
    this.#latest = { worlds: [...kept, ...created], threads, hasReference, backend };
    return this.#latest.worlds;
  }

  /** With no list, it releases them all. */
  release(list: Iterable<LaneWorlds> = this.#owned): void {
    for (const worlds of list) {
      worlds.dispose();
      this.#owned.delete(worlds);
    }
  }
}
