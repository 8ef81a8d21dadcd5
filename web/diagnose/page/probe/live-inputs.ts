// Notes what a person does with the keyboard and the mouse while a game is being recorded.
import type { Control, InputEvent } from "../presses.ts";
import { WINDOW } from "../recording.ts";
import { clock } from "./clock.ts";
import { getWindowBox, share } from "./shared.ts";

/**
 * The game gets a mouse move at most this often, in seconds. Replaying every move would be slow, and the game must
 * get the same ones now as in a replay.
 */
const MOVE_INTERVAL = 0.045;
/** An input is dated this many seconds after the clock, so that a replay also sends it after the current frame. */
const AFTER_FRAME = 0.0005;

const live = share("live", () => ({
  /** It is undefined unless a recording is being made. */
  events: undefined as InputEvent[] | undefined,
  lastMoveAt: -Infinity,
  skipsMove: false,
}));

function note(control: Control, isDown: boolean): void {
  live.events?.push({ control, isDown, at: Number((clock.time + AFTER_FRAME).toFixed(4)) });
}

function getPoint({ clientX, clientY }: MouseEvent): { x: number; y: number } {
  const { left, top } = frameElement ? getWindowBox(frameElement) : { left: 0, top: 0 };
  const limit = (value: number, max: number): number => Math.min(Math.max(Math.round(value), 0), max);
  return { x: limit(left + clientX, WINDOW.width), y: limit(top + clientY, WINDOW.height) };
}

/** The inputs since the last call. The first call starts the recording. */
export function takeLiveInputs(): InputEvent[] {
  const events = live.events ?? [];
  live.events = [];
  return events;
}

export function watchLiveInputs(): void {
  function listen<Type extends keyof WindowEventMap>(
    type: Type,
    listener: (event: WindowEventMap[Type]) => void,
  ): void {
    addEventListener(type, (event) => live.events && event.isTrusted && listener(event), true);
  }
  listen("keydown", ({ code, repeat }) => repeat || note({ type: "key", key: code }, true));
  listen("keyup", ({ code }) => note({ type: "key", key: code }, false));
  listen("pointerdown", (event) => event.button === 0 && note({ type: "click", ...getPoint(event) }, true));
  listen("pointerup", (event) => event.button === 0 && note({ type: "click", ...getPoint(event) }, false));
  listen("pointermove", (event) => {
    live.skipsMove = clock.time - live.lastMoveAt < MOVE_INTERVAL;
    if (live.skipsMove) return event.stopImmediatePropagation();
    live.lastMoveAt = clock.time;
    note({ type: "move", ...getPoint(event) }, true);
  });
  listen("mousemove", (event) => live.skipsMove && event.stopImmediatePropagation());
}
