// CSS, Web and SVG animations. The audit has stopped the document's timeline, so they are advanced here.
import { clock, START_MS } from "./clock.ts";

let lastMs = clock.nowMs;
const drawings = document.getElementsByTagName("svg");
const started = new WeakSet<Animation>();

/** Returns true if the animation has finished or repeated, which sends an event. */
function advance(animation: Animation, effect: KeyframeEffect, elapsedMs: number): boolean {
  const { playbackRate, currentTime } = animation;
  if (elapsedMs <= 0 || typeof currentTime !== "number") return false;
  const { currentIteration, endTime } = effect.getComputedTiming();
  const next = currentTime + elapsedMs * playbackRate;
  const isOver = playbackRate > 0 ? next >= Number(endTime) : playbackRate < 0 && next <= 0;
  if (isOver) animation.finish();
  else animation.currentTime = next;
  return (
    animation.playState !== "running" || effect.getComputedTiming().currentIteration !== currentIteration
  );
}

/** Brings every animation to the present, and returns the elements that they move. */
export function advanceAnimations(roots: readonly DocumentOrShadowRoot[]): {
  moved: Element[];
  hasEvents: boolean;
} {
  const elapsedMs = clock.nowMs - lastMs;
  lastMs = clock.nowMs;
  const moved: Element[] = [];
  let hasEvents = false;
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    const { effect } = animation;
    if (animation.playState !== "running" || !(effect instanceof KeyframeEffect)) continue;
    if (effect.target) moved.push(effect.target);
    // One that the last task started has had no time yet.
    if (started.has(animation) ? advance(animation, effect, elapsedMs) : animation instanceof CSSAnimation)
      hasEvents = true;
    started.add(animation);
  }
  for (const drawing of drawings) {
    const parts = drawing.querySelectorAll<SVGAnimationElement>(
      "animate, animateTransform, animateMotion, set",
    );
    if (parts.length === 0) continue;
    drawing.pauseAnimations();
    drawing.setCurrentTime((clock.nowMs - START_MS) / 1000);
    for (const { targetElement } of parts) if (targetElement) moved.push(targetElement);
  }
  return { moved, hasEvents };
}
