import type { Display } from "../../displays/index.ts";
import { TIME_EPSILON } from "../../sim/index.ts";
import type { Frame, Ledger } from "../../time/index.ts";
import { type Retention, TimeSeries } from "../comparison/index.ts";
import { Judder } from "./judder.ts";
import type { LoopRule, Timing } from "./loop-rule.ts";

/** Feeds a display's frames to a loop rule, and keeps account of the steps that come of them. */
export class Pacer {
  display: Display;
  rule: LoopRule;
  timing: Timing;
  /** Wall time, then the raw, clamped and smoothed delta and the steps taken. */
  history: TimeSeries;
  /** The latest frame, when it came, and how many there have been. */
  frame: Frame;
  frameMs: number;
  frames = 0;
  /** That frame's steps not yet taken, and the game time that each covers. */
  pendingSteps = 0;
  gameTimePerStep = 0;
  evenness = new Judder();
  /** Game time that an engine dealt out past the end of the run. */
  unspent = 0;
  /** Under the present settings. */
  longestStep = 0;

  constructor(display: Display, rule: LoopRule, timing: Timing, originMs: number, keeps: Retention) {
    this.display = display;
    this.rule = rule;
    this.timing = timing;
    this.history = new TimeSeries(5, 600, keeps);
    this.frame = rule.tick(display.readTimer(originMs));
    this.owe(this.frame);
    this.frameMs = originMs;
  }

  get ledger(): Ledger {
    const { ledger } = this.rule;
    return { ...ledger, simulated: ledger.simulated - this.unspent, pending: ledger.pending + this.unspent };
  }

  /** The time that the clamp and the step cap have taken. */
  get timeLost(): number {
    const { clamped, dropped } = this.ledger;
    return clamped + dropped;
  }

  /** When its next work is due. */
  get dueMs(): number {
    return this.pendingSteps > 0 ? this.frameMs : this.display.dueMs;
  }

  get interpolates(): boolean {
    return this.timing.interpolate && this.timing.stepping === "fixed";
  }

  /** Where between the previous positions and the present ones to draw. */
  get alpha(): number {
    return this.interpolates && this.pendingSteps === 0 ? Math.min(this.frame.alpha, 1) : 1;
  }

  get judder(): number {
    return this.evenness.value;
  }

  /** Goes on under another rule. Judder is measured afresh. */
  switchTo(rule: LoopRule, timing: Timing, newSettings: boolean): void {
    Object.assign(this, { rule, timing, evenness: new Judder() });
    if (newSettings) this.longestStep = this.pendingSteps > 0 ? this.frame.stepSize : 0;
  }

  clone(): Pacer {
    const { display, rule, history: trace, evenness } = this;
    const parts = {
      display: display.clone(),
      rule: rule.clone(),
      trace: trace.clone(),
      evenness: evenness.clone(),
    };
    return Object.assign(Object.create(Pacer.prototype), this, parts);
  }

  /** Starts the frame that is due. One that would cover more game time than is `left` is cut to fit. */
  beginFrame(left: number): void {
    const { display, timing } = this;
    const dueStampMs = display.readTimer(display.dueMs);
    const cutMs = left < Infinity && !timing.engine ? this.stampAfter(left) : Infinity;
    const cutShort = cutMs < dueStampMs - 1e-4;
    const lostBefore = timing.engine ? this.timeLost : 0;
    const frame = this.rule.tick(cutShort ? cutMs : dueStampMs);
    const lost = timing.engine && this.timeLost > lostBefore;
    const judged = frame.unscaledDelta <= (timing.maxDelta ?? Infinity) && !cutShort && !lost;
    const moved = timing.stepping === "per-frame" ? frame.delta : frame.stepSize * frame.steps;
    const elapsed = ((display.dueMs - this.frameMs) / 1000) * timing.timeScale;
    this.evenness.add(frame, this.interpolates, moved, judged ? elapsed : undefined);
    this.owe(timing.engine ? this.within(frame, left) : frame);
    this.frames++;
    this.frameMs = cutShort ? cutMs : display.dueMs;
    this.history.push([
      this.frameMs / 1000,
      frame.unscaledDelta,
      frame.delta,
      frame.smoothDelta,
      frame.steps,
    ]);
    display.advance(frame.steps);
  }

  private owe(frame: Frame): void {
    this.frame = frame;
    this.gameTimePerStep = this.timing.stepping === "per-frame" ? frame.delta : frame.stepSize;
    // Some engines call an update with a dt of 0, which covers no time.
    this.pendingSteps = this.gameTimePerStep > 0 ? frame.steps : 0;
    if (this.pendingSteps > 0) this.longestStep = Math.max(this.longestStep, frame.stepSize);
  }

  /** An engine's smoothing gives no timestamp that ends on time, so its steps are cut instead. */
  private within(frame: Frame, left: number): Frame {
    const { steps, stepSize } = frame;
    if (steps * stepSize <= left + TIME_EPSILON) return frame;
    this.unspent += steps * stepSize - left;
    return this.timing.stepping === "fixed"
      ? { ...frame, steps: Math.round(left / stepSize) }
      : { ...frame, stepSize: left };
  }

  /** The timestamp at which one frame would cover some game time; Infinity if none could. */
  private stampAfter(seconds: number): number {
    const { stepping, timeScale, maxDelta } = this.timing;
    const needed = (seconds - (stepping === "fixed" ? this.ledger.pending : 0)) / timeScale;
    const fits = stepping !== "per-frame" && needed <= (maxDelta ?? Infinity);
    return fits ? this.display.readTimer(this.frameMs) + needed * 1000 : Infinity;
  }
}
