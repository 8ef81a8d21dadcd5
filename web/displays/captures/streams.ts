// A log may interleave every swap chain, or every page, on the machine. This picks the game's.
import { formatInteger, formatList, InputError, quote, toPrintable } from "../../util/text/index.ts";

const NOT_THE_GAME =
  /^(dwm|csrss|explorer|<error>|<unknown>|presentmon|capframex|ocat|frameview|nvidia ?(overlay|share|app)|radeonsoftware|amdow|gamebar(ftserver)?|steamwebhelper|gameoverlayui(64)?|discord|rtss|msiafterburner|shellexperiencehost|startmenuexperiencehost|searchhost|textinputhost)(\.exe)?$/i;

export interface Stream {
  readonly name: string;
  readonly pid: string;
  readonly chain: string;
  frames: number;
}

/** Says which processes could be meant, so that a page can offer them. */
export class AmbiguousProcess extends InputError {
  readonly choices: readonly { label: string; process: string }[];

  constructor(problem: string, streams: readonly Stream[]) {
    const choices = streams.map(({ name, pid, frames }) => ({
      label: toPrintable(`${name} (${pid && `PID ${pid}, `}${formatInteger(frames)} frames)`),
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

const bare = (name: string): string => name.toLowerCase().replace(/\.exe$/, "");

export function sameProcess(a: Stream, b: Stream): boolean {
  return (a.pid || a.name) === (b.pid || b.name);
}

/** Whether it is the one asked for or, if none was, could be a game. */
export function isCandidate({ name, pid, chain }: Stream, process: string | undefined): boolean {
  if (process === undefined || (!name && !pid)) return !NOT_THE_GAME.test(name);
  return [bare(name), pid, `${pid}:${chain.toLowerCase()}`].includes(bare(process));
}

export function chooseStream<S extends Stream>(
  all: Iterable<S>,
  process: string | undefined,
  notes: string[],
): S {
  const streams = [...all].sort((a, b) => b.frames - a.frames);
  if (streams.length === 0) throw new InputError("It holds no frames.");
  const busiestOfEach = (some: S[]): S[] =>
    some.filter((stream) => some.find((other) => sameProcess(stream, other)) === stream);

  let candidates = streams.filter((stream) => isCandidate(stream, process));
  if (candidates.length === 0) {
    if (process !== undefined)
      throw new AmbiguousProcess(`It has no process ${quote(process)}.`, busiestOfEach(streams));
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
      `Took ${chosen.name}, the only application beside the compositor and overlays (${formatList(others)}).`,
    );
  }
  if (candidates.length > 1) {
    const rest = candidates.slice(1, 6).map(({ pid, chain }) => `${pid}:${chain}`);
    notes.push(
      `${chosen.name} has ${candidates.length} swap chains. Took the busiest, ${chosen.chain}; --process also takes ${formatList(rest)}.`,
    );
  }
  return chosen;
}
