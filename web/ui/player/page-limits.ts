import { countMaxLanes, type Experiment, parseExperiment } from "../../lab/experiment/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { InputError } from "../../util/text/index.ts";

const PLACEHOLDER_FRAME_MS = [16];

/** Throws an `InputError` if the settings are not valid, or if they have more lanes than the page can show. */
export function assertFitsPage(experiment: Experiment): void {
  // Captures, input and recordings can be long, and were validated when they were loaded.
  const displays = experiment.displays.map((lane) =>
    lane.frameMs ? { ...lane, frameMs: PLACEHOLDER_FRAME_MS } : lane,
  );
  parseExperiment({ ...experiment, displays, input: [], recording: undefined });
  const laneCount = countMaxLanes(experiment);
  if (laneCount > LIMITS.lanesInPage) {
    throw new InputError(
      `The page shows up to ${LIMITS.lanesInPage} lanes, and this has ${laneCount}. Run it with "timestep-lab stress" instead.`,
    );
  }
}
