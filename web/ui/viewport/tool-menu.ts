import { FORCE_TOOLS, type Physics, type Tool } from "../../sim/index.ts";
import { capitalise } from "../../util/text/index.ts";
import { h } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** The choice that moves the camera and leaves the bodies alone. */
export const PAN = "pan";

interface ToolOption {
  readonly value: Tool | typeof PAN;
  readonly label: string;
}

function listToolOptions({ pointer, tools = FORCE_TOOLS }: Physics): ToolOption[] {
  const pan: ToolOption = { value: PAN, label: "Pan" };
  if (pointer === "ignore") return [pan];
  // A scene that reads the pointer itself only needs to know that some tool is pressed.
  if (pointer) return [{ value: FORCE_TOOLS[0], label: pointer === "follow" ? "Move target" : "Press" }, pan];
  return [
    ...tools.map((value) => ({ value, label: value === "wall" ? "Draw wall" : capitalise(value) })),
    pan,
  ];
}

/** A menu of what dragging can do in the current scene. */
export function createToolMenu(player: Player): HTMLSelectElement {
  const menu = h("select", { "aria-label": "Pointer tool", title: "What the pointer does to the picture." });
  let shownKey = "";
  function update(): void {
    const options = listToolOptions(player.run.scene.physics);
    const key = JSON.stringify(options);
    if (key === shownKey) return;
    shownKey = key;
    menu.replaceChildren(...options.map(({ value, label }) => h("option", { value }, label)));
  }
  update();
  player.on("change", update);
  return menu;
}
