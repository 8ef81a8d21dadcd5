// Godot's delta smoothing: it guesses the refresh rate, and then pays time out in whole refreshes. Times are whole µs.

/** How often a 60-frame mean has met the guess, or missed it by one or by more, since the guess last moved. */
const noVotes = (): Record<"hit" | "oneUp" | "up" | "oneDown" | "down", number> => ({
  hit: 0,
  oneUp: 0,
  up: 0,
  oneDown: 0,
  down: 0,
});

export interface Vsync {
  guess: number;
  votes: ReturnType<typeof noVotes>;
  /** Smoothing starts at three hits, and stays on the guess for good at twenty. */
  periodUs: number | undefined;
  locked: boolean;
  /** False while frames come more than 5% off the guess. */
  steady: boolean;
  bankUs: number;
  sixty: Batch;
  sixtyFour: Batch;
}

interface Batch {
  frames: number;
  totalUs: number;
}

export function newVsync(): Vsync {
  const [sixty, sixtyFour] = [0, 0].map(() => ({ frames: 0, totalUs: 0 }));
  return {
    guess: 0,
    votes: noVotes(),
    periodUs: undefined,
    locked: false,
    steady: true,
    bankUs: 0,
    sixty,
    sixtyFour,
  };
}

/** Adds a frame to a batch. Gives the batch's frame rate when that fills it, and otherwise NaN. */
function rateOf(batch: Batch, size: number, us: number): number {
  batch.totalUs += us;
  if (++batch.frames < size) return NaN;
  const meanUs = Math.floor(batch.totalUs / size);
  batch.frames = batch.totalUs = 0;
  return 1e6 / meanUs;
}

/** How far one more miss moves the guess. It rises readily, and falls slowly since low rates may be dropped frames. */
function moveAfter({ votes, periodUs }: Vsync, miss: number): number {
  if (miss === 1) return ++votes.oneUp > Math.max(votes.hit, 1) ? 1 : 0;
  if (miss > 1) return ++votes.up > Math.max(votes.hit, 1) ? Math.floor(miss / 2) : 0;
  if (miss === -1) return ++votes.oneDown > Math.max(votes.hit, 2) ? -1 : 0;
  const established = periodUs !== undefined && votes.hit > 10;
  return Math.floor(++votes.down / 8) > votes.hit && !established ? -1 : 0;
}

function vote(vsync: Vsync, rate: number): void {
  if (vsync.guess === 0 && rate < 50) return;
  vsync.guess ||= rate;
  if (rate === vsync.guess) {
    if (++vsync.votes.hit >= 3) vsync.periodUs ??= Math.floor(1e6 / rate);
    vsync.locked = vsync.votes.hit === 20;
    return;
  }
  const move = moveAfter(vsync, rate - vsync.guess);
  if (move !== 0) Object.assign(vsync, { guess: vsync.guess + move, votes: noVotes(), periodUs: undefined });
}

export function smoothToVsync(vsync: Vsync, us: number): number {
  if (us > 1e6) return us;
  const ratio = rateOf(vsync.sixtyFour, 64, us) / vsync.guess;
  if (vsync.periodUs && Number.isFinite(ratio)) vsync.steady = ratio > 0.95 && ratio < 1.05;
  if (!vsync.steady || us < 1000) return us;

  const rate = vsync.locked ? NaN : Math.round(rateOf(vsync.sixty, 60, us));
  if (rate >= 0) vote(vsync, rate);
  if (!vsync.periodUs) return us;
  const paidUs = Math.max(Math.floor((vsync.bankUs + us) / vsync.periodUs), 1) * vsync.periodUs;
  vsync.bankUs += us - paidUs;
  return paidUs;
}
