import type { RunView } from "../../lab/run/index.ts";
import { ERROR_COLOUR_MAX } from "../../render/index.ts";
import { NO_ROOM_FOR_WALLS } from "../../sim/index.ts";
import { formatDuration, formatPercent, formatWholePercent, joinSentences } from "../../util/text/index.ts";
import type { Player, Rates } from "../player/index.ts";

/** Above this share of real time, a slowdown is hard to see and may be only noise. */
const MAX_REPORTED_SPEED_RATIO = 0.85;
/** A slower run is said to be under this, and not at 0%. */
const MIN_SHOWN_SPEED_RATIO = 0.01;
/** With longer steps than this, the picture no longer seems to move. */
const MIN_REPORTED_STEP_MS = 200;

interface PictureState extends Rates {
  /** One body in this many is drawn. */
  readonly stride: number;
  readonly wallsAreFull: boolean;
}

function describeColours({ experiment, scene, lanes }: RunView): string | undefined {
  const { colour } = experiment.view;
  if (colour === "lane") return undefined;
  if (colour === "speed") {
    const hasSpeeds = lanes.every(({ worlds }) => worlds.world.hasPrevious);
    return hasSpeeds ? "Blue is still, and yellow is fast." : "Speeds will show after the next step.";
  }
  const { referenceSince } = lanes[0].worlds;
  const reference = scene.physics.exact ? "the exact solution" : "a run in finer steps";
  const since = referenceSince > 0 ? ` from ${formatDuration(referenceSince)} on` : "";
  return `Colour is distance from ${reference}${since}: blue for none, yellow for ${formatPercent(ERROR_COLOUR_MAX)} of the scene's size.`;
}

/** The line in the corner of the picture, which explains anything unusual about it. */
export function describeStatus(
  player: Player,
  { speedRatio, stepMs, stride, wallsAreFull }: PictureState,
): string {
  const { experiment, scene, lanes } = player.run;
  const speed =
    speedRatio < MIN_SHOWN_SPEED_RATIO
      ? `under ${formatWholePercent(MIN_SHOWN_SPEED_RATIO)}`
      : formatWholePercent(speedRatio);
  return joinSentences([
    player.isSeeking ? "Simulating up to this moment…" : player.paused && "Paused.",
    player.experiment.timeScale === 0 && "The time scale is 0, so nothing moves.",
    speedRatio < MAX_REPORTED_SPEED_RATIO &&
      `Running at ${speed} of real time, since this machine cannot keep up.`,
    stepMs >= MIN_REPORTED_STEP_MS &&
      `A step takes ${(stepMs / 1000).toFixed(1)} s or more. Try fewer bodies.`,
    stride > 1 && `Drawing 1 body in ${stride}; all are simulated.`,
    wallsAreFull && NO_ROOM_FOR_WALLS,
    experiment.view.ghost && !!scene.physics.exact && "White marks the exact solution.",
    describeColours(player.run),
    ...lanes[0].worlds.world.executor.notices,
  ]);
}
