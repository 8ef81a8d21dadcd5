import type { Guide } from "../sim/scene.ts";
import type { Camera, Rect } from "./camera.ts";

export interface Backdrop {
  readonly camera: Camera;
  readonly clip: Rect;
  readonly guides: readonly Guide[];
  /** Short upright ticks, as x, y pairs in the world, and how far below those points they hang. */
  readonly ticks: readonly number[];
  readonly tickDrop: number;
  readonly tickColour: string;
}

/** Draws floors, walls, labels and tick marks. Lines and text are sharper from a 2D canvas than from GL. */
export function drawScenery(
  context: CanvasRenderingContext2D,
  pixelRatio: number,
  backdrops: readonly Backdrop[],
): void {
  context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
  context.clearRect(0, 0, context.canvas.width / pixelRatio + 1, context.canvas.height / pixelRatio + 1);
  for (const { camera, clip, guides, ticks, tickDrop, tickColour } of backdrops) {
    const across = (x: number): number => camera.originX + camera.scale * x;
    const down = (y: number): number => camera.originY - camera.scale * y;
    context.save();
    context.beginPath();
    context.rect(clip.x, clip.y, clip.width, clip.height);
    context.clip();

    context.font = `${camera.scale < 30 ? 10 : 13}px Inter, system-ui, sans-serif`;
    context.strokeStyle = "#8fa0c866";
    for (const { points, label, fill } of guides) {
      context.fillStyle = fill ?? "#aab4cc";
      if (label) context.fillText(label, across(points[0]), down(points[1]));
      context.beginPath();
      for (let i = 0; i < points.length; i += 2) context.lineTo(across(points[i]), down(points[i + 1]));
      if (fill) context.fill();
      context.stroke();
    }

    context.fillStyle = tickColour;
    for (let i = 0; i < ticks.length; i += 2)
      context.fillRect(across(ticks[i]) - 0.5, down(ticks[i + 1]) + tickDrop, 1, 5);
    context.restore();
  }
}
