// A PresentMon log interleaves every swap chain on the machine. This picks the game's.
import { InputError, listed, printable, quoted, whole } from "../text/index.ts";
import type { Table } from "./table.ts";

export const STREAM_KEYS = ["application", "processid", "swapchainaddress"];

const NOT_THE_GAME =
  /^(dwm|csrss|explorer|<error>|<unknown>|presentmon|capframex|ocat|frameview|nvidia ?(overlay|share|app)|radeonsoftware|amdow|gamebar(ftserver)?|steamwebhelper|gameoverlayui(64)?|discord|rtss|msiafterburner|shellexperiencehost|startmenuexperiencehost|searchhost|textinputhost)(\.exe)?$/i;

interface Stream {
  name: string;
  pid: string;
  chain: string;
  rows: number[];
}

/** Says which processes could be meant, so that a page can offer them. */
export class AmbiguousProcess extends InputError {
  readonly choices: readonly { label: string; process: string }[];

  constructor(problem: string, streams: readonly Stream[]) {
    const choices = streams.map(({ name, pid, rows }) => ({
      label: printable(`${name} (${pid && `PID ${pid}, `}${whole(rows.length)} frames)`),
      process: pid || name,
    }));
    super(
      `${problem} Choose with --process: ${choices
        .slice(0, 20)
        .map(({ label }) => label)
        .join(", ")}.`,
    );
    this.choices = choices;
  }
}

function streamsOf(table: Table): Stream[] {
  const [names, pids, chains] = STREAM_KEYS.map((key) => table.column(key));
  const streams = new Map<string, Stream>();
  for (let row = 0; row < table.length; row++) {
    // A spreadsheet may have put a thousands separator in the PID.
    const [name, pid, chain] = [
      names?.[row] ?? "",
      pids?.[row].replace(/[.,]0+$(?<![.,]000)|\D/g, "") ?? "",
      chains?.[row] ?? "",
    ];
    if (pids && pid === "" && pids[0] + pids[table.length - 1] !== "") {
      throw new InputError(
        `${table.cells("processid", [row]).placeOf(0)}: ${quoted(pids[row])} is not a process ID. Is that row a total or a note?`,
      );
    }
    const key = `${pid || name} ${chain.toLowerCase()}`;
    const stream = streams.get(key) ?? { name, pid, chain, rows: [] };
    streams.set(key, stream);
    stream.rows.push(row);
  }
  return [...streams.values()].sort((a, b) => b.rows.length - a.rows.length);
}

export function chooseStream(
  table: Table,
  process: string | undefined,
  notes: string[],
): { process?: string; rows: number[] } {
  const streams = streamsOf(table);
  if (streams.length === 0 || (streams.every(({ name, pid }) => !name && !pid) && streams.length === 1))
    return { rows: streams[0]?.rows ?? [] };
  const sameProcess = (a: Stream, b: Stream): boolean => (a.pid || a.name) === (b.pid || b.name);
  const busiestOfEach = (some: Stream[]): Stream[] =>
    some.filter((stream) => some.find((other) => sameProcess(stream, other)) === stream);
  const bare = (name: string): string => name.toLowerCase().replace(/\.exe$/, "");

  let candidates = streams.filter(({ name }) => !NOT_THE_GAME.test(name));
  if (process !== undefined) {
    candidates = streams.filter(({ name, pid, chain }) =>
      [bare(name), pid, `${pid}:${chain.toLowerCase()}`].includes(bare(process)),
    );
    if (candidates.length === 0)
      throw new AmbiguousProcess(`It has no process ${quoted(process)}.`, busiestOfEach(streams));
  } else if (candidates.length === 0) {
    candidates = streams;
    notes.push("It holds only the compositor or an overlay, and no game.");
  }
  const processes = busiestOfEach(candidates);
  if (processes.length > 1) throw new AmbiguousProcess("It holds several applications.", processes);

  const [chosen] = processes;
  const others = [
    ...new Set(streams.filter((stream) => !sameProcess(stream, chosen)).map(({ name }) => name)),
  ];
  if (process === undefined && others.length > 0) {
    notes.push(
      `Took ${chosen.name}, the only application beside the compositor and overlays (${listed(others)}).`,
    );
  }
  if (candidates.length > 1) {
    const rest = candidates.slice(1, 6).map(({ pid, chain }) => `${pid}:${chain}`);
    notes.push(
      `${chosen.name} has ${candidates.length} swap chains. Took the busiest, ${chosen.chain}; --process also takes ${listed(rest)}.`,
    );
  }
  return { process: chosen.name || chosen.pid, rows: chosen.rows };
}
