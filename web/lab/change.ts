import { SCENES } from "../sim/scenes/index.ts";
import { type Experiment, STRATEGY_KEYS, strategyOf } from "./experiment.ts";

/** What it takes to go from one experiment to another on the fly. */
export interface Change {
  /** The bodies are no longer the same ones. */
  restarts: boolean;
  otherLaneCount: boolean;
  /** The same bodies need other memory or threads. */
  needsNewWorlds: boolean;
  /** The shadows hold other bodies, so earlier keyframes no longer fit. */
  otherShadows: boolean;
  /** The run goes on differently, as opposed to only looking different or computing elsewhere. */
  altersRun: boolean;
  /** A replay from the start would no longer end in the same state. Under fixed steps, displays and clamps do not matter. */
  altersResult: boolean;
  altersDisplays: boolean;
}

export function weighChange(before: Experiment, after: Experiment): Change {
  const differs = (key: keyof Experiment): boolean => before[key] !== after[key];
  const params = Object.entries(SCENES[after.scene].params).filter(
    ([name]) => before.params[name] !== after.params[name],
  );
  const otherLaneCount = before.displays.length !== after.displays.length;
  const lanes = otherLaneCount ? [] : after.displays.map((lane, index) => [lane, before.displays[index]]);
  const altersDisplays =
    otherLaneCount || lanes.some(([a, b]) => a.display !== b.display || a.frameMs !== b.frameMs);
  const ownStrategy = lanes.some(([a, b]) => STRATEGY_KEYS.some((key) => a[key] !== b[key]));
  const otherShadows = (before.view.colour === "error") !== (after.view.colour === "error");
  const altersRun =
    altersDisplays || ownStrategy || params.length > 0 || differs("timeScale") || STRATEGY_KEYS.some(differs);
  const [was, is] = [before, after].map((experiment) => strategyOf(experiment, experiment.displays[0]));
  const sameSteps = (["stepping", "stepRate", "smoothing", "integrator"] as const).every(
    (key) => was[key] === is[key],
  );
  // The lanes rejoin, which gives any that steps by the frame a past that a replay would not.
  const allFixed = after.displays.every((lane) => strategyOf(after, lane).stepping === "fixed");
  return {
    restarts:
      differs("scene") || differs("bodies") || differs("seed") || params.some(([, param]) => param.restarts),
    otherLaneCount,
    needsNewWorlds: differs("threads") || otherShadows,
    otherShadows,
    altersRun,
    altersResult: altersRun && !(allFixed && sameSteps && params.length === 0),
    altersDisplays,
  };
}
