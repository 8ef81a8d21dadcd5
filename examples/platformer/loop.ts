import { Clock, type FrameSource, InputQueue, startLoop } from "timestep-lab/time";
import type { Game, Press } from "./game.ts";

/** Runs a game on fixed steps. Push presses to `input` with the time at which they happened. */
export function play(
  game: Game,
  render: (alpha: number) => void,
  source?: FrameSource,
): { clock: Clock; input: InputQueue<Press> } {
  const clock = new Clock({ stepRate: 60 });
  const input = new InputQueue<Press>(clock);
  startLoop({ clock, source, render, update: (dt, _frame, step) => game.step(dt, input.take(step)) });
  return { clock, input };
}
