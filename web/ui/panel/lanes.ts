// The panel's Displays folder: each lane's frame rate, its timing faults, and any settings of its own.
import type { GUI } from "lil-gui";
import { type DisplaySpec, formatDisplay, parseDisplay, SCREEN } from "../../displays/index.ts";
import { engineLoop } from "../../engines/index.ts";
import { type LaneSpec, resolveStrategy, STEPPINGS, type Strategy } from "../../lab/experiment/index.ts";
import { LANE_COLOURS } from "../../lab/report/index.ts";
import { getScene } from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { omit } from "../../util/objects.ts";
import type { Player } from "../player/index.ts";
import { addAdvancedFolder, type Control, type Controls } from "./controls.ts";
import { SURVEY_LABEL, showSurvey } from "./engine-survey.ts";
import { addEngineMenu } from "./engines.ts";

/** The choice that makes a lane use the setting that all lanes share. */
const SHARED = "as above";
const DEFAULT_DISPLAY = "60";
/** A new lane gets the first of these that no lane has yet. */
const NEW_LANE_DISPLAYS = ["144", "30", "60", "240"];

/** Reads and edits one lane of the player's experiment. */
class LaneEditor {
  readonly player: Player;
  readonly #index: number;

  constructor(player: Player, index: number) {
    this.player = player;
    this.#index = index;
  }

  get lane(): LaneSpec {
    return this.player.requested.displays[this.#index];
  }

  /** False for the real screen and for a capture. */
  readonly isSimulated = (): boolean => !this.lane.frameMs && this.lane.display !== SCREEN;

  readonly isCapture = (): boolean => !!this.lane.frameMs;

  setDisplay(display: string): void {
    this.#replace({ ...omit(this.lane, ["frameMs"]), display });
  }

  /** `undefined` removes the lane's own value, so that it uses the shared one. */
  setOverride(key: keyof Strategy, value: Strategy[keyof Strategy]): void {
    this.#replace({ ...omit(this.lane, [key]), ...(value !== undefined && { [key]: value }) });
  }

  /** Connects a control to one of the numbers in a simulated display's text. */
  bindDisplayNumber(
    key: "rate" | "jitterMs" | "timerMs" | "costMs",
  ): Pick<Control<number>, "get" | "set" | "isVisible"> {
    const readSpec = (): DisplaySpec => parseDisplay(this.isSimulated() ? this.lane.display : SCREEN);
    return {
      isVisible: this.isSimulated,
      get: () => readSpec()[key],
      set: (value) => {
        const display = formatDisplay({ ...readSpec(), [key]: value });
        // Parsed here, so that a value out of range is reported under this control's label.
        parseDisplay(display);
        this.setDisplay(display);
      },
    };
  }

  remove(): void {
    void this.player.update({ displays: this.player.requested.displays.toSpliced(this.#index, 1) });
  }

  #replace(lane: LaneSpec): void {
    void this.player.update({ displays: this.player.requested.displays.with(this.#index, lane) });
  }
}

function addFrameRate(controls: Controls, folder: GUI, editor: LaneEditor): void {
  controls.add(folder, {
    label: "Frame rate (fps)",
    hint: "How many frames a second this lane's simulated display shows.",
    ...editor.bindDisplayNumber("rate"),
    range: [5, 1000, 1],
  });
  controls.add(folder, {
    label: "Capture",
    hint: "This lane replays the frame times in a file.",
    get: () => editor.lane.display,
    isVisible: editor.isCapture,
  });
  controls.addButton(
    folder,
    {
      label: SURVEY_LABEL,
      hint: "Compare how each game engine's loop would handle this capture's frame times.",
      isVisible: editor.isCapture,
    },
    () => void showSurvey(editor.lane.display, editor.lane.frameMs ?? []),
  );
}

function addCommonOptions(controls: Controls, folder: GUI, editor: LaneEditor): void {
  controls.add(folder, {
    label: "Jitter (± ms)",
    hint: "Each frame comes up to this much early or late, at random.",
    ...editor.bindDisplayNumber("jitterMs"),
    range: [0, 30, 0.5],
  });
  controls.add(folder, {
    label: "Simulated",
    hint: "On: a simulated display at any frame rate. Off: your real screen's frames.",
    get: editor.isSimulated,
    set: (on) => editor.setDisplay(on ? DEFAULT_DISPLAY : SCREEN),
  });
}

function addRareOptions(controls: Controls, folder: GUI, editor: LaneEditor): void {
  controls.add(folder, {
    label: "Timer (ms)",
    hint: "The resolution of the game's timer. Some browsers round it to 1 ms or more. 0 is exact.",
    ...editor.bindDisplayNumber("timerMs"),
    range: [0, 100, 0.1],
  });
  controls.add(folder, {
    label: "Step cost (ms)",
    hint: "Pretend that each step takes this long to compute, so that many steps delay the next frame.",
    ...editor.bindDisplayNumber("costMs"),
    range: [0, 50, 0.5],
  });
  controls.add(folder, {
    label: "As text",
    hint: "The whole display as text. 60,hitch=1000@2 is 60 fps with a 1000 ms hitch at 2 s.",
    get: () => editor.lane.display,
    set: (text) => editor.setDisplay(text),
    setsOnRelease: true,
    isVisible: () => !editor.isCapture(),
  });
}

function addEngineOverride(controls: Controls, folder: GUI, editor: LaneEditor, isOnlyLane: boolean): void {
  if (!isOnlyLane || editor.lane.engine !== undefined)
    addEngineMenu(controls, folder, {
      label: "Own engine",
      hint: "Run only this lane with another game engine's loop.",
      unsetLabel: SHARED,
      get: () => editor.lane.engine,
      set: (name) => editor.setOverride("engine", name),
    });
  controls.add(folder, {
    label: "Interpolate its steps",
    hint: "Draw bodies between the engine's fixed steps. No engine does that unless the game turns it on.",
    get: () => !!editor.lane.interpolate,
    set: (on) => editor.setOverride("interpolate", on || undefined),
    isVisible() {
      const { engine } = resolveStrategy(editor.player.requested, editor.lane);
      return !!engine && !!engineLoop(engine).stepRate;
    },
  });
}

function addStrategyOverrides(controls: Controls, folder: GUI, editor: LaneEditor): void {
  const { smoothings = [], integrators = [] } = getScene(editor.player.requested).physics;
  const choicesByKey = { stepping: STEPPINGS, smoothing: smoothings, integrator: integrators };
  for (const key of ["stepping", "smoothing", "integrator"] as const) {
    if (choicesByKey[key].length === 0) continue;
    controls.add<string>(folder, {
      label: `Own ${key}`,
      hint: `Give only this lane a different ${key}, to compare it with the others.`,
      choices: [SHARED, ...choicesByKey[key]],
      get: () => editor.lane[key] ?? SHARED,
      set: (value) => editor.setOverride(key, value === SHARED ? undefined : (value as Strategy[typeof key])),
      isVisible: () => key !== "stepping" || !editor.lane.engine,
    });
  }
}

function addLane(controls: Controls, parent: GUI, player: Player, index: number): void {
  const editor = new LaneEditor(player, index);
  const isOnlyLane = player.requested.displays.length === 1;
  const folder = parent.addFolder(`Lane ${index + 1}`);
  folder.domElement.classList.add("lane");
  folder.domElement.style.setProperty("--lane", LANE_COLOURS[index]);

  addFrameRate(controls, folder, editor);
  // With several lanes there is room for only one row each.
  if (isOnlyLane) addCommonOptions(controls, folder, editor);
  const advanced = addAdvancedFolder(
    folder,
    isOnlyLane ? "More display settings" : `More settings for lane ${index + 1}`,
  );
  if (!isOnlyLane) addCommonOptions(controls, advanced, editor);
  addRareOptions(controls, advanced, editor);
  addEngineOverride(controls, advanced, editor, isOnlyLane);
  if (isOnlyLane) return;
  addStrategyOverrides(controls, advanced, editor);
  controls.addButton(
    advanced,
    { label: "Remove this lane", hint: "Stop running this copy of the game." },
    () => editor.remove(),
  );
}

function appendNewLane(player: Player): void {
  const { displays } = player.requested;
  const unused = NEW_LANE_DISPLAYS.find((rate) => !displays.some(({ display }) => display === rate));
  void player.update({ displays: [...displays, { display: unused ?? DEFAULT_DISPLAY }] });
}

export function addLaneControls(controls: Controls, folder: GUI, player: Player): void {
  const { displays } = player.requested;
  for (const index of displays.keys()) addLane(controls, folder, player, index);
  const actions = folder.addFolder("Actions");
  actions.domElement.classList.add("actions");
  controls.addButton(
    actions,
    { label: "Hitch now", hint: "Freeze every display for half a second, as when a game stalls (H)." },
    () => player.addHitch(),
  );
  if (displays.length === LIMITS.lanesInPage) return;
  controls.addButton(
    actions,
    { label: "Add a lane", hint: "Run one more copy of the game, at another frame rate." },
    () => appendNewLane(player),
  );
}
