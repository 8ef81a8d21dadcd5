// Connects a control to one setting of the player's experiment, under that setting's standard label.
import { type Experiment, SETTING_LABELS, type View } from "../../lab/experiment/index.ts";
import type { Player } from "../player/index.ts";

type LabelledKey = keyof typeof SETTING_LABELS;

interface Binding<Value> {
  label: string;
  get(): Value;
  set(value: Value): void;
}

export function bindSetting<Key extends keyof Experiment & LabelledKey>(
  player: Player,
  key: Key,
): Binding<Experiment[Key]> {
  return {
    label: SETTING_LABELS[key],
    get: () => player.requested[key],
    set: (value) => void player.update({ [key]: value }),
  };
}

export function bindViewSetting<Key extends keyof View & LabelledKey>(
  player: Player,
  key: Key,
): Binding<View[Key]> {
  return {
    label: SETTING_LABELS[key],
    get: () => player.requested.view[key],
    set: (value) => void player.update({ view: { ...player.requested.view, [key]: value } }),
  };
}
