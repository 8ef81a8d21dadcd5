import { zipSync } from "fflate";
import { exportScene } from "../../export/index.ts";
import { pick } from "../../util/objects.ts";
import { download } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** The current settings become the module's defaults, so it starts as the picture did. */
export async function saveExport(player: Player): Promise<void> {
  const { experiment } = player;
  const { source } = experiment;
  if (source === undefined) {
    player.showMessage(
      "Only a scene that has code can be exported. Choose Flock, Particle life, Freezing gas or Write your own.",
      true,
    );
    return;
  }
  const { files } = await exportScene("scene", {
    ...pick(experiment, ["bodies", "seed", "params", "integrator"]),
    source,
  });
  download("scene.zip", new Blob([zipSync(Object.fromEntries(files)) as Uint8Array<ArrayBuffer>]));
  player.showMessage('Saved scene.zip. Unpack it, and use: import { createScene } from "./scene.js"');
}
