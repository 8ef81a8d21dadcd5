// PresentMon's CSV, which OCAT, FrameView and older versions of CapFrameX also write.
// Each row is a present: one frame that some application handed to the display.
import { LIMITS } from "../../../util/limits.ts";
import { formatCount, formatInteger, InputError, quote } from "../../../util/text/index.ts";
import type { Column } from "../column.ts";
import { createTooManyFramesError } from "../errors.ts";
import { toFrameMs } from "../frame-times.ts";
import {
  chooseSwapChain,
  isCandidate,
  isSameProcess,
  MAX_SWAP_CHAINS,
  type SwapChain,
} from "../swap-chains.ts";
import type { Row, Table, TableFormat } from "../table.ts";
import { MILLISECONDS } from "../units.ts";

const SWAP_CHAIN_KEYS = ["application", "processid", "swapchainaddress"];
/** The column that has the time of the present, in various versions. */
const TIMESTAMP_KEYS = ["timeinms", "timeinseconds", "timeinqpc", "timeindatetime", "qpctime"];
/** The values of FrameType for a frame that the driver generated and the game did not simulate. */
const GENERATED_FRAME_TYPE = /fg|afmf|fmf|generat|interpolat|repeated/i;
const ZERO = /^[0.,]+$/;
/** A timestamp that a spreadsheet has rounded, as to 1.25 s or 1.2E+12, may be the same for two real frames. */
const EXACT_TIMESTAMP = /^(\d{4,}([.,]\d*)?|.*[.,]\d{3,})$/;
const NOT_AVAILABLE = /^n\/?a$/i;
/** A bound on memory over all swap chains. It leaves room for one other beside a game that is at the limit. */
const MAX_STORED_ROWS = 2 * LIMITS.captureFrames;

/** The rows of one swap chain. */
interface Presents extends SwapChain {
  /** The columns that add up to the frame time. They are dropped if this swap chain cannot be chosen, or has a bad cell. */
  columns: Column[] | undefined;
  /** The error for the bad cell. It is thrown only if this swap chain is chosen. */
  error?: unknown;
  /** The indices of the presents that are generated frames. */
  readonly generated: number[];
  previousRow: { timestamp: string; frameTime: string; isGenerated: boolean };
  presentsSinceRealFrame: number;
  /** How many rows repeated the present before them, and how many had a frame time of NA. */
  repeatedRows: number;
  unavailableRows: number;
}

/** The keys of the columns that add up to the frame time, which differ between versions. */
function findFrameTimeKeys(keys: readonly string[]): string[] | undefined {
  if (keys.includes("msbetweenpresents")) return ["msbetweenpresents"];
  if (keys.includes("frametime") && SWAP_CHAIN_KEYS.some((key) => keys.includes(key))) return ["frametime"];
  return [
    ["cpubusy", "cpuwait"],
    ["mscpubusy", "mscpuwait"],
  ].find((pair) => pair.every((key) => keys.includes(key)));
}

function identifyTool({ keys, preamble }: Table): string {
  if (preamble.some((line) => /^"?\/\//.test(line))) return "capframex";
  if (keys.some((key) => /^(framegenmultiplier|gpu0clk|nvpwr|pcadpower)/.test(key))) return "frameview";
  return keys.includes("motherboard") ? "ocat" : "presentmon";
}

/** A spreadsheet may have saved 1234 as "1,234" or "1234.0". */
function normalisePid(cell: string): string {
  return cell.replace(/[.,]0+$(?<![.,]000)|\D/g, "");
}

/** To save memory, stops storing the frame times of swap chains that `chooseSwapChain` will not return. */
function dropUnusedColumns(swapChains: readonly Presents[], process: string | undefined): void {
  const candidates = swapChains.filter((chain) => isCandidate(chain, process));
  const isAmbiguous = candidates.some((chain) => !isSameProcess(chain, candidates[0]));
  // Until a game turns up, the compositor or an overlay may still be chosen.
  if (process === undefined && candidates.length === 0) return;
  for (const chain of swapChains) if (isAmbiguous || !candidates.includes(chain)) chain.columns = undefined;
}

/** Reads the table, and groups its rows by swap chain. */
async function readSwapChains(table: Table, process: string | undefined): Promise<Iterable<Presents>> {
  const swapChains = new Map<string, Presents>();
  const frameTimeKeys = findFrameTimeKeys(table.keys) as string[];
  const frameTimeGetters = frameTimeKeys.map((key) => table.createCellGetter(key));
  const getProcessName = table.createCellGetter("application");
  const getPid = table.createCellGetter("processid");
  const getSwapChainId = table.createCellGetter("swapchainaddress");
  const getFrameType = table.createCellGetter("frametype");
  const getMultiplier = table.createCellGetter("framegenmultiplier");
  // With no timestamps, an equal frame time is the only sign that two rows are the same present.
  const getTimestamp = table.createCellGetter(...TIMESTAMP_KEYS, frameTimeKeys[0]);
  const mayRepeatPresents = frameTimeKeys[0] === "msbetweenpresents";
  const hasFrameType = table.keys.includes("frametype");
  const hasTimestamps = TIMESTAMP_KEYS.some((key) => table.keys.includes(key));
  // Version 1 knows nothing of frame generation, and gives a swap chain's first present no duration.
  const mayHaveEmptyRows = !table.keys.includes("dropped");
  let storedRows = 0;

  function findOrAddSwapChain(row: Row, line: number): Presents {
    const processName = getProcessName(row);
    const pid = normalisePid(getPid(row));
    const id = getSwapChainId(row);
    const key = `${pid || processName} ${id.toLowerCase()}`;
    const known = swapChains.get(key);
    if (known) return known;

    if ([...swapChains.values()].some((other) => Boolean(other.pid) !== Boolean(pid))) {
      const problem = pid
        ? "this row has a process ID, but the rows above do not"
        : `${quote(getPid(row))} is not a process ID`;
      throw new InputError(`Line ${line}, ProcessID: ${problem}. Remove any rows of totals or notes.`);
    }
    if (swapChains.size === MAX_SWAP_CHAINS)
      throw new InputError(
        `The capture has more than ${formatInteger(MAX_SWAP_CHAINS)} swap chains, which is the limit. Record only the game's process.`,
      );
    const chain: Presents = {
      processName,
      pid,
      id,
      frames: 0,
      columns: frameTimeKeys.map((columnKey) => table.createColumn(columnKey)),
      generated: [],
      previousRow: { timestamp: "", frameTime: "", isGenerated: false },
      presentsSinceRealFrame: 0,
      repeatedRows: 0,
      unavailableRows: 0,
    };
    swapChains.set(key, chain);
    dropUnusedColumns([...swapChains.values()], process);
    return chain;
  }

  await table.forEachRow((row, line) => {
    const chain = findOrAddSwapChain(row, line);
    if (frameTimeGetters.some((getCell) => NOT_AVAILABLE.test(getCell(row)))) {
      chain.unavailableRows++;
      return;
    }
    const timestamp = getTimestamp(row);
    const frameTime = frameTimeGetters.map((getCell) => getCell(row)).join();
    const { previousRow } = chain;
    // With no FrameType, a generated frame shows as a row of no duration, or as a copy of its present's row.
    const isCopy =
      hasTimestamps &&
      timestamp === previousRow.timestamp &&
      frameTime === previousRow.frameTime &&
      EXACT_TIMESTAMP.test(timestamp);
    const isGenerated = hasFrameType
      ? GENERATED_FRAME_TYPE.test(getFrameType(row))
      : isCopy || (mayHaveEmptyRows && ZERO.test(frameTime));
    chain.previousRow = { timestamp, frameTime, isGenerated };
    // With frame generation, one present can have a row for each frame that it put on the display.
    if (
      mayRepeatPresents &&
      timestamp === previousRow.timestamp &&
      (hasFrameType ? isGenerated || previousRow.isGenerated : isCopy)
    ) {
      // The present is a real frame if any of its rows is.
      if (!isGenerated && chain.generated.at(-1) === chain.frames - 1) chain.generated.pop();
      chain.repeatedRows++;
      return;
    }
    chain.frames++;
    if (!chain.columns) return;

    storedRows++;
    const isOverLimit = chain.frames > LIMITS.captureFrames || storedRows > MAX_STORED_ROWS;
    if (isOverLimit && isCandidate(chain, process)) throw createTooManyFramesError();
    // Where FrameView gives a frame generation multiplier of n, one present in every n is real.
    if (isGenerated || ++chain.presentsSinceRealFrame < Number.parseInt(getMultiplier(row), 10))
      chain.generated.push(chain.frames - 1);
    else chain.presentsSinceRealFrame = 0;
    try {
      for (const [index, column] of chain.columns.entries()) column.add(frameTimeGetters[index](row), line);
    } catch (error) {
      chain.error = error;
      chain.columns = undefined;
    }
  });
  return swapChains.values();
}

/** Adds each generated frame's time to the next real frame, in place, since the game updates only for real frames. */
function mergeGeneratedFrames(frameMs: number[], generated: readonly number[]): void {
  let length = 0;
  let nextGenerated = 0;
  let pendingMs = 0;
  for (const [index, ms] of frameMs.entries()) {
    pendingMs += ms;
    if (generated[nextGenerated] === index && index < frameMs.length - 1) {
      nextGenerated++;
    } else {
      frameMs[length++] = pendingMs;
      pendingMs = 0;
    }
  }
  frameMs.length = length;
}

export const presentMon: TableFormat = {
  matches: (keys) => findFrameTimeKeys(keys) !== undefined,
  async read(table, process) {
    const { notes } = table;
    const chain = chooseSwapChain(await readSwapChains(table, process), process, notes);
    if (!chain.columns) throw chain.error;
    const [frameMs, cpuWaitMs] = chain.columns.map((column) =>
      toFrameMs(column.toNumbers(), MILLISECONDS, column.locate),
    );
    for (const [index, ms] of cpuWaitMs?.entries() ?? []) frameMs[index] += ms;
    if (chain.generated.length > 0) mergeGeneratedFrames(frameMs, chain.generated);

    if (chain.unavailableRows > 0)
      notes.push(`Skipped ${formatCount(chain.unavailableRows, "row")} with a frame time of NA.`);
    const rows = chain.frames + chain.repeatedRows;
    if (frameMs.length < rows)
      notes.push(
        `Frame generation was on: ${formatInteger(rows - frameMs.length)} of ${formatInteger(rows)} rows are generated frames. Only the frames that the game simulated were counted.`,
      );
    return {
      format: identifyTool(table),
      process: chain.processName || chain.pid || undefined,
      frameMs,
      notes,
    };
  },
};
