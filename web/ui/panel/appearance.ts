// The panel's Appearance folder: how the lanes are drawn.
import type { GUI } from "lil-gui";
import { COLOURINGS, LAYOUTS } from "../../lab/experiment/index.ts";
import { getScene } from "../../sim/index.ts";
import type { Player } from "../player/index.ts";
import { bindViewSetting } from "./bindings.ts";
import type { Controls } from "./controls.ts";

export function addAppearanceControls(controls: Controls, folder: GUI, player: Player): void {
  controls.add(folder, {
    ...bindViewSetting(player, "layout"),
    hint: "Draw the lanes next to one another, or on top of one another.",
    choices: LAYOUTS,
    isVisible: () => player.requested.displays.length > 1,
  });
  controls.add(folder, {
    ...bindViewSetting(player, "colour"),
    hint: "Colour each body by its lane, its speed, or its distance from a more accurate run.",
    choices: COLOURINGS,
  });
  controls.add<boolean>(folder, {
    ...bindViewSetting(player, "points"),
    hint: "Draw the particles themselves, in place of a surface of water or cloth.",
    get: () => player.requested.view.points ?? false,
    isVisible: () => ["water", "fabric"].some((key) => key in getScene(player.requested).appearance),
  });
  controls.add(folder, {
    ...bindViewSetting(player, "trails"),
    hint: "How long a body's trail takes to fade by half, in game time. 0 turns trails off.",
    range: [0, 2, 0.05],
  });
  controls.add(folder, {
    ...bindViewSetting(player, "ghost"),
    hint: "Also draw, in white, where the bodies would be with no numerical error.",
    isVisible: () => !!getScene(player.requested).physics.exact,
  });
}
