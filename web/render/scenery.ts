import type { Guide, WallLines } from "../sim/index.ts";
import type { Camera, Rect } from "./camera.ts";

export interface Backdrop {
  readonly camera: Camera;
  readonly clip: Rect;
  readonly guides: readonly Guide[];
  readonly walls: WallLines | undefined;
  /** x, y pairs in the world: upright ticks hang under the running ones, and dots mark the flying ones. */
  readonly marks: { readonly running: readonly number[]; readonly flying: readonly number[] };
  /** Overlaid lanes hang their ticks in rows, one under another. */
  readonly markRow: number;
  readonly markColour: string;
}

/** Draws floors, walls, labels and tick marks. Lines and text are sharper from a 2D canvas than from GL. */
export function drawScenery(
  context: CanvasRenderingContext2D,
  pixelRatio: number,
  fontSize: number,
  backdrops: readonly Backdrop[],
): void {
  context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
  context.clearRect(0, 0, context.canvas.width / pixelRatio + 1, context.canvas.height / pixelRatio + 1);
  for (const { camera, clip, guides, walls, marks, markRow, markColour } of backdrops) {
    const across = (x: number): number => camera.originX + camera.scale * x;
    const down = (y: number): number => camera.originY - camera.scale * y;
    context.save();
    context.beginPath();
    context.rect(clip.x, clip.y, clip.width, clip.height);
    context.clip();

    // Marks shrink with a small picture, or they would run into the next track.
    const cramped = camera.scale < 30;
    context.font = `${(cramped ? 0.75 : 0.93) * fontSize}px Inter, system-ui, sans-serif`;
    context.strokeStyle = "#8fa0c866";
    for (const { points, label, alignRight: endsThere, fill } of guides) {
      context.fillStyle = fill ?? "#aab4cc";
      context.textAlign = endsThere ? "right" : "left";
      if (label) context.fillText(label, across(points[0]), down(points[1]));
      context.beginPath();
      for (let i = 0; i < points.length; i += 2) context.lineTo(across(points[i]), down(points[i + 1]));
      if (fill) context.fill();
      context.stroke();
    }

    if (walls) {
      const { lines, radius } = walls;
      context.beginPath();
      for (let i = 0; i < lines.length; i += 4) {
        context.moveTo(across(lines[i]), down(lines[i + 1]));
        // A line of no length is not drawn, though it has round ends.
        context.lineTo(across(lines[i + 2]) + 0.01, down(lines[i + 3]));
      }
      Object.assign(context, {
        lineCap: "round",
        lineWidth: 2 * radius * camera.scale,
        strokeStyle: "#66739a",
      });
      context.stroke();
    }

    context.fillStyle = markColour;
    const { running, flying } = marks;
    const length = cramped ? 3 : 5;
    const drop = 2 * length + (length + 1) * markRow;
    for (let i = 0; i < running.length; i += 2)
      context.fillRect(across(running[i]) - 0.5, down(running[i + 1]) + drop, 1, length);
    // The first lane's are larger, to show from under the others.
    const dot = (cramped ? 1 : 2) * (markRow === 0 ? 2.5 : 1);
    for (let i = 0; i < flying.length; i += 2)
      context.fillRect(across(flying[i]) - dot / 2, down(flying[i + 1]) - dot / 2, dot, dot);
    context.restore();
  }
}
