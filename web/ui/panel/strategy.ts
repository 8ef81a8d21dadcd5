// The panel's Update folder: how the game loop turns frames into steps.
import type { GUI } from "lil-gui";
import { resolveStrategy, SETTING_LABELS, STEPPINGS } from "../../lab/experiment/index.ts";
import { getScene } from "../../sim/index.ts";
import type { Stepping } from "../../time/index.ts";
import type { Player } from "../player/index.ts";
import { bindSetting } from "./bindings.ts";
import { addAdvancedFolder, type Controls } from "./controls.ts";
import { addEngineMenu } from "./engines.ts";

/** What the clamp is set to when it is switched on: the same as an experiment's default. */
const DEFAULT_CLAMP_SECONDS = 0.1;

/** True if some lane uses the built-in loop with one of these steppings. */
function usesStepping({ requested }: Player, ...steppings: Stepping[]): boolean {
  return requested.displays
    .map((lane) => resolveStrategy(requested, lane))
    .some(({ engine, stepping }) => !engine && steppings.includes(stepping));
}

function isEngineOverridden({ requested }: Player): boolean {
  return requested.displays.every(
    (lane) => (resolveStrategy(requested, lane).engine ?? null) !== (requested.engine ?? null),
  );
}

function addAdvancedLoopControls(controls: Controls, folder: GUI, player: Player): void {
  const usesFixedStep = (): boolean => usesStepping(player, "fixed");
  const usesDt = (): boolean => usesStepping(player, "fixed", "variable");
  controls.add(folder, {
    ...bindSetting(player, "snap"),
    hint: "Ignore tiny timer noise, so that a steady display takes the same number of steps in every frame.",
    isVisible: usesFixedStep,
  });
  controls.add(folder, {
    label: SETTING_LABELS.maxSteps,
    hint: "The most steps to take in one frame. Time beyond that is dropped. 0 means no cap.",
    get: () => player.requested.maxSteps ?? 0,
    set: (steps) => void player.update({ maxSteps: steps || null }),
    range: [0, 20, 1],
    isVisible: usesFixedStep,
  });
  controls.add(folder, {
    label: "Clamp dt",
    hint: "Limit how much time one frame can count for, so that a hitch cannot make one huge jump.",
    get: () => player.requested.maxDelta !== null,
    set: (on) => void player.update({ maxDelta: on ? DEFAULT_CLAMP_SECONDS : null }),
    isVisible: usesDt,
  });
  controls.add<number>(folder, {
    ...bindSetting(player, "maxDelta"),
    hint: "A longer frame counts as only this long. The rest of its time is lost.",
    get: () => player.requested.maxDelta ?? DEFAULT_CLAMP_SECONDS,
    range: [0.005, 1, 0.001],
    isVisible: () => usesDt() && player.requested.maxDelta !== null,
  });
  controls.add(folder, {
    ...bindSetting(player, "timeScale"),
    hint: "Seconds of game time for each real second. Below 1 is slow motion.",
    range: [0, 4, 0.05],
  });
}

export function addStrategyControls(controls: Controls, folder: GUI, player: Player): void {
  const { smoothings, integrators } = getScene(player.requested).physics;
  addEngineMenu(controls, folder, {
    label: SETTING_LABELS.engine,
    hint: "Use this project's own game loop, or a model of a game engine's loop.",
    isOverridden: () => isEngineOverridden(player),
    get: () => player.requested.engine,
    set: (engine) => void player.update({ engine }),
  });
  controls.add(folder, {
    ...bindSetting(player, "stepping"),
    hint: "per-frame: one step a frame, ignoring its length. variable: one step as long as the frame. fixed: as many equal steps as fit.",
    choices: STEPPINGS,
    isVisible: () => usesStepping(player, ...STEPPINGS),
  });
  if (smoothings) {
    controls.add(folder, {
      ...bindSetting(player, "smoothing"),
      hint: "How a body eases to its target. lerp: a share of the gap each step. lerp-dt: that share × dt. decay: a share each second.",
      choices: smoothings,
    });
  }
  if (integrators) {
    controls.add(folder, {
      ...bindSetting(player, "integrator"),
      hint: "The formula that turns forces into motion over one step. They differ in accuracy and stability.",
      choices: integrators,
    });
  }
  controls.add(folder, {
    ...bindSetting(player, "stepRate"),
    hint: "Each step simulates 1 ÷ this many seconds.",
    range: [1, 1000, 1],
    isVisible: () => usesStepping(player, "fixed", "per-frame"),
  });
  controls.add(folder, {
    ...bindSetting(player, "interpolate"),
    hint: "Draw bodies between their last two steps, so that fixed steps look smooth at any frame rate.",
    isVisible: () => usesStepping(player, "fixed"),
  });
  addAdvancedLoopControls(controls, addAdvancedFolder(folder, "More loop settings"), player);
}
