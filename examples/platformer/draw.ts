// The picture. It reads the game, between its last two steps, and changes nothing.
import { type Game, SIGHT } from "./game.ts";
import { FLAG_X, PLATFORMS } from "./level.ts";

type Pen = CanvasRenderingContext2D;

function box(
  pen: Pen,
  colour: string,
  left: number,
  bottom: number,
  width: number,
  height: number,
  corner = 0,
): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(left, bottom, width, height, corner);
  pen.fill();
}

/** From here on, draws in metres with y up, as seen from a place. */
function lookFrom(pen: Pen, x: number, y: number): void {
  const { width, height } = pen.canvas;
  const scale = width / (2 * SIGHT);
  pen.setTransform(scale, 0, 0, -scale, width / 2 - scale * x, height / 2 + scale * y);
}

function drawScenery(pen: Pen, x: number, y: number): void {
  for (const [nearness, colour] of [
    [0.2, "#151b30"],
    [0.45, "#1b2340"],
  ] as const) {
    lookFrom(pen, x * nearness, y * nearness);
    for (let i = -6; i < 16; i++)
      box(pen, colour, 3.4 * i, -9, 2.8, 11.5 - 5 * nearness + 2.5 * Math.sin(7 * i + 9 * nearness), 0.3);
  }
  lookFrom(pen, x, y);
  for (const { left, right, top } of PLATFORMS) {
    box(pen, "#39456e", left, top - 0.6, right - left, 0.6, 0.15);
    box(pen, "#7fe0b0", left, top - 0.12, right - left, 0.12, 0.06);
  }
  box(pen, "#e8ecf6", FLAG_X, 0, 0.1, 3);
  box(pen, "#7fe0b0", FLAG_X, 2.1, 1.4, 0.9, 0.1);
}

function drawWords(pen: Pen, { score }: Game, paused: boolean): void {
  pen.resetTransform();
  pen.fillStyle = "#e8ecf6";
  pen.font = "22px system-ui";
  pen.textAlign = "left";
  pen.fillText(`Drones ${score.hits}    Falls ${score.falls}`, 20, 38);
  pen.font = "bold 36px system-ui";
  pen.textAlign = "center";
  if (paused) pen.fillText("Paused", pen.canvas.width / 2, 140);
  else if (score.won) pen.fillText(`You made it in ${score.seconds.toFixed(2)} s`, pen.canvas.width / 2, 140);
}

export function draw(pen: Pen, game: Game, alpha: number, paused: boolean): void {
  pen.resetTransform();
  box(pen, "#0e1222", 0, 0, pen.canvas.width, pen.canvas.height);
  const camera = game.camera.shown.at(alpha);
  drawScenery(pen, camera.x, camera.y);
  for (const { shown } of game.bullets) {
    const { x, y } = shown.at(alpha);
    box(pen, "#ffe9a8", x - 0.25, y - 0.06, 0.5, 0.12, 0.06);
  }
  for (const { shown } of game.drones) {
    const { x, y } = shown.at(alpha);
    box(pen, "#ff7bc1", x - 0.45, y - 0.3, 0.9, 0.6, 0.3);
    box(pen, "#0e1222", x - 0.12, y - 0.12, 0.24, 0.24, 0.12);
  }
  const { x, y } = game.player.shown.at(alpha);
  box(pen, "#ffa03c", x - 0.4, y - 0.5, 0.8, 1, 0.2);
  box(pen, "#0e1222", x - 0.18 + 0.16 * game.player.facing, y + 0.1, 0.36, 0.18, 0.09);
  drawWords(pen, game, paused);
}
