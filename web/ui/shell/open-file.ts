import { AmbiguousProcess, type Capture, readCapture, summarise } from "../../displays/captures/index.ts";
import {
  describeLane,
  loadExperiment,
  looksLikeExperiment,
  readJson,
  readSceneSource,
  withScene,
  writeLink,
} from "../../lab/experiment/index.ts";
import { isLesson, loadLesson } from "../../lessons/own-lesson.ts";
import { loadScene } from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import {
  assertFileSize,
  formatCount,
  formatDuration,
  formatNumber,
  getMessage,
  toPrintable,
} from "../../util/text/index.ts";
import { button, h, showDialog } from "../dom/index.ts";
import type { Page } from "../page/index.ts";
import { SURVEY_LABEL, showSurvey } from "../panel/index.ts";
import type { MessageAction, Player } from "../player/index.ts";

/** Asks a question in a dialog. Undefined if that is closed instead. */
function choose<Choice>(
  question: string,
  choices: readonly (readonly [label: string, choice: Choice])[],
): Promise<Choice | undefined> {
  return new Promise((resolve) => {
    const buttons = choices.map(([label, choice]) =>
      button(label, () => {
        resolve(choice);
        dialog.close();
      }),
    );
    const dialog = showDialog(question, h("div", { class: "choices" }, ...buttons));
    dialog.addEventListener("close", () => resolve(undefined));
  });
}

async function captureIn(file: File, process?: string): Promise<Capture | undefined> {
  try {
    return await readCapture(file.stream(), process);
  } catch (error) {
    if (!(error instanceof AmbiguousProcess)) throw error;
    const chosen = await choose(
      "Which application?",
      error.choices.map(({ label, process }) => [label, process]),
    );
    return chosen === undefined ? undefined : captureIn(file, chosen);
  }
}

/** Adds a lane for a capture or, where there is no room, asks which lane it should replace. Returns what to say. */
async function addCapture(player: Player, name: string, capture: Capture): Promise<string | undefined> {
  const { displays } = player.requested;
  const index =
    displays.length < LIMITS.lanesInPage
      ? displays.length
      : await choose(
          `The page holds ${LIMITS.lanesInPage} lanes. Which should ${name} replace?`,
          displays.map((lane, index) => [`Lane ${index + 1}: ${describeLane(lane)}`, index]),
        );
  if (index === undefined) return undefined;
  const lanes = player.requested.displays.toSpliced(index, 1, { display: name, frameMs: capture.frameMs });
  if (!(await player.update({ displays: lanes }))) return undefined;
  const { frames, seconds, percentilesMs, hitches, notes } = summarise(capture);
  const figures = `${formatCount(frames, "frame")} in ${formatDuration(seconds)}, median ${formatNumber(percentilesMs.p50)} ms, ${formatCount(hitches, "hitch", "hitches")}`;
  const unlinked =
    !writeLink(player.requested) &&
    "It is too long for a link: this tab keeps it, and Save experiment sends it.";
  return [`${name} is lane ${index + 1}: ${figures}. It repeats when it runs out.`, unlinked, ...notes]
    .filter(Boolean)
    .join(" ");
}

/** Opens an experiment, a lesson or a scene's source, or adds a capture as a lane. Whatever goes wrong, the page stays as it is. */
export async function openFile(page: Page, file: File, showPicture: () => void): Promise<void> {
  const { player } = page;
  const name = toPrintable(file.name);
  try {
    assertFileSize(file.size, LIMITS.fileBytes);
    const bytesOf = async (part: Blob): Promise<Uint8Array> => new Uint8Array(await part.arrayBuffer());
    let message: string | undefined;
    let offer: MessageAction | undefined;
    if (/\.m?js$/i.test(name)) {
      assertFileSize(file.size, LIMITS.sourceBytes);
      await loadScene({ scene: "custom" });
      const source = readSceneSource(await bytesOf(file));
      if (await player.open(withScene(player.requested, { source }))) message = `Opened ${name}.`;
    } else if (looksLikeExperiment(await bytesOf(file.slice(0, 100_000)))) {
      assertFileSize(file.size, LIMITS.experimentBytes);
      const data = readJson(await bytesOf(file));
      if (isLesson(data)) return page.openLesson(await loadLesson(data));
      if (await player.open(await loadExperiment(data))) message = `Opened ${name}.`;
    } else {
      const capture = await captureIn(file);
      message = capture && (await addCapture(player, name, capture));
      offer = capture && { label: SURVEY_LABEL, run: () => void showSurvey(name, capture.frameMs) };
    }
    if (!message) return;
    showPicture();
    player.showMessage(message, false, offer);
  } catch (error) {
    player.showMessage(`${name}: ${getMessage(error)}`, true);
  }
}
