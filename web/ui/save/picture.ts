import { download } from "../dom/index.ts";
import type { Page } from "../page/index.ts";
import { showSaveForm } from "./form.ts";
import { FrameComposer } from "./frame.ts";

/** Most graphics cards draw nothing larger. */
const MAX_SIDE = 8192;

export function savePicture({ player, playerView: { viewport } }: Page): void {
  showSaveForm(player, {
    title: "Save picture",
    description: "Saves this moment as a PNG file, with the scene in the middle.",
    defaultSize: "1920 × 1080",
    maxSide: MAX_SIDE,
    sideStep: 1,
    async save(format, signal) {
      while (player.isMidStep) await new Promise(requestAnimationFrame);
      const canvas = viewport.borrowSurface((surface) => {
        const composer = new FrameComposer(surface, format);
        const trailRetention = player.run.experiment.view.trails > 0 ? 1 : undefined;
        composer.draw(player.run, player.nextInputTime, { trailRetention, isSnapshot: true });
        return composer.canvas;
      });
      const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
      if (!png) throw new Error("The browser could not make a picture this large. Choose a smaller size.");
      if (!signal.aborted) download(`${player.experiment.scene}.png`, png);
    },
  });
}
