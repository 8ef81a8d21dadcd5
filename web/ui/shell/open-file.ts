import { AmbiguousProcess, type Capture, readCapture, summarise } from "../../lab/captures/index.ts";
import { readExperiment } from "../../lab/experiment/index.ts";
import { LIMITS } from "../../lab/limits.ts";
import {
  checkFileSize,
  decodeText,
  duration,
  figure,
  messageOf,
  printable,
  whole,
} from "../../lab/text/index.ts";
import { button, h, showDialog } from "../dom/index.ts";
import type { Player } from "../player/index.ts";

function isExperiment(bytes: Uint8Array): boolean {
  const text = decodeText(bytes);
  // Of the JSON objects that we read, only CapFrameX's has runs.
  return text.trimStart().startsWith("{") && !/"runs"\s*:/i.test(text);
}

async function replay(player: Player, name: string, capture: Capture): Promise<void> {
  const { frames, seconds, percentilesMs, hitches, notes } = summarise(capture);
  const kept = player.wanted.displays.slice(0, LIMITS.lanesInPage - 1);
  if (!(await player.update({ displays: [...kept, { display: name, frameMs: capture.frameMs }] }))) return;
  const figures = `${whole(frames)} frames in ${duration(seconds)}, median ${figure(percentilesMs.p50)} ms, ${hitches} ${hitches === 1 ? "hitch" : "hitches"}`;
  player.say(
    [`${name} is lane ${kept.length + 1}: ${figures}. It repeats when it runs out.`, ...notes].join(" "),
  );
}

/** Opens an experiment, or adds a capture as a lane. Whatever goes wrong, the running scene stays. */
export async function openFile(player: Player, file: File, process?: string): Promise<void> {
  const name = printable(file.name);
  try {
    checkFileSize(file.size, LIMITS.fileBytes);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (!isExperiment(bytes)) await replay(player, name, readCapture(bytes, process));
    else if (await player.open(readExperiment(bytes).experiment)) player.say(`Opened ${name}.`);
  } catch (error) {
    if (!(error instanceof AmbiguousProcess)) return player.say(`${name}: ${messageOf(error)}`, true);
    const choices = error.choices.map((choice) =>
      button(choice.label, () => {
        dialog.close();
        void openFile(player, file, choice.process);
      }),
    );
    const dialog = showDialog("Which application?", h("div", { class: "choices" }, ...choices));
  }
}
