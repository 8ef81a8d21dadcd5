// Starts a page the same way for every run.
import { PageFailure } from "../../web/diagnose/page/trace.ts";
import type { Scripts } from "../../web/diagnose/source/scripts.ts";
import { getMessage } from "../../web/util/text/index.ts";
import type { Tab } from "./tab.ts";

/** The probe lets the browser lay out the page in the first `min` frames. A canvas that is blank after `max` awaits input. */
const WARM_UP_FRAMES = { min: 3, max: 120 };
/** Phaser caps dt at 1/60 s for its first 120 frames, on purpose. Its source is known by the name of that setting. */
const PHASER = { frames: 130, mark: "panicMax" };
/** A page that navigates more often than this as it starts is in a reload loop. */
const MAX_START_UP_NAVIGATIONS = 3;

/** Runs frames at 60 Hz until something is drawn. */
async function runUntilDrawn(tab: Tab, scripts: Scripts): Promise<void> {
  for (let frames = 1; frames <= WARM_UP_FRAMES.max; frames++) {
    const { isBlank } = await tab.callProbe("warmUp");
    await tab.waitForRequests();
    if (!isBlank && frames >= WARM_UP_FRAMES.min) break;
  }
  if (scripts.scripts.some(({ tree }) => tree.text.includes(PHASER.mark)))
    for (let frames = 0; frames < PHASER.frames; frames++) await tab.callProbe("warmUp");
}

/** Every run starts with the same frames. If the page reloads or redirects during them, they start again. */
export async function warmUp(tab: Tab, scripts: Scripts): Promise<void> {
  for (let navigations = 0; navigations <= MAX_START_UP_NAVIGATIONS; navigations++) {
    if (navigations > 0) await tab.waitForLoad();
    try {
      return await runUntilDrawn(tab, scripts);
    } catch (error) {
      const hasNavigated = /navigated|context/i.test(getMessage(error));
      if (!hasNavigated) throw error;
    }
  }
  throw new PageFailure("the page keeps reloading as it starts.");
}
