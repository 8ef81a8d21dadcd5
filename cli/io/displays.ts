// The --display and --process flags, which stress, check and audit share.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { type Capture, readCapture } from "../../web/displays/captures/index.ts";
import { type DisplayChoice, SCREEN } from "../../web/displays/index.ts";
import { LIMITS } from "../../web/util/limits.ts";
import { InputError } from "../../web/util/text/index.ts";
import { streamFileUpTo } from "./files.ts";

export interface DisplayFlags {
  display?: string[];
  /** The application to take from a capture that holds several. */
  process?: string;
}

export const PROCESS_HELP = "the application to use, if a frame-time log has several";

export const DISPLAYS_HELP = `Displays:
  A display is a frame rate in fps, with any of these options after it, or the
  path of a frame-time log ("timestep-lab help capture" lists the formats).
    60,jitter=4      each frame comes up to 4 ms early or late
    60,hitch=500@2   the frame at 2 s takes 500 ms longer
    60,timer=1       the game's timer has a resolution of 1 ms
    60,switch=144@3  the frame rate changes to 144 fps at 3 s
    60,cost=20       each step takes 20 ms to compute`;

export function readCaptureFile(path: string, application?: string): Promise<Capture> {
  return streamFileUpTo(path, LIMITS.fileBytes, (bytes) => readCapture(bytes, application));
}

/** Text that only looks like a path counts too, so that a mistyped file name is reported as a missing file. */
function isCapturePath(text: string): boolean {
  const isSimulatedDisplay = text === SCREEN || /^[\d.]+($|,\w+=)/.test(text);
  return !isSimulatedDisplay && (existsSync(text) || /[/\\]|\.[a-z]+$/i.test(text));
}

/** `displays` is undefined if no --display was given. `notes` says what was assumed in reading any captures. */
export async function readDisplays(
  flags: DisplayFlags,
): Promise<{ displays?: DisplayChoice[]; notes: string[] }> {
  const notes: string[] = [];
  if (!flags.display) return { notes };
  if (flags.display.length > LIMITS.lanes)
    throw new InputError(`--display was given ${flags.display.length} times. The limit is ${LIMITS.lanes}.`);
  const displays: DisplayChoice[] = [];
  for (const text of flags.display) {
    if (!isCapturePath(text)) {
      displays.push({ display: text });
      continue;
    }
    const name = basename(text);
    const capture = await readCaptureFile(text, flags.process);
    displays.push({ display: name, frameMs: capture.frameMs });
    notes.push(...capture.notes.map((note) => `${name}: ${note}`));
  }
  return { displays, notes };
}
