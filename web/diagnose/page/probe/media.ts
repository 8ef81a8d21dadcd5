// Audio and video play in virtual time, and silently, since a rhythm game takes its clock from them.
import { getOrCreate } from "../../../util/objects.ts";
import { addTimer, clock, readClock } from "./clock.ts";
import { replaceAccessor, replaceMethods } from "./patch.ts";

/** How often Chromium sends `timeupdate`. */
const TIME_UPDATE_MS = 250;

interface Playback {
  /** The position in seconds at `sinceMs`. */
  position: number;
  /** It is undefined while paused. */
  sinceMs?: number;
  timers: number[];
}

const playbacks = new WeakMap<HTMLMediaElement, Playback>();
const getPlayback = (media: HTMLMediaElement): Playback =>
  getOrCreate(playbacks, media, () => ({ position: 0, timers: [] }));
const isPaused = (media: HTMLMediaElement): boolean => getPlayback(media).sinceMs === undefined;
const hasEnded = (media: HTMLMediaElement): boolean => getPosition(media) >= media.duration;

function getPosition(media: HTMLMediaElement): number {
  const { position, sinceMs } = getPlayback(media);
  const played =
    position + (sinceMs === undefined ? 0 : (media.playbackRate * (readClock() - sinceMs)) / 1000);
  const duration = media.duration || Infinity;
  return media.loop ? played % duration : Math.min(played, duration);
}

function sendEvents(media: HTMLMediaElement, types: string): void {
  for (const type of types.split(" ")) addTimer(() => media.dispatchEvent(new Event(type)), 0);
}

function setPlayback(media: HTMLMediaElement, position: number, isPlaying: boolean): void {
  for (const id of getPlayback(media).timers) clock.timers.remove(id);
  const timers: number[] = [];
  playbacks.set(media, { position, sinceMs: isPlaying ? clock.timerMs : undefined, timers });
  if (!isPlaying) return;
  timers.push(addTimer(() => sendEvents(media, "timeupdate"), TIME_UPDATE_MS, true));
  const remainingMs = (1000 * (media.duration - position)) / media.playbackRate;
  function end(): void {
    if (media.loop) return;
    setPlayback(media, media.duration, false);
    sendEvents(media, "timeupdate pause ended");
  }
  if (Number.isFinite(remainingMs)) timers.push(addTimer(end, Math.ceil(remainingMs)));
}

function replaceMediaElements(): void {
  const owner = HTMLMediaElement.prototype;
  replaceAccessor(owner, "paused", isPaused);
  replaceAccessor(owner, "ended", hasEnded);
  replaceAccessor(owner, "currentTime", getPosition, (media, position) => {
    setPlayback(media, Number(position), !isPaused(media));
    sendEvents(media, "seeking timeupdate seeked");
  });
  replaceMethods(owner, "play", async (media) => {
    if (!isPaused(media)) return;
    setPlayback(media, hasEnded(media) ? 0 : getPosition(media), true);
    sendEvents(media, "play playing");
  });
  replaceMethods(owner, "pause", (media) => {
    if (isPaused(media)) return;
    setPlayback(media, getPosition(media), false);
    sendEvents(media, "pause");
  });
}

export function installMediaClocks(): void {
  replaceMediaElements();
  const startTimes = new WeakMap<BaseAudioContext, number>();
  const getContextTime = (context: BaseAudioContext): number =>
    (readClock() - getOrCreate(startTimes, context, () => clock.timerMs)) / 1000;
  replaceAccessor(BaseAudioContext.prototype, "currentTime", getContextTime);
  replaceMethods(AudioContext.prototype, "getOutputTimestamp", (context) => ({
    contextTime: getContextTime(context),
    performanceTime: readClock(),
  }));
}
