// Opens a file that the user has picked or dropped: an experiment, a lesson, a scene's code or a capture.
import {
  AmbiguousProcessError,
  type Capture,
  readCapture,
  summariseCapture,
} from "../../displays/captures/index.ts";
import {
  describeLane,
  loadExperiment,
  looksLikeExperiment,
  readJson,
  readSceneSource,
  withScene,
  writeLink,
} from "../../lab/experiment/index.ts";
import { isLesson, loadLesson } from "../../lessons/custom-lesson.ts";
import { loadScene } from "../../sim/index.ts";
import { LIMITS } from "../../util/limits.ts";
import {
  assertFileSize,
  formatCount,
  formatDuration,
  formatNumber,
  getMessage,
  joinSentences,
  toPrintable,
} from "../../util/text/index.ts";
import { createButton, h, showDialog } from "../dom/index.ts";
import type { Page } from "../page/index.ts";
import { SURVEY_LABEL, showSurvey } from "../panel/index.ts";
import type { MessageAction, Player } from "../player/index.ts";

/** Enough of a file's start to tell an experiment from a capture, without reading a huge capture into memory. */
const SNIFFED_BYTES = 100_000;

/** What to tell the user about a file that has opened. */
interface Outcome {
  readonly message: string;
  readonly action?: MessageAction;
}

async function readBytes(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

/** Asks a question in a dialog. It resolves to undefined if the dialog is closed without an answer. */
function askUser<Value>(
  question: string,
  choices: readonly { label: string; value: Value }[],
): Promise<Value | undefined> {
  return new Promise((resolve) => {
    const buttons = choices.map(({ label, value }) =>
      createButton(label, () => {
        resolve(value);
        dialog.close();
      }),
    );
    const dialog = showDialog(question, h("div", { class: "choices" }, ...buttons));
    dialog.addEventListener("close", () => resolve(undefined));
  });
}

/** If the file has frames from several applications, this asks which one to read. */
async function readCaptureFile(file: File, process?: string): Promise<Capture | undefined> {
  try {
    return await readCapture(file.stream(), process);
  } catch (error) {
    if (!(error instanceof AmbiguousProcessError)) throw error;
    const choices = error.choices.map((choice) => ({ label: choice.label, value: choice.process }));
    const chosen = await askUser("Which application?", choices);
    return chosen === undefined ? undefined : readCaptureFile(file, chosen);
  }
}

/** The index of a new lane or, if there is no room for one, of the lane that the user chooses to replace. */
async function chooseLaneIndex(player: Player, captureName: string): Promise<number | undefined> {
  const { displays } = player.requested;
  if (displays.length < LIMITS.lanesInPage) return displays.length;
  return askUser(
    `The page holds ${LIMITS.lanesInPage} lanes. Which should ${captureName} replace?`,
    displays.map((lane, index) => ({ label: `Lane ${index + 1}: ${describeLane(lane)}`, value: index })),
  );
}

async function openCapture(getPlayer: () => Player, file: File, name: string): Promise<Outcome | undefined> {
  const capture = await readCaptureFile(file);
  if (!capture) return undefined;
  const player = getPlayer();
  const index = await chooseLaneIndex(player, name);
  if (index === undefined) return undefined;
  const displays = player.requested.displays.toSpliced(index, 1, { display: name, frameMs: capture.frameMs });
  if (!(await player.update({ displays }))) return undefined;
  const { frames, seconds, percentilesMs, hitches, notes } = summariseCapture(capture);
  const figures = `${formatCount(frames, "frame")} in ${formatDuration(seconds)}, median ${formatNumber(percentilesMs.p50)} ms, ${formatCount(hitches, "hitch", "hitches")}`;
  const message = joinSentences([
    `${name} is lane ${index + 1}: ${figures}. It repeats when it runs out.`,
    !writeLink(player.requested) &&
      "It is too long for a link. This tab keeps it, and Save experiment includes it.",
    ...notes,
  ]);
  return { message, action: { label: SURVEY_LABEL, run: () => void showSurvey(name, capture.frameMs) } };
}

async function openSceneSource(
  getPlayer: () => Player,
  file: File,
  name: string,
): Promise<Outcome | undefined> {
  assertFileSize(file.size, LIMITS.sourceBytes);
  await loadScene({ scene: "custom" });
  const source = readSceneSource(await readBytes(file));
  const player = getPlayer();
  const opened = await player.open(withScene(player.requested, { source }));
  return opened ? { message: `Opened ${name}.` } : undefined;
}

async function openExperimentOrLesson(
  page: Page,
  getPlayer: () => Player,
  file: File,
  name: string,
): Promise<Outcome | undefined> {
  assertFileSize(file.size, LIMITS.experimentBytes);
  const data = readJson(await readBytes(file));
  if (isLesson(data)) {
    page.openLesson(await loadLesson(data));
    return undefined;
  }
  const experiment = await loadExperiment(data);
  const opened = await getPlayer().open(experiment);
  return opened ? { message: `Opened ${name}.` } : undefined;
}

/** `getPlayer` leaves any tab, so it is called only once the file has been read. */
async function openByKind(
  page: Page,
  getPlayer: () => Player,
  file: File,
  name: string,
): Promise<Outcome | undefined> {
  assertFileSize(file.size, LIMITS.fileBytes);
  if (/\.m?[jt]s$/i.test(name)) return openSceneSource(getPlayer, file, name);
  if (looksLikeExperiment(await readBytes(file.slice(0, SNIFFED_BYTES))))
    return openExperimentOrLesson(page, getPlayer, file, name);
  return openCapture(getPlayer, file, name);
}

/** If the file cannot be opened, this shows why, and the page stays as it was. */
export async function openFile(page: Page, file: File, showPicture: () => void): Promise<void> {
  const name = toPrintable(file.name);
  function getPlayer(): Player {
    showPicture();
    return page.player;
  }
  try {
    const outcome = await openByKind(page, getPlayer, file, name);
    if (outcome) page.player.showMessage(outcome.message, false, outcome.action);
  } catch (error) {
    page.player.showMessage(`${name}: ${getMessage(error)}`, true);
  }
}
