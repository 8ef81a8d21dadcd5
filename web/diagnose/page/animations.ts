// CSS, Web and SVG animations. The audit has stopped the document's timeline, and they are moved on by hand.
import { clock, real } from "./clock.ts";

let lastMs = clock.nowMs;
const drawings = document.getElementsByTagName("svg");
const known = new WeakSet<Animation>();

export const realFrame = (): Promise<unknown> => new Promise(real.frame);

/** Brings them to the present, and gives the elements that they move. */
export function advanceAnimations(): { moved: Element[]; hasEvents: boolean } {
  const elapsedMs = clock.nowMs - lastMs;
  lastMs = clock.nowMs;
  const moved: Element[] = [];
  let hasEvents = false;
  for (const animation of document.getAnimations()) {
    const { effect, playState, playbackRate, currentTime } = animation;
    if (playState !== "running" || !(effect instanceof KeyframeEffect)) continue;
    if (effect.target) moved.push(effect.target);
    // One that the last task began has had no time yet.
    if (!known.has(animation)) {
      known.add(animation);
      hasEvents ||= animation instanceof CSSAnimation;
    } else if (elapsedMs > 0 && typeof currentTime === "number") {
      const { currentIteration, endTime } = effect.getComputedTiming();
      const next = currentTime + elapsedMs * playbackRate;
      if (playbackRate > 0 ? next >= Number(endTime) : playbackRate < 0 && next <= 0) animation.finish();
      else animation.currentTime = next;
      hasEvents ||=
        animation.playState !== "running" || effect.getComputedTiming().currentIteration !== currentIteration;
    }
  }
  for (const drawing of drawings) {
    const parts = drawing.querySelectorAll<SVGAnimationElement>(
      "animate, animateTransform, animateMotion, set",
    );
    if (parts.length === 0) continue;
    drawing.pauseAnimations();
    drawing.setCurrentTime(clock.nowMs / 1000 - 1);
    for (const { targetElement } of parts) if (targetElement) moved.push(targetElement);
  }
  return { moved, hasEvents };
}
