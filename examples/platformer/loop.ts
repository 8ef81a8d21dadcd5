import { Clock, type FrameSource, InputQueue, startLoop } from "timestep-lab/time";
import type { ButtonEvent, Game } from "./game.ts";

/** Runs a game in fixed steps. Push each button event to the returned `input`, with its timestamp. */
export function startGame(
  game: Game,
  render: (alpha: number) => void,
  source?: FrameSource,
): { clock: Clock; input: InputQueue<ButtonEvent> } {
  const clock = new Clock({ stepRate: 60 });
  const input = new InputQueue<ButtonEvent>(clock);
  startLoop({ clock, source, render, update: (dt, _frame, step) => game.step(dt, input.take(step)) });
  return { clock, input };
}
