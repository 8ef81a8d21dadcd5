import { assertValid } from "./assert.ts";
import { type Clock, LISTENERS, type Tick } from "./clock.ts";
import { fixedPoint, fromMs, ONE } from "./exact.ts";

/** Not a private field, which would throw behind a Proxy. */
const STATE: unique symbol = /* @__PURE__ */ Symbol();

const NOTHING: readonly never[] = /* @__PURE__ */ Object.freeze([]);

/** Over three years, which is no schedule but the gap between `Date.now` and a frame's timestamp. */
const OTHER_EPOCH_MS = 1e11;

interface Entry<Event> {
  event: Event;
  at: bigint;
  /** Counted from the first step of the latest tick. Infinity until a tick has reached `at`. */
  step: number;
}

/** The step whose stretch of game time holds a moment of this tick's frame. */
function stepAt(at: bigint, { now, elapsed, clamped, scale, stored, step, steps, due }: Tick): number {
  const into = at - (now - elapsed);
  const game = ((into < clamped ? into : clamped) * fixedPoint(scale)) / ONE;
  const index = Math.max(Number((stored + game) / step), 0);
  // What happened in a step that was dropped goes to the next that runs.
  return index < steps ? index : Math.max(steps, index - Number(due) + steps);
}

/**
 * Hands each event to the one step in which it happened. A flag that the steps read and the frame
 * clears is seen twice when a frame has two steps, and never when it has none.
 */
export class InputQueue<Event = unknown> {
  private [STATE] = { entries: [] as Entry<Event>[], steps: 0, warned: false };

  constructor(clock: Clock) {
    assertValid(
      !!clock?.[LISTENERS],
      "clock",
      "a Clock",
      typeof clock === "object" ? "another object" : clock,
    );
    const state = this[STATE];
    clock[LISTENERS].push((tick) => {
      for (const entry of state.entries) {
        if (entry.at > tick.now && entry.step === Infinity) break;
        if (clock.stepping !== "fixed") entry.step = 0;
        else
          entry.step = entry.step < Infinity ? Math.max(entry.step - state.steps, 0) : stepAt(entry.at, tick);
      }
      state.steps = tick.steps;
      if (state.warned || (state.entries[0]?.at ?? tick.now) - tick.now < fromMs(OTHER_EPOCH_MS)) return;
      state.warned = true;
      console.warn(
        "InputQueue.push takes a time on the clock's timeline, such as event.timeStamp, not Date.now().",
      );
    });
  }

  /** Adds any value, with the time at which it happened, on the timeline of the clock's timestamps. */
  push(event: Event, timestampMs: number): void {
    assertValid(Number.isFinite(timestampMs), "timestampMs", "a finite number", timestampMs);
    const { entries } = this[STATE];
    const at = fromMs(timestampMs);
    let place = entries.length;
    while (place > 0 && entries[place - 1].step === Infinity && entries[place - 1].at > at) place--;
    entries.splice(place, 0, { event, at, step: Infinity });
  }

  /** The events of one step of the latest tick, oldest first, with any of earlier steps that were not taken. */
  take(step: number): readonly Event[] {
    assertValid(Number.isInteger(step) && step >= 0, "step", "its number in this frame, from 0", step);
    const { entries, steps } = this[STATE];
    let count = 0;
    while (step < steps && count < entries.length && entries[count].step <= step) count++;
    return count === 0 ? NOTHING : entries.splice(0, count).map(({ event }) => event);
  }

  /** Forgets what is waiting, such as the presses made in a pause menu. */
  clear(): void {
    this[STATE].entries.length = 0;
  }
}
