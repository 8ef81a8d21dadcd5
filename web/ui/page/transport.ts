import { TERMS } from "../../lab/report/index.ts";
import { createIcon, h, type IconName, setText } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

function createIconButton(
  icon: IconName,
  label: string,
  title: string,
  onclick: (event: MouseEvent) => void,
): HTMLButtonElement {
  return h(
    "button",
    { type: "button", class: "icon", "aria-label": label, title, onclick },
    createIcon(icon),
  );
}

function createPlayButton(player: Player): HTMLButtonElement {
  const element = createIconButton("pause", "Pause", "Pause or play.", () => player.togglePause());
  let showsPaused = false;
  player.on("frame", () => {
    if (showsPaused === player.paused) return;
    showsPaused = player.paused;
    element.replaceChildren(createIcon(showsPaused ? "play" : "pause"));
    element.ariaLabel = showsPaused ? "Play" : "Pause";
  });
  return element;
}

function createStepButton(player: Player, direction: "back" | "forward"): HTMLButtonElement {
  const title = `Go ${direction} by one step of the first lane, or with Shift by one frame.`;
  return createIconButton(direction, `Step ${direction}`, title, ({ shiftKey }) =>
    player.seekBy(shiftKey ? "frames" : "steps", direction === "back" ? -1 : 1),
  );
}

/** The scrubber, its marker for where the lanes diverged, and the game time. */
function createTimeline(player: Player): HTMLElement[] {
  const scrubber = h("input", {
    type: "range",
    step: "any",
    "aria-label": "Timeline",
    title: "Drag to rewind to any earlier moment.",
    oninput: () => player.seek(scrubber.valueAsNumber),
  });
  const marker = h("button", {
    type: "button",
    class: "divergence-marker",
    "aria-label": "Go to where the lanes first diverged",
    title: "The lanes first diverged here. Click to go there.",
    onclick: () => player.seek(player.timeline.divergedMs ?? 0),
  });
  const time = h("span", { class: "time", title: `Game time: ${TERMS["Game time"]}` });

  let shownMs = NaN;
  function update(): void {
    const { earliestMs, endMs, nowMs, divergedMs } = player.timeline;
    const lengthMs = Math.max(endMs - earliestMs, 1);
    shownMs = nowMs;
    scrubber.min = String(earliestMs);
    scrubber.max = String(Math.max(endMs, earliestMs + 1));
    scrubber.valueAsNumber = nowMs;
    scrubber.disabled = endMs <= earliestMs;
    marker.hidden = divergedMs === undefined || divergedMs < earliestMs;
    marker.style.setProperty("--position", String(((divergedMs ?? 0) - earliestMs) / lengthMs));
    setText(time, `${player.run.lanes[0].time.toFixed(2)} s`);
    scrubber.ariaValueText = time.textContent;
  }
  player.on("readout", update);
  player.on("frame", () => {
    if (player.paused && player.timeline.nowMs !== shownMs) update();
  });
  update();
  return [h("div", { class: "timeline" }, scrubber, marker), time];
}

/** The playback controls: play, step, reset and the timeline. */
export function createTransport(player: Player): HTMLElement {
  return h(
    "div",
    { class: "transport" },
    createPlayButton(player),
    createStepButton(player, "back"),
    createStepButton(player, "forward"),
    createIconButton("reset", "Reset", "Start the scene again with the current settings.", () =>
      player.reset(),
    ),
    ...createTimeline(player),
  );
}
