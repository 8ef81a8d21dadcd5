import { assertValid } from "./assert.ts";
import { type Clock, LISTENERS } from "./clock.ts";
import type { TickDetails } from "./clock-types.ts";
import { msToTime, ONE, toFixedPoint } from "./fixed-point.ts";

/** A symbol key is used because a `#private` field throws when the object is wrapped in a Proxy. */
const STATE: unique symbol = /* @__PURE__ */ Symbol();

/** Shared by every step that has no events, so that those steps allocate nothing. */
const NO_EVENTS: readonly never[] = /* @__PURE__ */ Object.freeze([]);

/** An event this far ahead of the clock (over three years) was almost certainly stamped with `Date.now()`. */
const EPOCH_MISMATCH_MS = 1e11;

interface Entry<Event> {
  event: Event;
  /** When the event happened, in fixed-point time. */
  time: bigint;
  /** The step that receives it, counted from the latest tick's first. It is Infinity until a tick reaches `time`. */
  step: number;
}

/** Returns the index of the step, counted from this tick's first, in which a wall-clock time falls. */
function findStepIndex(time: bigint, tick: TickDetails): number {
  const { now, elapsed, clamped, scale, accumulator, step, steps, due } = tick;
  const wallOffset = time - (now - elapsed);
  // biome-ignore lint/complexity/useMathMinMax: Math.min does not take bigints.
  const gameOffset = ((wallOffset < clamped ? wallOffset : clamped) * toFixedPoint(scale)) / ONE;
  const index = Math.max(Number((accumulator + gameOffset) / step), 0);
  // An event in a dropped step goes to the next step that runs.
  return index < steps ? index : Math.max(steps, index - Number(due) + steps);
}

/**
 * Delivers each input event exactly once, to the fixed step in which it happened.
 *
 * Suppose a key handler sets a `jumpPressed` flag, which the steps read and the frame then clears. At 30 Hz
 * each frame runs two steps, so the player jumps twice. At 144 Hz most frames run no step, so most presses
 * are lost. With a queue, the same presses reach the same steps on any display.
 *
 * @example
 * const clock = new Clock();
 * const input = new InputQueue(clock);
 * clock.tick(0);
 * input.push("jump", 20); // In a key handler, pass event.timeStamp.
 * clock.tick(50).steps; // 3
 * input.take(0); // []
 * input.take(1); // ["jump"]
 */
export class InputQueue<Event = unknown> {
  private [STATE] = { entries: [] as Entry<Event>[], steps: 0, warned: false };

  /** Creates a queue that follows the ticks of `clock`. */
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
        const isAssigned = entry.step < Infinity;
        if (!isAssigned && entry.time > tick.now) break;
        if (clock.stepping !== "fixed") entry.step = 0;
        // An event left over from the previous tick is renumbered from this tick's first step.
        else if (isAssigned) entry.step = Math.max(entry.step - state.steps, 0);
        else entry.step = findStepIndex(entry.time, tick);
      }
      state.steps = tick.steps;

      const nextEventTime = state.entries[0]?.time ?? tick.now;
      if (state.warned || nextEventTime - tick.now < msToTime(EPOCH_MISMATCH_MS)) return;
      state.warned = true;
      console.warn(
        "InputQueue.push takes a time on the clock's timeline, such as event.timeStamp, not Date.now().",
      );
    });
  }

  /**
   * Adds an event to the queue.
   *
   * @param event Any value. {@link take} returns it unchanged.
   * @param timestampMs When it happened, in milliseconds on the same timeline as the clock's timestamps, such
   * as a DOM event's `timeStamp`. It can be in the future, as in a replay.
   */
  push(event: Event, timestampMs: number): void {
    assertValid(Number.isFinite(timestampMs), "timestampMs", "a finite number", timestampMs);
    const { entries } = this[STATE];
    const time = msToTime(timestampMs);
    // The event is inserted in time order, but never before one that already has a step.
    let index = entries.length;
    while (index > 0 && entries[index - 1].step === Infinity && entries[index - 1].time > time) index--;
    entries.splice(index, 0, { event, time, step: Infinity });
  }

  /**
   * Removes and returns the events of one step, oldest first, including any that earlier steps did not take.
   *
   * @param step The step's index within the latest tick, from 0 to `frame.steps - 1`.
   */
  take(step: number): readonly Event[] {
    assertValid(Number.isInteger(step) && step >= 0, "step", "the step's index in this frame, from 0", step);
    const { entries, steps } = this[STATE];
    let count = 0;
    while (step < steps && count < entries.length && entries[count].step <= step) count++;
    return count === 0 ? NO_EVENTS : entries.splice(0, count).map(({ event }) => event);
  }

  /** Discards every queued event, such as the keys that were pressed in a pause menu. */
  clear(): void {
    this[STATE].entries.length = 0;
  }
}
