import type { GUI } from "lil-gui";
import { type DisplaySpec, formatDisplay, parseDisplay, SCREEN } from "../../displays/index.ts";
import { type EngineName, engineLoop } from "../../engines/index.ts";
import { type LaneSpec, resolveStrategy, STEPPINGS, type Strategy } from "../../lab/experiment/index.ts";
import { LANE_COLOURS } from "../../lab/report/index.ts";
import { getScene } from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { omit } from "../../util/objects.ts";
import type { Player } from "../player/index.ts";
import { type Controls, moreIn } from "./controls.ts";
import { addEngineChoice, SURVEY_LABEL, showSurvey } from "./engines.ts";

const SHARED = "as above";

function addLane(controls: Controls, folder: GUI, player: Player, index: number): void {
  const lane = (): LaneSpec => player.requested.displays[index];
  const simulated = (): boolean => !lane().frameMs && lane().display !== SCREEN;
  const spec = (): DisplaySpec => parseDisplay(simulated() ? lane().display : SCREEN);
  const replace = (next: LaneSpec): void =>
    void player.update({ displays: player.requested.displays.with(index, next) });
  const show = (display: string): void => {
    const { frameMs: _replaced, ...rest } = lane();
    replace({ ...rest, display });
  };
  const fault = (key: "rate" | "jitterMs" | "timerMs" | "costMs") => ({
    get: (): number => spec()[key],
    set: (value: number): void => show(formatDisplay({ ...spec(), [key]: value })),
  });
  const alone = player.requested.displays.length === 1;

  controls.add(folder, {
    label: "Frame rate (fps)",
    ...fault("rate"),
    range: [5, 1000, 1],
    applies: simulated,
  });
  controls.add(folder, { label: "Capture", get: () => lane().display, applies: () => !!lane().frameMs });
  controls.button(
    folder,
    SURVEY_LABEL,
    () => void showSurvey(lane().display, lane().frameMs ?? []),
    () => !!lane().frameMs,
  );
  const more = moreIn(folder, alone ? "More for the display" : `More for lane ${index + 1}`);
  const often = alone ? folder : more;
  controls.add(often, {
    label: "Uneven (± ms)",
    ...fault("jitterMs"),
    range: [0, 30, 0.5],
    applies: simulated,
  });
  controls.add(often, {
    label: "Simulated",
    get: simulated,
    set: (on) => show(on ? "60" : SCREEN),
    hint: "Off: the real screen's frames",
  });
  // The folder was made before the controls that should stand above it.
  folder.$children.append(more.domElement);
  controls.add(more, {
    label: "Timer (ms)",
    ...fault("timerMs"),
    range: [0, 100, 0.1],
    applies: simulated,
    hint: "The resolution of the game's timer",
  });
  controls.add(more, {
    label: "Step cost (ms)",
    ...fault("costMs"),
    range: [0, 50, 0.5],
    applies: simulated,
    hint: "What one step is modelled to take",
  });
  controls.add(more, {
    label: "As text",
    get: () => lane().display,
    set: show,
    whenFinished: true,
    applies: () => !lane().frameMs,
    hint: "Such as 60,hitch=1000@2,switch=144@5",
  });
  const replaceOwn = (key: keyof Strategy, value: Strategy[keyof Strategy]): void =>
    replace({ ...omit(lane(), [key]), ...(value !== undefined && { [key]: value }) });
  const engine = (): EngineName | null | undefined => resolveStrategy(player.requested, lane()).engine;
  if (!alone || lane().engine !== undefined)
    addEngineChoice(controls, more, {
      label: "Own engine",
      inherited: SHARED,
      get: () => lane().engine,
      set: (name) => replaceOwn("engine", name),
    });
  controls.add(more, {
    label: "Interpolate its steps",
    get: () => !!lane().interpolate,
    set: (on) => replaceOwn("interpolate", on || undefined),
    applies() {
      const name = engine();
      return !!name && !!engineLoop(name).stepRate;
    },
    hint: "No engine draws between its steps unless the game asks",
  });
  if (alone) return;

  const { smoothings = [], integrators = [] } = getScene(player.requested).physics;
  const own = [
    ["stepping", STEPPINGS],
    ["smoothing", smoothings],
    ["integrator", integrators],
  ] as const;
  for (const [key, choices] of own.filter((entry) => entry[1].length > 0)) {
    controls.add<string>(more, {
      label: `Own ${key}`,
      choices: [SHARED, ...choices],
      get: () => lane()[key] ?? SHARED,
      set: (value) => replaceOwn(key, value === SHARED ? undefined : (value as Strategy[typeof key])),
      applies: () => key !== "stepping" || !lane().engine,
    });
  }
  controls.button(
    more,
    "Remove this lane",
    () => void player.update({ displays: player.requested.displays.toSpliced(index, 1) }),
  );
}

export function addLanes(controls: Controls, folder: GUI, player: Player): void {
  const { displays } = player.requested;
  for (const index of displays.keys()) {
    const own = folder.addFolder(`Lane ${index + 1}`);
    own.domElement.classList.add("lane");
    own.domElement.style.setProperty("--lane", LANE_COLOURS[index]);
    addLane(controls, own, player, index);
  }
  const actions = folder.addFolder("Actions");
  actions.domElement.classList.add("actions");
  controls.button(actions, "Hitch now", () => player.hitch());
  if (displays.length === LIMITS.lanesInPage) return;
  controls.button(actions, "Add a lane", () => {
    const taken = player.requested.displays;
    const display =
      ["144", "30", "60", "240"].find((rate) => !taken.some((lane) => lane.display === rate)) ?? "60";
    void player.update({ displays: [...taken, { display }] });
  });
}
