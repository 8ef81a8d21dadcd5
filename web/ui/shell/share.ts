import { type Experiment, writeLink } from "../../lab/experiment/index.ts";
import { LIMITS } from "../../lab/limits.ts";
import { duration } from "../../lab/text/index.ts";
import { startLoop } from "../../time/index.ts";
import { button, copy, download, h } from "../dom/index.ts";
import type { Page } from "../page/index.ts";
import type { Player } from "../player/index.ts";

const RECORDING_SECONDS = 10;

/**
 * The experiment up to this moment. A file holds one set of settings, so a run whose settings
 * changed on the way is first replayed under the present ones, to match.
 */
function upToNow(player: Player): { experiment: Experiment; caveat: string } {
  const { replayable, input } = player.recorded;
  const experiment = { ...player.experiment, input };
  const time = Math.min(Number(player.run.lanes[0].time.toFixed(9)), LIMITS.seconds);
  const caveat = replayable
    ? ""
    : " The settings changed during this run, so the page replays it with the present ones.";
  player.pause();
  if (!replayable) player.replay(time);
  const seconds = time >= 0.001 ? time : experiment.seconds;
  return { experiment: { ...experiment, seconds, view: { ...experiment.view, at: time } }, caveat };
}

const addressOf = (fragment: string): string => `${location.href.split("#")[0]}#${fragment}`;

/** A lesson or another tab brings its own contents, so its link is only its place. */
async function copyPlace(player: Player, place: string): Promise<void> {
  if (await copy(addressOf(place)))
    player.say(`Copied a link to this ${place.includes("lesson=") ? "lesson" : "tab"}.`);
}

async function copyLink(player: Player, asEmbed: boolean): Promise<void> {
  const { experiment, caveat } =
    player.paused && !asEmbed
      ? upToNow(player)
      : {
          experiment: {
            ...player.experiment,
            input: player.recorded.input,
            view: { ...player.experiment.view, at: null },
          },
          caveat: "",
        };
  const link = await writeLink(experiment);
  if (!link)
    return player.say(
      "The recorded input or capture is too long for a link. Save the experiment instead, or reset.",
      true,
    );
  const url = addressOf(asEmbed ? `embed=1&${link}` : link);
  const embed = `<iframe src="${url.replaceAll("&", "&amp;")}" title="Timestep Lab" width="800" height="500" style="border:0"></iframe>`;
  if (!(await copy(asEmbed ? embed : url))) return;
  const { at } = experiment.view;
  player.say(
    asEmbed
      ? "Copied an iframe."
      : `Copied a link that ${at === null ? "plays from the start" : `opens paused at ${duration(at)}`}.${caveat}`,
  );
}

async function saveExperiment(player: Player): Promise<void> {
  const { experiment, caveat } = upToNow(player);
  const { writeExperiment } = await import("../../lab/experiment/file.ts");
  const name = `${experiment.scene}-experiment.json`;
  const file = new Blob([writeExperiment(experiment)]);
  if (file.size > LIMITS.experimentBytes)
    return player.say(
      `Its captures make this experiment larger than ${LIMITS.experimentBytes / 2 ** 20} MB, which is the limit.`,
      true,
    );
  download(name, file);
  player.say(
    `Saved ${duration(experiment.seconds)}. "timestep-lab stress ${name}" replays it${experiment.stepping === "fixed" ? ", to the first lane's hash" : ""}.${caveat}`,
  );
}

function recordScreen(player: Player): void {
  player.say(`Recording this screen's frames for ${RECORDING_SECONDS} s…`);
  const lines = ["frame_ms"];
  const loop = startLoop({
    render(_alpha, { unscaledDelta, unscaledTime }) {
      if (unscaledDelta > 0) lines.push((unscaledDelta * 1000).toFixed(3));
      if (unscaledTime < RECORDING_SECONDS) return;
      loop.stop();
      download("screen-frames.csv", `${lines.join("\n")}\n`);
      player.say(`Saved ${lines.length - 1} frames. Drop the file on the page to replay it.`);
    },
  });
}

/** The menu for everything that goes into or out of the page. Files may also be dropped anywhere on it. */
export function shareMenu(
  { player, playerView: { viewport }, address }: Page,
  beforeOpening: () => void,
): HTMLElement[] {
  async function open(files: FileList | null | undefined): Promise<void> {
    const chosen = [...(files ?? [])];
    const { openFile } = await import("./open-file.ts");
    for (const file of chosen) {
      beforeOpening();
      await openFile(player, file);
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
    button(
      "Copy link",
      () => void (address.place ? copyPlace(player, address.place) : copyLink(player, false)),
    ),
    button("Copy embed code", () => void copyLink(player, true)),
    button("Save picture", () =>
      viewport.photograph().toBlob((png) => png && download(`${player.experiment.scene}.png`, png)),
    ),
    button("Save experiment", () => void saveExperiment(player)),
    button("Open experiment or capture…", () => picker.click()),
    button("Record this screen's timing", () => recordScreen(player)),
  );
  return [h("button", { type: "button", popovertarget: "share" }, "Share"), menu, picker];
}
