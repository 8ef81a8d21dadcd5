// A log may interleave the frames of every application on the machine. This file picks the game's.
import { formatCount, formatList, InputError, quote, toPrintable } from "../../util/text/index.ts";
import { createNoFramesError } from "./errors.ts";

/** The Windows compositor and shell, capture tools and overlays. They present frames, but are never the game. */
const BACKGROUND_PROCESS =
  /^(dwm|csrss|explorer|<error>|<unknown>|presentmon|capframex|ocat|frameview|nvidia ?(overlay|share|app)|radeonsoftware|amdow|gamebar(ftserver)?|steamwebhelper|gameoverlayui(64)?|discord|rtss|msiafterburner|shellexperiencehost|startmenuexperiencehost|searchhost|textinputhost)(\.exe)?$/i;

/** Each new swap chain is compared with all the others, so this bounds the time that a malformed file can take. */
export const MAX_SWAP_CHAINS = 1000;
/** These two keep a message to a few lines. */
const MAX_LISTED_PROCESSES = 20;
const MAX_LISTED_SWAP_CHAINS = 5;

/** One sequence of frames: a window's swap chain or, in a Chrome trace, a page's layer tree. Unknown parts are "". */
export interface SwapChain {
  readonly processName: string;
  readonly pid: string;
  readonly id: string;
  frames: number;
}

/** The user has to pick a process. The page offers `choices` in a dialog, and the command prints the message. */
export class AmbiguousProcessError extends InputError {
  readonly choices: readonly { label: string; process: string }[];

  constructor(problem: string, swapChains: readonly SwapChain[]) {
    const choices = swapChains.map(({ processName, pid, frames }) => ({
      label: toPrintable(`${processName} (${pid && `PID ${pid}, `}${formatCount(frames, "frame")})`),
      process: pid || processName,
    }));
    const labels = choices.slice(0, MAX_LISTED_PROCESSES).map(({ label }) => label);
    super(`${problem} Choose one with --process: ${labels.join(", ")}.`);
    this.choices = choices;
  }
}

function normaliseName(name: string): string {
  return name.toLowerCase().replace(/\.exe$/, "");
}

export function isSameProcess(a: SwapChain, b: SwapChain): boolean {
  return (a.pid || a.processName) === (b.pid || b.processName);
}

/** True if it matches `process`, which is a name, a PID or PID:SWAPCHAIN. With no `process`, true if it could be a game. */
export function isCandidate({ processName, pid, id }: SwapChain, process: string | undefined): boolean {
  if (process === undefined || (!processName && !pid)) return !BACKGROUND_PROCESS.test(processName);
  return [normaliseName(processName), pid, `${pid}:${id.toLowerCase()}`].includes(normaliseName(process));
}

function keepFirstPerProcess<Chain extends SwapChain>(swapChains: readonly Chain[]): Chain[] {
  return swapChains.filter((chain) => swapChains.find((other) => isSameProcess(chain, other)) === chain);
}

/** Picks the game's swap chain, and adds the reasons to `notes`. Throws if more than one process could be the game. */
export function chooseSwapChain<Chain extends SwapChain>(
  swapChains: Iterable<Chain>,
  process: string | undefined,
  notes: string[],
): Chain {
  const busiestFirst = [...swapChains].sort((a, b) => b.frames - a.frames);
  if (busiestFirst.length === 0) throw createNoFramesError();

  let candidates = busiestFirst.filter((chain) => isCandidate(chain, process));
  if (candidates.length === 0) {
    if (process !== undefined)
      throw new AmbiguousProcessError(
        `The capture has no process ${quote(process)}.`,
        keepFirstPerProcess(busiestFirst),
      );
    candidates = busiestFirst;
    notes.push("The capture has frames only from the compositor or an overlay, and none from a game.");
  }
  const onePerProcess = keepFirstPerProcess(candidates);
  if (onePerProcess.length > 1)
    throw new AmbiguousProcessError("The capture has frames from several applications.", onePerProcess);

  const [chosen] = onePerProcess;
  const otherNames = new Set(
    busiestFirst.filter((chain) => !isSameProcess(chain, chosen)).map(({ processName }) => processName),
  );
  if (process === undefined && otherNames.size > 0)
    notes.push(
      `${chosen.processName} was read, as the only application besides the compositor and overlays (${formatList([...otherNames])}).`,
    );
  if (candidates.length > 1) {
    const alternatives = candidates.slice(1, 1 + MAX_LISTED_SWAP_CHAINS).map(({ pid, id }) => `${pid}:${id}`);
    notes.push(
      `${chosen.processName} has ${candidates.length} swap chains, and the one with the most frames (${chosen.id}) was read. Choose another with --process: ${alternatives.join(", ")}.`,
    );
  }
  return chosen;
}
