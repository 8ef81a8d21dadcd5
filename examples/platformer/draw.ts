// Draws the game, interpolated between its last two steps. Nothing here changes the game's state.
import { type Game, VIEW_HALF_WIDTH } from "./game.ts";
import { FLAG_X, PLATFORMS } from "./level.ts";

const COLOURS = {
  sky: "#0e1222",
  platform: "#39456e",
  grass: "#7fe0b0",
  white: "#e8ecf6",
  bullet: "#ffe9a8",
  drone: "#ff7bc1",
  player: "#ffa03c",
};

/** Two rows of buildings. `parallax` is how fast each scrolls, as a fraction of the camera's speed. */
const BACKGROUND_LAYERS = [
  { parallax: 0.2, colour: "#151b30" },
  { parallax: 0.45, colour: "#1b2340" },
];

function fillBox(
  context: CanvasRenderingContext2D,
  colour: string,
  left: number,
  bottom: number,
  width: number,
  height: number,
  cornerRadius = 0,
): void {
  context.fillStyle = colour;
  context.beginPath();
  context.roundRect(left, bottom, width, height, cornerRadius);
  context.fill();
}

/** Sets the transform so that later drawing is in metres, with y up and (x, y) at the centre of the canvas. */
function setCamera(context: CanvasRenderingContext2D, x: number, y: number): void {
  const { width, height } = context.canvas;
  const scale = width / (2 * VIEW_HALF_WIDTH);
  context.setTransform(scale, 0, 0, -scale, width / 2 - scale * x, height / 2 + scale * y);
}

function drawScenery(context: CanvasRenderingContext2D, x: number, y: number): void {
  for (const { parallax, colour } of BACKGROUND_LAYERS) {
    setCamera(context, x * parallax, y * parallax);
    for (let i = -6; i < 16; i++) {
      // The sine only varies the heights, so that the skyline looks irregular.
      const height = 11.5 - 5 * parallax + 2.5 * Math.sin(7 * i + 9 * parallax);
      fillBox(context, colour, 3.4 * i, -9, 2.8, height, 0.3);
    }
  }
  setCamera(context, x, y);
  for (const { left, right, top } of PLATFORMS) {
    fillBox(context, COLOURS.platform, left, top - 0.6, right - left, 0.6, 0.15);
    fillBox(context, COLOURS.grass, left, top - 0.12, right - left, 0.12, 0.06);
  }
  // These two are the flag's pole and its cloth.
  fillBox(context, COLOURS.white, FLAG_X, 0, 0.1, 3);
  fillBox(context, COLOURS.grass, FLAG_X, 2.1, 1.4, 0.9, 0.1);
}

function drawHud(context: CanvasRenderingContext2D, { score }: Game, paused: boolean): void {
  context.resetTransform();
  context.fillStyle = COLOURS.white;
  context.font = "22px system-ui";
  context.textAlign = "left";
  context.fillText(`Drones ${score.hits}    Falls ${score.falls}`, 20, 38);
  context.font = "bold 36px system-ui";
  context.textAlign = "center";
  if (paused) context.fillText("Paused", context.canvas.width / 2, 140);
  else if (score.won)
    context.fillText(`You made it in ${score.seconds.toFixed(2)} s`, context.canvas.width / 2, 140);
}

export function draw(context: CanvasRenderingContext2D, game: Game, alpha: number, paused: boolean): void {
  context.resetTransform();
  fillBox(context, COLOURS.sky, 0, 0, context.canvas.width, context.canvas.height);
  const camera = game.camera.drawnPosition.at(alpha);
  drawScenery(context, camera.x, camera.y);
  for (const { drawnPosition } of game.bullets) {
    const { x, y } = drawnPosition.at(alpha);
    fillBox(context, COLOURS.bullet, x - 0.25, y - 0.06, 0.5, 0.12, 0.06);
  }
  for (const { drawnPosition } of game.drones) {
    const { x, y } = drawnPosition.at(alpha);
    fillBox(context, COLOURS.drone, x - 0.45, y - 0.3, 0.9, 0.6, 0.3);
    fillBox(context, COLOURS.sky, x - 0.12, y - 0.12, 0.24, 0.24, 0.12);
  }
  const { x, y } = game.player.drawnPosition.at(alpha);
  fillBox(context, COLOURS.player, x - 0.4, y - 0.5, 0.8, 1, 0.2);
  fillBox(context, COLOURS.sky, x - 0.18 + 0.16 * game.player.facing, y + 0.1, 0.36, 0.18, 0.09);
  drawHud(context, game, paused);
}
