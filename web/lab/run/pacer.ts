import type { Display } from "../../displays/index.ts";
import { TIME_EPSILON } from "../../sim/index.ts";
import type { Frame, Ledger } from "../../time/index.ts";
import { TimeSeries } from "../comparison/index.ts";
import { JudderMeter } from "./judder.ts";
import type { LoopRule, Timing } from "./loop-rule.ts";

/** The columns of `Pacer.history`. All but `steps` are in seconds. */
export const FRAME_COLUMNS = {
  wallTime: 0,
  rawDelta: 1,
  clampedDelta: 2,
  smoothedDelta: 3,
  steps: 4,
} as const;

/** A frame that overruns the end of the run by less than this is only off by rounding, and is not shortened. */
const MIN_OVERRUN_MS = 1e-4;

/** Feeds a display's frames to a loop rule, and keeps track of the steps that are still to be taken. */
export class Pacer {
  display: Display;
  rule: LoopRule;
  timing: Timing;
  /** A row for each frame. See `FRAME_COLUMNS`. */
  history: TimeSeries;
  /** The latest frame, and its wall time. */
  frame: Frame;
  frameMs: number;
  frames = 0;
  /** The steps of the latest frame that have not been taken yet. */
  pendingSteps = 0;
  /** In seconds. It differs from the step's dt only under `per-frame` stepping. */
  gameTimePerStep = 0;
  /** The longest dt since the settings last changed, in seconds. */
  longestStep = 0;
  private judderMeter = new JudderMeter();
  /** Game time that an engine's loop scheduled past the end of the run, and that was not simulated. */
  private trimmedTime = 0;

  constructor(display: Display, rule: LoopRule, timing: Timing, startMs: number) {
    this.display = display;
    this.rule = rule;
    this.timing = timing;
    this.history = new TimeSeries(Object.keys(FRAME_COLUMNS).length);
    this.frame = rule.tick(display.readTimer(startMs));
    this.scheduleSteps(this.frame);
    this.frameMs = startMs;
  }

  get ledger(): Ledger {
    const { ledger } = this.rule;
    const { trimmedTime } = this;
    return { ...ledger, simulated: ledger.simulated - trimmedTime, pending: ledger.pending + trimmedTime };
  }

  /** The seconds that the clamp and the step cap have discarded. */
  get timeLost(): number {
    const { clamped, dropped } = this.ledger;
    return clamped + dropped;
  }

  /** The wall time of its next work: the latest frame's while that has steps pending, or else the next frame's. */
  get dueMs(): number {
    return this.pendingSteps > 0 ? this.frameMs : this.display.dueMs;
  }

  get interpolates(): boolean {
    return this.timing.interpolate && this.timing.stepping === "fixed";
  }

  /** Where to draw the bodies, from their previous positions (0) to their current ones (1). */
  get alpha(): number {
    return this.interpolates && this.pendingSteps === 0 ? Math.min(this.frame.alpha, 1) : 1;
  }

  get judder(): number {
    return this.judderMeter.value;
  }

  /** Continues under another rule, and measures judder from the start again. */
  switchTo(rule: LoopRule, timing: Timing, resetsLongestStep: boolean): void {
    this.rule = rule;
    this.timing = timing;
    this.judderMeter = new JudderMeter();
    if (resetsLongestStep) this.longestStep = this.pendingSteps > 0 ? this.frame.stepSize : 0;
  }

  clone(): Pacer {
    // The fields are ordinary properties, not #private ones, so that this copies all of them.
    const copy: Pacer = Object.assign(Object.create(Pacer.prototype), this);
    copy.display = this.display.clone();
    copy.rule = this.rule.clone();
    copy.history = this.history.clone();
    copy.judderMeter = this.judderMeter.clone();
    return copy;
  }

  /** Starts the next frame. If it would cover more game time than `remaining` seconds, it is shortened to fit. */
  beginFrame(remaining: number): void {
    const { display, timing } = this;
    const timestampMs = display.readTimer(display.dueMs);
    const runEndMs = remaining < Infinity && !timing.engine ? this.findTimestampAfter(remaining) : Infinity;
    const isShortened = runEndMs < timestampMs - MIN_OVERRUN_MS;
    const timeLostBefore = timing.engine ? this.timeLost : 0;
    const frame = this.rule.tick(isShortened ? runEndMs : timestampMs);

    const engineLostTime = timing.engine && this.timeLost > timeLostBefore;
    const isHitch = frame.unscaledDelta > (timing.maxDelta ?? Infinity) || engineLostTime;
    const simulated = timing.stepping === "per-frame" ? frame.delta : frame.stepSize * frame.steps;
    const elapsed = ((display.dueMs - this.frameMs) / 1000) * timing.timeScale;
    this.judderMeter.addFrame(
      frame,
      this.interpolates,
      simulated,
      isHitch || isShortened ? undefined : elapsed,
    );

    this.scheduleSteps(timing.engine ? this.trimSteps(frame, remaining) : frame);
    this.frames++;
    this.frameMs = isShortened ? runEndMs : display.dueMs;
    this.history.push([
      this.frameMs / 1000,
      frame.unscaledDelta,
      frame.delta,
      frame.smoothDelta,
      frame.steps,
    ]);
    display.advance(frame.steps);
  }

  private scheduleSteps(frame: Frame): void {
    this.frame = frame;
    this.gameTimePerStep = this.timing.stepping === "per-frame" ? frame.delta : frame.stepSize;
    // Some engines call update with a dt of 0, which would move nothing.
    this.pendingSteps = this.gameTimePerStep > 0 ? frame.steps : 0;
    if (this.pendingSteps > 0) this.longestStep = Math.max(this.longestStep, frame.stepSize);
  }

  /** An engine may smooth its dt, so no timestamp is sure to end the run on time. Its steps are trimmed instead. */
  private trimSteps(frame: Frame, remaining: number): Frame {
    const { steps, stepSize } = frame;
    if (steps * stepSize <= remaining + TIME_EPSILON) return frame;
    this.trimmedTime += steps * stepSize - remaining;
    return this.timing.stepping === "fixed"
      ? { ...frame, steps: Math.round(remaining / stepSize) }
      : { ...frame, stepSize: remaining };
  }

  /** The timestamp at which the next frame would cover exactly `seconds` of game time, or Infinity if there is none. */
  private findTimestampAfter(seconds: number): number {
    const { stepping, timeScale, maxDelta } = this.timing;
    const accumulated = stepping === "fixed" ? this.ledger.pending : 0;
    const wallSeconds = (seconds - accumulated) / timeScale;
    const isPossible = stepping !== "per-frame" && wallSeconds <= (maxDelta ?? Infinity);
    return isPossible ? this.display.readTimer(this.frameMs) + wallSeconds * 1000 : Infinity;
  }
}
