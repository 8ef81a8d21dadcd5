import { writeLink } from "../../lab/experiment/index.ts";
import { startLoop } from "../../time/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { formatDuration } from "../../util/text/index.ts";
import { button, copy, download, h } from "../dom/index.ts";
import { buildAddress, type Page } from "../page/index.ts";
import type { Player } from "../player/index.ts";

const RECORDING_SECONDS = 10;

const TOO_LONG_TO_REPLAY = "The run is too long to replay, so it holds only the present settings.";

const tooLong = ({ experiment }: Player): string =>
  `${experiment.displays.some(({ frameMs }) => frameMs) ? "A capture" : "The source"} is too long for a link`;

/** A lesson or another tab brings its own contents, so its link is only its place. */
async function copyPlace(player: Player, place: string): Promise<void> {
  if (place.endsWith("own="))
    player.showMessage("This lesson is too long for a link. Send its file instead.", true);
  else if (await copy(buildAddress(place)))
    player.showMessage(`Copied a link to this ${place.includes("=lessons") ? "lesson" : "tab"}.`);
}

/** Nothing here waits before it copies, since Safari allows that only straight after the click. */
async function copyLink(player: Player): Promise<void> {
  const { paused, logIsComplete: whole } = player;
  const replay = writeLink(player.record(paused));
  const link = replay ?? writeLink(player.experiment);
  if (!link)
    return player.showMessage(`${tooLong(player)}, so none was copied. Save the experiment instead.`, true);
  if (!(await copy(buildAddress(link))) && replay && whole) return;
  if (!whole) player.showMessage(`Copied a link. ${TOO_LONG_TO_REPLAY}`, true);
  else if (!replay)
    player.showMessage(
      "The recording is too long for a link, so this one holds only the present settings. Save the experiment to keep it all.",
      true,
    );
  else
    player.showMessage(
      `Copied a link that ${paused ? `opens paused at ${formatDuration(player.run.lanes[0].time)}` : "replays this run from its start"}.`,
    );
}

async function copyEmbed(player: Player): Promise<void> {
  const recorded = player.record(false);
  // A run that nothing but the pointer has shaped is worth showing with its input.
  const played = recorded.recording?.events.length
    ? undefined
    : writeLink({ ...player.experiment, input: recorded.input });
  const link = played ?? writeLink(player.experiment);
  if (!link) return player.showMessage(`${tooLong(player)}, so nothing was copied.`, true);
  const url = buildAddress(`embed=1&${link}`).replaceAll("&", "&amp;");
  if (
    await copy(`<iframe src="${url}" title="Timestep Lab" style="width:100%;height:500px;border:0"></iframe>`)
  )
    player.showMessage(
      `Copied an iframe that plays the present settings from the start, ${played && recorded.input.length > 0 ? "with the pointer's input" : "with nothing recorded"}.`,
    );
}

async function saveExperiment(player: Player): Promise<void> {
  const experiment = player.record(true);
  const { writeExperiment } = await import("../../lab/experiment/file.ts");
  const name = `${experiment.scene}-experiment.json`;
  const file = new Blob([writeExperiment(experiment)]);
  if (file.size > LIMITS.experimentBytes)
    return player.showMessage(
      `This experiment is larger than ${LIMITS.experimentBytes / 2 ** 20} MB, which is the limit, so it was not saved.`,
      true,
    );
  download(name, file);
  const command = `"timestep-lab stress ${name}"`;
  if (!player.logIsComplete) player.showMessage(`Saved. ${TOO_LONG_TO_REPLAY}`, true);
  else if (experiment.recording)
    player.showMessage(`Saved. ${command} replays it to this moment, with the same verdict and hashes.`);
  else
    player.showMessage(`Saved the settings. ${command} runs them for ${formatDuration(experiment.seconds)}.`);
}

function recordScreen(player: Player): void {
  player.showMessage(`Recording this screen's frames for ${RECORDING_SECONDS} s…`);
  const lines = ["frame_ms"];
  const loop = startLoop({
    render(_alpha, { unscaledDelta, unscaledTime }) {
      if (unscaledDelta > 0) lines.push((unscaledDelta * 1000).toFixed(3));
      if (unscaledTime < RECORDING_SECONDS) return;
      loop.stop();
      download("screen-frames.csv", `${lines.join("\n")}\n`);
      player.showMessage(`Saved ${lines.length - 1} frames. Drop the file on the page to replay it.`);
    },
  });
}

/** The menu for everything that goes into or out of the page. Files may also be dropped anywhere on it. */
export function shareMenu(page: Page, showPicture: () => void): HTMLElement[] {
  const {
    player,
    playerView: { viewport },
    address,
  } = page;
  async function open(files: FileList | null | undefined): Promise<void> {
    const chosen = [...(files ?? [])];
    const { openFile } = await import("./open-file.ts");
    for (const file of chosen) {
      await openFile(page, file, showPicture);
    }
  }
  const picker = h("input", { type: "file", hidden: true });
  picker.addEventListener("change", () => {
    void open(picker.files);
    picker.value = "";
  });
  document.addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void open(event.dataTransfer.files);
  });

  const menu = h(
    "div",
    { id: "share", class: "menu", popover: true, onclick: () => menu.hidePopover() },
    button("Copy link", () => void (address.route ? copyPlace(player, address.route) : copyLink(player))),
    button("Copy embed code", () => void copyEmbed(player)),
    button("Save picture", () =>
      viewport.photograph().toBlob((png) => png && download(`${player.experiment.scene}.png`, png)),
    ),
    button("Save experiment", () => void saveExperiment(player)),
    button("Open experiment, lesson, scene or capture…", () => picker.click()),
    button("Make a lesson", () => page.openLessonBuilder()),
    button("Record this screen's timing", () => recordScreen(player)),
  );
  return [h("button", { type: "button", popovertarget: "share" }, "Share"), menu, picker];
}
