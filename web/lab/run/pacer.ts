import type { Frame, Ledger } from "../../time/index.ts";
import { Trace, type TraceKeeps } from "../comparison/index.ts";
import type { Display } from "../displays/index.ts";
import type { LoopRule, Timing } from "./loop-rule.ts";

/** Feeds a display's frames to a loop rule, and keeps account of the steps that come of them. */
export class Pacer {
  display: Display;
  rule: LoopRule;
  timing: Timing;
  /** Wall time, then the raw, clamped and smoothed delta and the steps taken. */
  trace: Trace;
  /** The latest frame, when it came, and how many there have been. */
  frame: Frame;
  frameMs: number;
  frames = 0;
  /** That frame's steps not yet taken, and the game time that each covers. */
  owed = 0;
  span = 0;
  /** Sums of squares, of how far each frame's motion was from its length and of that length. */
  slip = 0;
  length = 0;
  /** How far the picture is behind the last step. */
  lag = NaN;
  /** Under the present settings. */
  longestStep = 0;

  constructor(display: Display, rule: LoopRule, timing: Timing, originMs: number, keeps: TraceKeeps) {
    this.display = display;
    this.rule = rule;
    this.timing = timing;
    this.trace = new Trace(5, 600, keeps);
    this.frame = rule.tick(display.stamp(originMs));
    this.frameMs = originMs;
  }

  get ledger(): Ledger {
    return this.rule.ledger;
  }

  /** The time that the clamp and the step cap have taken. */
  get timeLost(): number {
    const { clamped, dropped } = this.ledger;
    return clamped + dropped;
  }

  /** When its next work is due. */
  get dueMs(): number {
    return this.owed > 0 ? this.frameMs : this.display.dueMs;
  }

  get interpolates(): boolean {
    return this.timing.interpolate && this.timing.stepping === "fixed";
  }

  /** Where between the previous positions and the present ones to draw. */
  get alpha(): number {
    return this.interpolates && this.owed === 0 ? this.frame.alpha : 1;
  }

  /** How unevenly things appear to move: the RMS error of a frame's motion, as a fraction of that motion. */
  get judder(): number {
    return this.length > 0 ? Math.sqrt(this.slip / this.length) : 0;
  }

  /** Goes on under another rule. Judder is measured afresh. */
  switchTo(rule: LoopRule, timing: Timing, newSettings: boolean): void {
    Object.assign(this, { rule, timing, slip: 0, length: 0, lag: NaN });
    if (newSettings) this.longestStep = this.owed > 0 ? this.frame.stepSize : 0;
  }

  clone(): Pacer {
    const { display, rule, trace } = this;
    const parts = { display: display.clone(), rule: rule.clone(), trace: trace.clone() };
    return Object.assign(Object.create(Pacer.prototype), this, parts);
  }

  /** Starts the frame that is due. One that would cover more game time than is `left` is cut to fit. */
  beginFrame(left: number): void {
    const { display, timing } = this;
    const dueStampMs = display.stamp(display.dueMs);
    const cutMs = left < Infinity ? this.stampAfter(left) : Infinity;
    const cutShort = cutMs < dueStampMs - 1e-4;
    const frame = this.rule.tick(cutShort ? cutMs : dueStampMs);
    const lag = this.interpolates ? frame.stepSize * (1 - frame.alpha) : 0;
    if (!Number.isNaN(this.lag) && frame.unscaledDelta <= (timing.maxDelta ?? Infinity) && !cutShort) {
      const elapsed = ((display.dueMs - this.frameMs) / 1000) * timing.timeScale;
      const moved =
        timing.stepping === "per-frame" ? frame.delta : frame.stepSize * frame.steps + this.lag - lag;
      this.slip += (moved - elapsed) ** 2;
      this.length += elapsed ** 2;
    }
    this.lag = lag;
    this.frame = frame;
    if (frame.steps > 0) this.longestStep = Math.max(this.longestStep, frame.stepSize);
    this.frames++;
    this.frameMs = cutShort ? cutMs : display.dueMs;
    this.owed = frame.steps;
    this.span = timing.stepping === "per-frame" ? frame.delta : frame.stepSize;
    this.trace.push([this.frameMs / 1000, frame.unscaledDelta, frame.delta, frame.smoothDelta, frame.steps]);
    display.advance(frame.steps);
  }

  /** The timestamp at which one frame would cover some game time; Infinity if none could. */
  private stampAfter(seconds: number): number {
    const { stepping, timeScale, maxDelta } = this.timing;
    const needed = (seconds - (stepping === "fixed" ? this.ledger.pending : 0)) / timeScale;
    const fits = stepping !== "per-frame" && needed <= (maxDelta ?? Infinity);
    return fits ? this.display.stamp(this.frameMs) + needed * 1000 : Infinity;
  }
}
