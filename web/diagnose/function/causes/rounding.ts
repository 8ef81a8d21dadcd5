// Faults of a position, a count of steps or a dt that is rounded each frame, or dropped under a minimum.
import { formatNumber } from "../../../util/text/index.ts";
import { motionLine } from "../advice/motion.ts";
import type { Gap } from "../runs/compare.ts";
import { changesIn, type Evidence, near } from "../runs/evidence.ts";
import { steady } from "../runs/frames.ts";
import type { Finding, Line } from "./finding.ts";

/** No usual rounding leaves anything of so short a frame. */
const VERY_FAST = 4999;
const KEEP = "Carry the remainder to the next frame, and round only when drawing.";

/** What one frame of each of three lengths does, if a slightly longer one does exactly the same and a much longer one does more. */
function stairsAt(evidence: Evidence, gap: Gap, time: number): number[] | undefined {
  const moveIn = (dt: number): number => {
    const track = evidence.once(`one frame ${time} ${dt}`, () =>
      evidence.follow([time + dt], evidence.begin().play(steady(60, time))),
    );
    return changesIn(track.of(gap))[0];
  };
  const lengths = [0.02131, 0.11317, 0.37193];
  const moves = lengths.map(moveIn);
  const [short, middle, long] = moves.map(Math.abs);
  const flat = (): boolean => lengths.every((dt, i) => moveIn(dt * (1 + 1e-5)) === moves[i]);
  return short > 0 && middle >= short && long > short && flat() ? moves : undefined;
}

function rounding(evidence: Evidence, gap: Gap, text: string): Finding {
  function line(): Line | undefined {
    const found = motionLine(evidence, gap);
    return found && { ...found, where: `${found.where}, to keep its current speed at 60 fps` };
  }
  return { kind: "rounding", gap, text: `${text} ${KEEP}`, line };
}

/** For a field that moves by `by` in a frame of no length. */
export function roundedUp(evidence: Evidence, gap: Gap, time: number, by: number): Finding | undefined {
  const stairs = evidence.setup.large ? undefined : stairsAt(evidence, gap, time);
  if (!stairs?.every((move) => near(move / by, Math.round(move / by), 1e-6))) return undefined;
  return rounding(
    evidence,
    gap,
    `A value is rounded up every frame: ${gap.field.name} moves in multiples of ${formatNumber(Math.abs(by))}, and by at least that much however small dt is.`,
  );
}

export function rounded(evidence: Evidence, gap: Gap): Finding | undefined {
  const { name } = gap.field;
  const movesAt = (rate: number, seconds: number): number[] =>
    changesIn(evidence.at(rate, seconds).of(gap)).flatMap((step, i) => (Math.abs(step) > 0 ? i / rate : []));
  const [slow, slower] = [30, 12].map((rate) => movesAt(rate, evidence.horizon));
  const moves = slow.length >= 3 ? slow : slower;
  const seconds = evidence.affordable(VERY_FAST);
  if (moves.length < 3 || moves[0] > seconds) return undefined;
  // Long frames move it one after another, which a timer's do not.
  const inARow = changesIn(moves).some((spacing) => spacing < (moves === slow ? 1.5 / 30 : 1.5 / 12));
  if (inARow && movesAt(VERY_FAST, seconds).length < 3)
    return rounding(
      evidence,
      gap,
      `Small movements are lost: at a very high frame rate, ${name} does not move at all. A value is rounded every frame, or ignored when it is below a threshold.`,
    );

  // A right accumulator also moves in stairs, but carries the rest, and so keeps one speed.
  const time = Math.ceil(60 * moves[0]) / 60;
  const ends = [30, 60, 144].map((rate) =>
    evidence.once(`${rate} to ${time + 0.501}`, () => evidence.after(steady(rate, time + 0.501)))(gap),
  );
  if (
    Math.max(...ends) - Math.min(...ends) < 0.1 * evidence.setup.tolerance * gap.scale ||
    !stairsAt(evidence, gap, time)
  )
    return undefined;
  return rounding(
    evidence,
    gap,
    `A value is rounded every frame: ${name} moves exactly as far in a slightly longer frame, and the remainder is lost.`,
  );
}
