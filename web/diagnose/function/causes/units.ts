// Milliseconds given to code that was written for seconds, and the reverse.
import type { Gap } from "../runs/compare.ts";
import { changesIn, type Evidence, near, type Track } from "../runs/evidence.ts";
import { steady } from "../runs/frames.ts";
import type { Finding } from "./finding.ts";
import { reach } from "./step-size.ts";

function wrongUnits({ setup }: Evidence, gap: Gap, factor: number, seen: string): Finding {
  const { dt, time } = setup.signature;
  const second = setup.second * factor;
  const fault =
    factor > 1
      ? `dt is in seconds, but the code expects milliseconds: ${seen}. If your engine passes milliseconds, run the check with its milliseconds option.`
      : `dt ${setup.second === 1 ? "seems to be converted to" : "is in"} milliseconds, but the code expects seconds: ${seen}.`;
  const code = [dt, time]
    .flatMap((name) => (name ? `${name} ${factor > 1 ? "*" : "/"}= 1000;` : []))
    .join(" ");
  return {
    kind: "wrong-units",
    gap,
    text: fault,
    steps: { second },
    line: () => ({ code, where: "at the top of update", trial: { second } }),
  };
}

/** The text of update takes dt for milliseconds, and nowhere for seconds. */
function mentionsMs({ setup: { signature } }: Evidence): boolean {
  const { dt, source } = signature;
  const divided = new RegExp(`\\b${dt.replaceAll("$", "\\$")}\\s*/\\s*\\(?(1000|1e3)\\b`);
  const inMs =
    /^ms$|Ms$|MS$|illis/.test(dt) ||
    divided.test(source) ||
    /\b16\.6[67]|\b(1000|1e3)\s*\/\s*(30|60)\b/.test(source);
  return inMs && !/\*=?\s*(1000|1e3|60)\b|\b(1000|1e3)\s*\*|\b1\s*\/\s*60\b/.test(source);
}

const scaled = (evidence: Evidence, factor: number, rate: number, frames: number): Track =>
  evidence.once(`${frames} at ${rate} times ${factor}`, () =>
    evidence.follow(steady(rate, frames / rate), evidence.begin({ second: evidence.setup.second * factor })),
  );

/** For a field that blows up, at steps longer than `safeDt` or even at the finest tried. */
export function blowsUpByUnits(
  evidence: Evidence,
  gap: Gap,
  safeDt: number | undefined,
): Finding | undefined {
  const { second, seconds } = evidence.setup;
  // Any blow-up goes away with steps a thousandth as long. Only one that no display could survive points to the unit.
  if (safeDt !== undefined && safeDt > (second === 1000 ? 1 / 240 : 1 / 700)) return undefined;
  const [slow, fast] = [30, 144].map((rate) =>
    reach(evidence, gap, 1 / rate, seconds, { second: second / 1000 }),
  );
  const blown = reach(evidence, gap, 1 / 144, seconds);
  if (!(slow > 0 && near(slow / fast, 1, 0.5) && blown > 1e12 * fast)) return undefined;
  return wrongUnits(
    evidence,
    gap,
    1 / 1000,
    `${gap.field.name} blows up on every display, but on none when dt is divided by 1000`,
  );
}

/** A dt far outside what the code was written for runs into its limits, and then a frame does the same whatever its length. */
export function saturatedByUnits(evidence: Evidence, gap: Gap): Finding | undefined {
  const follows = (factor: number): boolean =>
    evidence.part(scaled(evidence, factor, 30, 60), scaled(evidence, factor, 144, 60), gap);
  if (!changesIn(evidence.at(60).of(gap)).some(Boolean) || follows(1)) return undefined;
  const factors = evidence.setup.second === 1000 ? [1 / 1000] : [1000, 1 / 1000];
  const factor = factors.find((each) => follows(each) && (each < 1 || gap.size > 0 || mentionsMs(evidence)));
  if (!factor) return undefined;
  return wrongUnits(
    evidence,
    gap,
    factor,
    `${gap.field.name} changes by the same amount in every frame regardless of dt, but responds to dt once dt is ${factor > 1 ? "multiplied" : "divided"} by 1000`,
  );
}

/**
 * In the wrong unit a subject may agree with itself only because it barely moves, or has finished in
 * one frame. Behaviour alone cannot tell that from a slow or a quick subject, so its text or the option must hint too.
 */
export function idleByUnits(evidence: Evidence): Finding | undefined {
  const { setup, gaps } = evidence;
  if (setup.large || (setup.second === 1 && !mentionsMs(evidence))) return undefined;
  const factor = setup.second === 1 ? 1000 : 1 / 1000;
  const [now, then] = [1, factor].map((each) => scaled(evidence, each, 60, 120));
  const travel = (track: Track, gap: Gap): number[] =>
    changesIn(track.of(gap))
      .map(Math.abs)
      .filter((step) => step > 1e-9 * gap.scale);
  const total = (steps: number[]): number => steps.reduce((sum, step) => sum + step, 0);
  if (factor > 1) {
    const woken = gaps.find(
      (gap) =>
        total(travel(then, gap)) > 50 * total(travel(now, gap)) && Number.isFinite(total(travel(then, gap))),
    );
    return (
      woken &&
      wrongUnits(
        evidence,
        woken,
        factor,
        `update's source refers to milliseconds, and ${woken.field.name} barely moves, since ${setup.signature.dt} is 0.0167 at 60 fps`,
      )
    );
  }
  const lively = gaps.find((gap) => travel(then, gap).length > 20);
  const over =
    gaps.every((gap) => travel(now, gap).length <= 2) && gaps.some((gap) => travel(now, gap).length > 0);
  return over && lively
    ? wrongUnits(
        evidence,
        lively,
        factor,
        `${lively.field.name} stops changing after a frame or two, but changes gradually when dt is divided by 1000`,
      )
    : undefined;
}
