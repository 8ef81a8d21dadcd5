// What rewritten scripts call, to log a line's changes or to hold it back. See source/rewrite.ts for their side.

import { clock } from "./clock.ts";
import type { SiteLog, SiteTrial } from "./recording.ts";
import { tracks } from "./tracks.ts";

const MOST_SAMPLES = 400;
const MOST_TRIED = 80;
/** Engines average dt over some ten frames, so it takes that long for it to reach 0. */
const SETTLING_FRAMES = 14;
const TRIAL_FRAMES = 4;
/** A line that runs so often while held back may be what ends a loop. */
const MOST_HELD = 50_000;

interface Site extends SiteLog {
  /** A call, a change of a value by its own value, or anything else. */
  readonly role: "call" | "step" | "other";
  readonly own: boolean;
  readonly depth: number;
  frame: number;
  /** Its last step in a real frame. */
  usual: number;
  held: boolean;
  /** For a call: it asks for the next frame, so holding it back would end the game. */
  vital: boolean;
}

const sites = new Map<number, Site>();
const calls: { site: Site; requests: number }[] = [];
let [unrounded, heldRuns] = [0 as unknown, 0];

function siteOf(id: number, role: Site["role"]): Site {
  const caller = calls[calls.length - 1]?.site.site ?? -1;
  const key = id * 2 ** 24 + caller + 1;
  let site = sites.get(key);
  if (!site) {
    // The lowest bit of an ID says whose code it is.
    site = {
      site: id,
      caller,
      since: tracks.time,
      role,
      own: id % 2 === 1,
      depth: calls.length,
      frame: -1,
      usual: 0,
      held: false,
      vital: false,
      times: [],
      before: [],
      after: [],
    };
    sites.set(key, site);
  }
  return site;
}

function log(site: Site, before: number, after: number): void {
  if (site.frame === clock.frames || tracks.time < 0 || !Number.isFinite(before + after)) return;
  site.frame = clock.frames;
  if (site.times.length >= MOST_SAMPLES) return;
  site.times.push(tracks.time);
  site.before.push(before);
  site.after.push(after);
}

const numberIn = (value: unknown): number =>
  typeof value === "number"
    ? value
    : typeof value === "boolean"
      ? Number(value)
      : typeof value === "string"
        ? Number(/-?\d*\.?\d+/.exec(value.slice(0, 40))?.[0])
        : NaN;

export const hooks = {
  step(id: number, before: unknown, after: unknown): unknown {
    if (typeof before !== "number" || typeof after !== "number" || before === after) return after;
    const site = siteOf(id, "step");
    if (site.held && heldRuns++ < MOST_HELD) return before;
    log(site, before, after);
    return after;
  },
  plus: (value: number | bigint, by: number): unknown =>
    typeof value === "bigint" ? value + BigInt(by) : Number(value) + by,
  reset(id: number, before: unknown, after: unknown): unknown {
    if (before !== after) log(siteOf(id, "other"), numberIn(before), numberIn(after));
    return after;
  },
  put(id: number, value: unknown): unknown {
    const number = numberIn(value);
    if (Number.isNaN(number)) return value;
    const site = siteOf(id, "other");
    log(site, site.after[site.after.length - 1] ?? number, number);
    return value;
  },
  raw(value: unknown): unknown {
    unrounded = value;
    return value;
  },
  rounded(id: number, value: number): number {
    if (typeof unrounded === "number" && unrounded !== 0) log(siteOf(id, "other"), unrounded, value);
    return value;
  },
  enter(id: number): boolean {
    const site = siteOf(id, "call");
    if (site.held) return false;
    log(site, 0, 0);
    return calls.push({ site, requests: clock.requests }) > 0;
  },
  leave(): void {
    const call = calls.pop();
    if (call && call.requests !== clock.requests) call.site.vital = true;
  },
};

/** A throw skips `leave`. */
export function endTask(): void {
  calls.length = heldRuns = 0;
}

export function siteLogs(): SiteLog[] {
  return [...sites.values()]
    .filter(({ times }) => times.length > 0)
    .map(({ site, caller, since, times, before, after }) => ({ site, caller, since, times, before, after }));
}

const lastStep = ({ before, after }: Site): number =>
  Math.abs(after[after.length - 1] - before[before.length - 1]) || 0;

function forget(): void {
  for (const site of sites.values()) {
    site.usual = lastStep(site);
    site.times.length = site.before.length = site.after.length = 0;
  }
}

/** It changes something in frame after frame, by more than dt would, and that is no scratch value, which would start the same each time. */
function isRestless(site: Site): boolean {
  const { role, before, usual } = site;
  return (
    role === "step" &&
    before.length >= 3 &&
    before[before.length - 1] !== before[before.length - 2] &&
    lastStep(site) > 0.02 * usual
  );
}

export async function trySites(
  span: number,
  idle: (count: number) => Promise<unknown>,
): Promise<SiteTrial[]> {
  const hold = (which: (site: Site) => boolean): void => {
    for (const site of sites.values()) site.held ||= isRestless(site) && which(site);
  };
  forget();
  await idle(3);
  hold(({ own, caller }) => own || caller >= 0);
  await idle(SETTLING_FRAMES);
  hold(() => true);

  const start = clock.frames;
  await idle(TRIAL_FRAMES + 1);
  const trials: SiteTrial[] = [
    { site: -1, caller: -1, held: false, depth: 0, from: start, to: clock.frames },
  ];
  async function attempt(tried: Site, frames: number): Promise<void> {
    const [from, logged] = [clock.frames, tried.times.length];
    tried.held = !tried.held;
    await idle(frames);
    const { site, caller, depth, held } = tried;
    tried.held = !held;
    // What is drawn may be a frame behind.
    await idle(1);
    if (held || (tried.times.length - logged >= frames / 2 && isRestless(tried)))
      trials.push({ site, caller, held, depth, from, to: clock.frames });
  }
  const restless = [...sites.values()]
    .filter(({ held }) => held)
    .sort((a, b) => Number(b.own) - Number(a.own));
  const counts = ({ before, after }: Site): boolean => Math.abs(after[0] - before[0]) === 1;
  for (const site of restless.slice(0, MOST_TRIED)) await attempt(site, TRIAL_FRAMES);
  if (span > TRIAL_FRAMES) for (const site of restless.filter(counts).slice(0, 6)) await attempt(site, span);
  // Last, since holding back a call may spoil the picture.
  // Whatever still moves does so inside a call that was not rewritten, or by way of other variables.
  const running = [...sites.values()].filter(
    ({ role, vital, frame }) => role === "call" && !vital && frame === clock.frames,
  );
  for (const site of running.sort((a, b) => b.depth - a.depth).slice(0, MOST_TRIED / 2))
    await attempt(site, TRIAL_FRAMES);
  return trials;
}
