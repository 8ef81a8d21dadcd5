import { h, icon, setText } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

/** Play, step, reset, and the timeline to scrub back along. */
export function transport(player: Player): HTMLElement {
  const key = (
    name: Parameters<typeof icon>[0],
    label: string,
    onclick: (event: MouseEvent) => void,
  ): HTMLButtonElement =>
    h("button", { type: "button", class: "icon", "aria-label": label, title: label, onclick }, icon(name));
  const stepper = (name: "back" | "forward", by: number): HTMLButtonElement => {
    const element = key(name, `Step ${name}`, ({ shiftKey }) =>
      player.move(shiftKey ? "frames" : "steps", by),
    );
    element.title += " (with Shift, a whole frame)";
    return element;
  };

  const play = key("pause", "Pause", () => (player.paused ? player.play() : player.pause()));
  const scrubber = h("input", { type: "range", "aria-label": "Timeline", step: "any" });
  scrubber.addEventListener("input", () => player.seek(scrubber.valueAsNumber));
  const parted = h("button", {
    type: "button",
    class: "parted",
    "aria-label": "Go to where the lanes first parted",
    title: "Where the lanes first parted",
    onclick: () => player.seek(player.timeline.divergedMs ?? 0),
  });
  const time = h("span", { class: "time", title: "Game time" });

  let shownPaused = false;
  let shownMs = NaN;
  function update(): void {
    const { earliestMs, endMs, nowMs, divergedMs: partedMs } = player.timeline;
    shownMs = nowMs;
    Object.assign(scrubber, { min: earliestMs, max: Math.max(endMs, earliestMs + 1), valueAsNumber: nowMs });
    scrubber.disabled = endMs <= earliestMs;
    parted.hidden = partedMs === undefined || partedMs < earliestMs;
    parted.style.setProperty(
      "--at",
      String(((partedMs ?? 0) - earliestMs) / Math.max(endMs - earliestMs, 1)),
    );
    setText(time, `${player.run.lanes[0].time.toFixed(2)} s`);
    scrubber.setAttribute("aria-valuetext", time.textContent ?? "");
  }
  player.on("readout", update);
  player.on("frame", () => {
    if (player.paused && player.timeline.nowMs !== shownMs) update();
    if (shownPaused === player.paused) return;
    shownPaused = player.paused;
    play.replaceChildren(icon(shownPaused ? "play" : "pause"));
    play.ariaLabel = play.title = shownPaused ? "Play" : "Pause";
  });
  update();

  const reset = key("reset", "Reset", () => player.reset());
  const timeline = h("div", { class: "timeline" }, scrubber, parted);
  return h(
    "div",
    { class: "transport" },
    play,
    stepper("back", -1),
    stepper("forward", 1),
    reset,
    timeline,
    time,
  );
}
