// What the page calls each setting. Controls and error messages both take their words from here.
import { getScene } from "../../sim/index.ts";
import type { SettingPath } from "../../util/text/index.ts";
import type { Experiment, View } from "./experiment.ts";

export const SETTING_LABELS = {
  scene: "Scene",
  source: "Code",
  bodies: "Bodies",
  engine: "Engine",
  stepping: "Stepping",
  smoothing: "Smoothing",
  integrator: "Integrator",
  stepRate: "Step rate (Hz)",
  interpolate: "Interpolation",
  snap: "Snap",
  maxSteps: "Step cap",
  maxDelta: "Clamp at (s)",
  timeScale: "Time scale",
  displays: "Displays",
  backend: "Backend",
  threads: "Threads",
  view: "Appearance",
  layout: "Lane layout",
  colour: "Colour by",
  points: "As particles",
  trails: "Trails (s)",
  ghost: "Exact solution",
} as const satisfies Partial<Record<keyof Experiment | keyof View, string>>;

/** The label of the control for a setting, if the panel has one. A scene's own params need the `experiment`. */
export function findSettingLabel(path: SettingPath, experiment?: Experiment): string | undefined {
  const key = String(path.at(-1));
  if (path[0] === "params") return experiment && getScene(experiment).physics.params[key]?.label;
  return Object.hasOwn(SETTING_LABELS, key) ? SETTING_LABELS[key as keyof typeof SETTING_LABELS] : undefined;
}
