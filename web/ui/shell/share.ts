// The Share menu: everything that goes into or out of the page.
import { writeLink } from "../../lab/experiment/index.ts";
import { startLoop } from "../../time/index.ts";
import { LIMITS } from "../../util/limits.ts";
import { formatDuration, formatList, getMessage } from "../../util/text/index.ts";
import { copyText, createButton, download, h } from "../dom/index.ts";
import { buildAddress, type Page } from "../page/index.ts";
import type { Player } from "../player/index.ts";

/** Long enough to catch a few hitches, and short enough to wait for. */
const SCREEN_RECORDING_SECONDS = 10;

const TOO_LONG_TO_REPLAY = "The run is too long to replay, so it holds only the current settings.";

function describeLinkOverflow({ experiment }: Player): string {
  const hasCapture = experiment.displays.some(({ frameMs }) => frameMs);
  return `${hasCapture ? "A capture" : "The scene's code"} is too long for a link`;
}

/** A lesson or another tab loads its own contents, so its link needs only the route. */
async function copyRouteLink(player: Player, route: string): Promise<void> {
  const lessonDidNotFit = route.endsWith("own=");
  if (lessonDidNotFit) player.showMessage("This lesson is too long for a link. Send its file instead.", true);
  else if (await copyText(buildAddress(route)))
    player.showMessage(`Copied a link to this ${route.includes("=lessons") ? "lesson" : "tab"}.`);
}

/** Nothing is awaited before the copy, since Safari allows copying only straight after a click. */
async function copyRunLink(player: Player): Promise<void> {
  const { paused, logIsComplete } = player;
  const replayLink = writeLink(player.record(paused));
  const link = replayLink ?? writeLink(player.experiment);
  if (!link) {
    player.showMessage(
      `${describeLinkOverflow(player)}, so none was copied. Save the experiment instead.`,
      true,
    );
    return;
  }
  const wasCopied = await copyText(buildAddress(link));
  if (!logIsComplete) player.showMessage(`Copied a link. ${TOO_LONG_TO_REPLAY}`, true);
  else if (!replayLink) {
    player.showMessage(
      "The recording is too long for a link, so this one holds only the current settings. Save the experiment to keep it all.",
      true,
    );
  } else if (wasCopied) {
    const opensAt = `opens paused at ${formatDuration(player.run.lanes[0].time)}`;
    player.showMessage(`Copied a link that ${paused ? opensAt : "replays this run from its start"}.`);
  }
}

async function copyEmbedCode(player: Player): Promise<void> {
  const candidates = [player.toScript(true), player.toScript(false), player.experiment];
  const links = candidates.map(writeLink);
  const link = links.find(Boolean);
  if (!link) {
    player.showMessage(`${describeLinkOverflow(player)}, so nothing was copied.`, true);
    return;
  }
  const url = buildAddress(`embed=1&${link}`).replaceAll("&", "&amp;");
  const html = `<iframe src="${url}" title="Timestep Lab" style="width:100%;height:500px;border:0"></iframe>`;
  const { input, recording } = candidates[links.indexOf(link)];
  const extras = [input.length > 0 ? "the pointer's input" : [], recording ? "the hitches" : []].flat();
  const included = `with ${extras.length > 0 ? formatList(extras) : "nothing recorded"}`;
  if (await copyText(html))
    player.showMessage(`Copied an iframe that plays the current settings from the start, ${included}.`);
}

async function saveExperiment(player: Player): Promise<void> {
  const experiment = player.record(true);
  const { writeExperiment } = await import("../../lab/experiment/file.ts");
  const name = `${experiment.scene}-experiment.json`;
  const file = new Blob([writeExperiment(experiment)]);
  if (file.size > LIMITS.experimentBytes) {
    const limit = `${LIMITS.experimentBytes / 2 ** 20} MB`;
    player.showMessage(`This experiment is larger than the limit of ${limit}, so it was not saved.`, true);
    return;
  }
  download(name, file);
  const command = `"timestep-lab stress ${name}"`;
  if (!player.logIsComplete) player.showMessage(`Saved. ${TOO_LONG_TO_REPLAY}`, true);
  else if (experiment.recording)
    player.showMessage(`Saved. ${command} replays it to this moment, with exactly the same result.`);
  else
    player.showMessage(`Saved the settings. ${command} runs them for ${formatDuration(experiment.seconds)}.`);
}

function recordScreenTiming(player: Player): void {
  player.showMessage(`Recording this screen's frames for ${SCREEN_RECORDING_SECONDS} s…`);
  const frameTimes: string[] = [];
  const loop = startLoop({
    render(_alpha, { unscaledDelta, unscaledTime }) {
      if (unscaledDelta > 0) frameTimes.push((unscaledDelta * 1000).toFixed(3));
      if (unscaledTime < SCREEN_RECORDING_SECONDS) return;
      loop.stop();
      download("screen-frames.csv", `frame_ms\n${frameTimes.join("\n")}\n`);
      player.showMessage(`Saved ${frameTimes.length} frames. Drop the file on the page to replay it.`);
    },
  });
}

/** Opens files that are dropped anywhere on the page, and returns a hidden input that opens files too. */
function acceptFiles(page: Page, showPicture: () => void): HTMLInputElement {
  async function openFiles(list: FileList | null): Promise<void> {
    // Copied before the await, since the browser empties the list afterward.
    const files = [...(list ?? [])];
    const { openFile } = await import("./open-file.ts");
    for (const file of files) await openFile(page, file, showPicture);
  }
  const picker = h("input", { type: "file", hidden: true });
  picker.addEventListener("change", () => {
    void openFiles(picker.files);
    picker.value = "";
  });
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void openFiles(event.dataTransfer.files);
  });
  return picker;
}

export function createShareMenu(page: Page, showPicture: () => void): HTMLElement[] {
  const { player, address } = page;
  const picker = acceptFiles(page, showPicture);
  const copyLink = (): Promise<void> =>
    address.route ? copyRouteLink(player, address.route) : copyRunLink(player);
  /** Each of these loads its code only when it is chosen. */
  const createSaveButton = (label: string, title: string, save: () => Promise<void>): HTMLElement =>
    createButton(
      label,
      () => void save().catch((error: unknown) => player.showMessage(getMessage(error), true)),
      { title },
    );
  const pictureButtons = [
    createSaveButton("Save picture", "This moment, as a PNG file of any size.", async () =>
      (await import("../save/picture.ts")).savePicture(page),
    ),
    createSaveButton("Save clip", "A smooth video of this run.", async () =>
      (await import("../save/clip.ts")).saveClip(player),
    ),
    createSaveButton(
      "Export",
      "Your scene's code as a JavaScript module with no dependencies, for your own site.",
      async () => (await import("../save/export.ts")).saveExport(player),
    ),
  ];
  const menu = h(
    "div",
    { id: "share", class: "menu", popover: true, onclick: () => menu.hidePopover() },
    createButton("Copy link", () => void copyLink(), { title: "A link that replays what you see." }),
    createButton("Copy embed code", () => void copyEmbedCode(player), {
      title: "HTML for an iframe that plays this scene in another page.",
    }),
    ...pictureButtons,
    createButton("Save experiment", () => void saveExperiment(player), {
      title: "A JSON file with the settings and the recording of this run.",
    }),
    createButton("Open experiment, lesson, scene or capture…", () => picker.click(), {
      title:
        "Open a saved file, or a capture of a real game's frame times. You can also drop it on the page.",
    }),
    createButton("Make a lesson", () => page.openLessonBuilder(), {
      title: "Build a lesson from your own scenes and text.",
    }),
    createButton("Record this screen's timing", () => recordScreenTiming(player), {
      title: `Save ${SCREEN_RECORDING_SECONDS} s of your screen's frame times, to replay as a lane.`,
    }),
  );
  menu.addEventListener("beforetoggle", () => {
    // Some tabs take the picture's place, and it then has no size.
    for (const button of pictureButtons) button.hidden = page.playerView.viewport.area.clientHeight === 0;
  });
  const title = "Copy a link, save a file, or open one.";
  return [h("button", { type: "button", popovertarget: "share", title }, "Share"), menu, picker];
}
