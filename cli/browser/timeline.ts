import { GAMEPAD_BUTTONS, type InputEvent, listEvents, type Press } from "../../web/diagnose/page/presses.ts";
import type { Frame } from "../../web/diagnose/page/protocol.ts";
import type { Plan } from "../../web/diagnose/page/trace.ts";
import { createDisplay, type Display } from "../../web/displays/index.ts";
import { InputError, quote } from "../../web/util/text/index.ts";
import type { Tab } from "./tab.ts";

/** A frame comes just after an input that has the same time, and a checkpoint just after that frame. In seconds. */
export const DELAY = { frame: 1e-6, checkpoint: 1e-4 };
/** Frames are painted for this many seconds before a screenshot, which is one frame at 30 Hz. */
const PAINTED_SECONDS = 0.04;

interface Point {
  readonly x: number;
  readonly y: number;
}

/** Moves a tab through virtual time, and sends its inputs when they are due. */
export class Timeline {
  time = 0;
  readonly frames: number[] = [];
  readonly presses: Press[] = [];
  readonly missedInputs: InputEvent[] = [];
  readonly #tab: Tab;
  readonly #display: Display;
  /** How much earlier than the display says every frame comes. */
  readonly #shiftMs: number;
  #events: InputEvent[] = [];
  /** Where the last click or tap went down. */
  #point: Point | undefined;

  constructor(tab: Tab, { display, phase = 0 }: Pick<Plan, "display" | "phase">) {
    this.#tab = tab;
    this.#display = createDisplay(display, 0);
    this.#shiftMs = phase * this.#display.dueMs - 1000 * DELAY.frame;
  }

  schedule(presses: readonly Press[]): void {
    this.presses.push(...presses);
    this.#events = [...this.#events, ...presses.flatMap(listEvents)].sort((a, b) => a.at - b.at);
  }

  /** Takes over the inputs that an earlier timeline has yet to send, such as the release of a held key. */
  continueFrom(earlier: Timeline): void {
    this.#events = earlier.#events.map((event) => ({ ...event, at: Math.max(event.at - earlier.time, 0) }));
  }

  /** It returns false once the page has tried to leave. With `paints`, the picture is painted by the end. */
  async playUntil(end: number, paints = false): Promise<boolean> {
    const paintsFrom = paints ? end - PAINTED_SECONDS : Infinity;
    while (this.time < end) {
      const until = Math.min(end, this.#events[0]?.at ?? end, this.time < paintsFrom ? paintsFrom : end);
      if (!(await this.#playFrames(until, this.time >= paintsFrom))) return false;
      while (this.#events[0]?.at <= until)
        await this.#tab.watch(this.#send(this.#events.shift() as InputEvent));
      await this.#tab.waitForRequests();
    }
    return true;
  }

  async #send(event: InputEvent): Promise<void> {
    const { control, isDown } = event;
    const { keyboard, mouse } = this.#tab.page;
    const action = isDown ? "down" : "up";
    if (control.type === "key") return keyboard[action](control.key);
    if (control.type === "button")
      return this.#tab.callProbe("pressGamepad", isDown, GAMEPAD_BUTTONS[control.button]);
    if (!("selector" in control)) this.#point = control;
    else if (isDown) this.#point = await this.#locate(control.selector, event);
    const point = this.#point;
    if (!point) return;
    if (control.type === "tap") return this.#tab.callProbe("touch", isDown, point.x, point.y);
    if (isDown) await mouse.move(point.x, point.y);
    if (control.type === "click") await mouse[action]();
  }

  /** On another display the element may not be there yet, which is a difference to measure and no error. */
  async #locate(selector: string, event: InputEvent): Promise<Point | undefined> {
    const found = await this.#tab.callProbe("locate", selector);
    if (found === "invalid") throw new InputError(`${quote(selector)} is not a CSS selector.`);
    if (found !== "missing") return found;
    this.missedInputs.push(event);
    return undefined;
  }

  async #playFrames(until: number, paints: boolean): Promise<boolean> {
    const display = this.#display;
    const toFrame = (atMs: number): Frame => [atMs, display.readTimer(atMs)];
    const frames: Frame[] = [];
    for (; display.dueMs - this.#shiftMs <= 1000 * until; display.advance(1))
      frames.push(toFrame(display.dueMs - this.#shiftMs));
    const isStillHere = await this.#tab.callProbe("play", frames, toFrame(1000 * until), paints);
    for (const [atMs] of frames) this.frames.push(atMs / 1000);
    this.time = until;
    return isStillHere;
  }
}
