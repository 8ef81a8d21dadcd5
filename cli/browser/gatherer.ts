// Plays the runs that the analysis asks for, in parallel, and recovers from what goes wrong in them.
import { availableParallelism } from "node:os";
import type { Settings } from "../../web/diagnose/page/options.ts";
import type { Gatherer, Plan, Trace } from "../../web/diagnose/page/trace.ts";
import { Scripts } from "../../web/diagnose/source/scripts.ts";
import { getOrCreate } from "../../web/util/objects.ts";
import { sum } from "../../web/util/statistics.ts";
import { playPage, RunFailure, type Stage } from "./play.ts";

/** Each run needs a renderer process of its own, and more than this would only compete for memory. */
const MAX_PARALLEL_RUNS = 4;
/** The number of rounds of runs is not known in advance, so each fills this fraction of the progress that is left. */
const PROGRESS_PER_ROUND = 0.35;
/** A run that fails later than this, in seconds, is played again up to just before, so that what it showed is kept. */
const MIN_SALVAGED_SECONDS = 0.3;

/** A dev server such as Vite's prepares its dependencies on the first visit, and then reloads the page. */
const wasInterruptedByServer = ({ hasLeft, failedRequests }: Trace): boolean =>
  hasLeft || Object.values(failedRequests).includes("504");

export interface PageGatherer extends Gatherer {
  /** The page's scripts as they were served, with no patch. */
  getScripts(): Scripts;
}

/** @param hasOwnServer The page comes from a server that the audit did not start. */
export function createGatherer(
  stage: Stage,
  hasOwnServer: boolean,
  onProgress: Settings["onProgress"],
): PageGatherer {
  let scripts = new Scripts(stage.url);
  const editedScripts = new WeakMap<object, Scripts>();
  let isFirstRound = true;
  let progressLeft = 1;

  async function play(plan: Plan, onRunProgress: (fraction: number) => void): Promise<Trace> {
    const { patch } = plan;
    const served = patch ? getOrCreate(editedScripts, patch, () => scripts.withPatch(patch)) : scripts;
    try {
      const trace = await playPage(stage, served, plan, onRunProgress);
      return served.addsHooks
        ? trace
        : { ...trace, code: { ...trace.code, uninstrumented: ["the page's scripts"] } };
    } catch (error) {
      if (!(error instanceof RunFailure) || error.seconds < MIN_SALVAGED_SECONDS) throw error;
      const seconds = error.seconds - MIN_SALVAGED_SECONDS / 2;
      const trace = await playPage(stage, served, { ...plan, seconds, checksPicture: false }, onRunProgress);
      return { ...trace, usefulSeconds: seconds, failure: error.message };
    }
  }

  async function playAll(activity: string, plans: readonly Plan[]): Promise<Trace[]> {
    const traces: Trace[] = [];
    const fractions = plans.map(() => 0);
    const share = PROGRESS_PER_ROUND * progressLeft;
    // The workers share this iterator, so each plan is played once.
    const queue = plans.entries();
    async function playQueued(): Promise<void> {
      for (const [index, plan] of queue)
        traces[index] = await play(plan, (fraction) => {
          fractions[index] = fraction;
          onProgress?.(1 - progressLeft + (share * sum(fractions)) / plans.length, activity);
        });
    }
    const results = await Promise.allSettled(
      Array.from({ length: Math.min(availableParallelism(), MAX_PARALLEL_RUNS) }, playQueued),
    );
    for (const result of results) if (result.status === "rejected") throw result.reason;
    if (plans.length > 0) progressLeft -= share;
    return traces;
  }

  const gather: Gatherer = async (activity, plans) => {
    if (!isFirstRound) return playAll(activity, plans);
    isFirstRound = false;
    let addsHooks = true;
    try {
      const traces = await playAll(activity, plans);
      if (!hasOwnServer || !traces.some(wasInterruptedByServer)) return traces;
    } catch (error) {
      // Hooks slow down heavy work at start-up, so a page that seems stuck there is tried without them.
      if (!(error instanceof RunFailure) || error.seconds > 0) throw error;
      addsHooks = false;
    }
    scripts = new Scripts(stage.url, addsHooks);
    return playAll(activity, plans);
  };
  return Object.assign(gather, { getScripts: () => scripts });
}
