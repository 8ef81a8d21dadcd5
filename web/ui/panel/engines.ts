import type { GUI } from "lil-gui";
import { ENGINE_NAMES, ENGINES, type EngineName } from "../../engines/index.ts";
import { BUILT_IN_LOOP } from "../../lab/experiment/index.ts";
import { describeEngine } from "../../lab/report/index.ts";
import type { Controls } from "./controls.ts";

/** `null` is the built-in loop, and `undefined` leaves the setting unset. */
type EngineChoice = EngineName | null | undefined;

interface EngineControl {
  label: string;
  hint: string;
  /** The text of the choice that leaves the setting unset. Without it, there is no such choice. */
  unsetLabel?: string;
  /** True if every lane overrides this setting. */
  isOverridden?(): boolean;
  get(): EngineChoice;
  set(engine: EngineChoice): void;
}

/** Adds a menu of game engines, with a note under it that says what the chosen one does. */
export function addEngineMenu(controls: Controls, folder: GUI, control: EngineControl): void {
  const { label, hint, unsetLabel, isOverridden, get, set } = control;
  const choices = new Map<string, EngineChoice>();
  if (unsetLabel) choices.set(unsetLabel, undefined);
  choices.set(BUILT_IN_LOOP, null);
  for (const name of ENGINE_NAMES.toSorted((a, b) => ENGINES[a].title.localeCompare(ENGINES[b].title)))
    choices.set(ENGINES[name].title, name);
  const titles = [...choices.keys()];
  controls.add(folder, {
    label,
    hint,
    choices: titles,
    get: () => titles.find((title) => choices.get(title) === get()) ?? titles[0],
    set: (title) => set(choices.get(title)),
  });
  controls.addNote(folder, () => {
    if (isOverridden?.()) return "No lane uses this, since each has its own loop under Displays.";
    const engine = get();
    return engine ? describeEngine(engine) : "";
  });
}
