import type { GUI } from "lil-gui";
import { type Experiment, resolveStrategy, STEPPINGS } from "../../lab/experiment/index.ts";
import { getScene } from "../../sim/index.ts";
import type { Player } from "../player/index.ts";
import { type Control, type Controls, moreIn } from "./controls.ts";
import { addEngineChoice } from "./engines.ts";

/** The control for one of the experiment's own keys. */
export function setting<Key extends keyof Experiment>(
  player: Player,
  key: Key,
): Pick<Control<Experiment[Key]>, "get" | "set"> {
  return { get: () => player.requested[key], set: (value) => void player.update({ [key]: value }) };
}

export function addStrategy(controls: Controls, folder: GUI, player: Player): void {
  const { smoothings, integrators } = getScene(player.requested).physics;
  const steps = (...kinds: string[]): boolean =>
    player.requested.displays
      .map((lane) => resolveStrategy(player.requested, lane))
      .some(({ engine, stepping }) => !engine && kinds.includes(stepping));
  const fixed = (): boolean => steps("fixed");

  addEngineChoice(controls, folder, {
    label: "Engine",
    overridden: () =>
      player.requested.displays.every(
        (lane) =>
          (resolveStrategy(player.requested, lane).engine ?? null) !== (player.requested.engine ?? null),
      ),
    get: () => player.requested.engine,
    set: (engine) => void player.update({ engine }),
  });
  controls.add(folder, {
    label: "Stepping",
    applies: () => steps(...STEPPINGS),
    ...setting(player, "stepping"),
    choices: STEPPINGS,
    hint: "per-frame ignores dt; variable takes one step of dt; fixed takes whole steps from an accumulator",
  });
  if (smoothings) {
    controls.add(folder, {
      label: "Smoothing",
      ...setting(player, "smoothing"),
      choices: smoothings,
      hint: "lerp closes a fraction per update; lerp-dt a fraction × dt; decay a fraction per second",
    });
  }
  if (integrators) {
    controls.add(folder, {
      label: "Integrator",
      ...setting(player, "integrator"),
      choices: integrators,
    });
  }
  controls.add(folder, {
    label: "Step rate (Hz)",
    ...setting(player, "stepRate"),
    range: [1, 1000, 1],
    applies: () => steps("fixed", "per-frame"),
  });
  controls.add(folder, { label: "Interpolation", ...setting(player, "interpolate"), applies: fixed });

  const more = moreIn(folder, "More for the loop");
  controls.add(more, {
    label: "Snap",
    ...setting(player, "snap"),
    applies: fixed,
    hint: "Keeps a steady cadence of steps through timer noise",
  });
  controls.add(more, {
    label: "Step cap",
    get: () => player.requested.maxSteps ?? 0,
    set: (steps) => void player.update({ maxSteps: steps || null }),
    range: [0, 20, 1],
    applies: fixed,
    hint: "The most steps in one frame; 0 for no cap",
  });
  controls.add(more, {
    label: "Clamp dt",
    get: () => player.requested.maxDelta !== null,
    set: (on) => void player.update({ maxDelta: on ? 0.1 : null }),
    applies: () => steps("fixed", "variable"),
  });
  controls.add(more, {
    label: "Clamp at (s)",
    get: () => player.requested.maxDelta ?? 0.1,
    set: (maxDelta) => void player.update({ maxDelta }),
    range: [0.005, 1, 0.001],
    applies: () => steps("fixed", "variable") && player.requested.maxDelta !== null,
  });
  controls.add(more, { label: "Time scale", ...setting(player, "timeScale"), range: [0, 4, 0.05] });
}
