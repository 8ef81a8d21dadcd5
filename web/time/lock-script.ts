// The file for a script tag. Loading it locks the frame rate, at 60 or at the tag's `data-rate`.
import { lockFrameRate } from "./lock-frame-rate.ts";

const rate = globalThis.document.currentScript?.dataset.rate;
Object.assign(globalThis, {
  lockFrameRate,
  unlockFrameRate: lockFrameRate(rate === undefined ? {} : { rate: Number(rate) }),
});
