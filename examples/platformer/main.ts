import { draw } from "./draw.ts";
import { type Button, Game } from "./game.ts";
import { play } from "./loop.ts";

const KEYS: Record<string, Button> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "jump",
  Space: "jump",
  KeyX: "fire",
};

const pen = document.querySelector("canvas")?.getContext("2d") as CanvasRenderingContext2D;
const game = new Game(Math.random);
const { clock, input } = play(game, (alpha) => draw(pen, game, alpha, clock.paused));

function onKey(event: KeyboardEvent): void {
  const [button, down] = [KEYS[event.code], event.type === "keydown"];
  if (button) event.preventDefault();
  if (event.repeat) return;
  if (button) input.push({ button, down }, event.timeStamp);
  if (event.code === "KeyP" && down) clock.paused = !clock.paused;
}

addEventListener("keydown", onKey);
addEventListener("keyup", onKey);
// A key that is let go in another window sends no keyup here.
addEventListener("blur", ({ timeStamp }) => {
  for (const button of Object.values(KEYS)) input.push({ button, down: false }, timeStamp);
});
for (const element of document.querySelectorAll("button"))
  for (const type of ["pointerdown", "pointerup", "pointerleave"])
    element.addEventListener(type, ({ timeStamp }) =>
      input.push({ button: element.value as Button, down: type === "pointerdown" }, timeStamp),
    );
