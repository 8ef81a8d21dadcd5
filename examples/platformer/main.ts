import { draw } from "./draw.ts";
import { type Button, Game } from "./game.ts";
import { startGame } from "./loop.ts";

const KEY_BINDINGS: Record<string, Button> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "jump",
  Space: "jump",
  KeyX: "fire",
};

const context = document.querySelector("canvas")?.getContext("2d") as CanvasRenderingContext2D;
const game = new Game(Math.random);
const { clock, input } = startGame(game, (alpha) => draw(context, game, alpha, clock.paused));

function onKey(event: KeyboardEvent): void {
  const button = KEY_BINDINGS[event.code];
  const down = event.type === "keydown";
  if (button) event.preventDefault();
  if (event.repeat) return;
  if (button) input.push({ button, down }, event.timeStamp);
  if (event.code === "KeyP" && down) clock.paused = !clock.paused;
}

addEventListener("keydown", onKey);
addEventListener("keyup", onKey);
// A key that is released in another window sends no keyup here, so losing focus releases every button.
addEventListener("blur", ({ timeStamp }) => {
  for (const button of Object.values(KEY_BINDINGS)) input.push({ button, down: false }, timeStamp);
});
for (const element of document.querySelectorAll("button"))
  for (const type of ["pointerdown", "pointerup", "pointerleave"])
    element.addEventListener(type, ({ timeStamp }) =>
      input.push({ button: element.value as Button, down: type === "pointerdown" }, timeStamp),
    );
