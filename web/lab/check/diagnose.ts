// Works out what is wrong from how a subject behaves under steps of our choosing. It never sees source text.
import { halfLifeFromRate, rateFromLerpFactor } from "../../time/index.ts";
import { parseDisplay, SimulatedDisplay } from "../displays/index.ts";
import { figure } from "../text/index.ts";
import type { Reading, Trial } from "./subject.ts";

export interface Diagnosis {
  kind:
    | "none"
    | "dt-missing"
    | "dt-twice"
    | "per-frame-smoothing"
    | "first-order"
    | "higher-order"
    | "instability"
    | "nondeterministic"
    | "unknown";
  /** What is wrong, and what to change. */
  message: string;
  /** For per-frame smoothing: the half-life in seconds that keeps the feel of 60 fps. */
  halfLife?: number;
  /** For instability: the longest dt in seconds that does not blow up. */
  safeDt?: number;
}

export interface Evidence {
  begin(): Trial;
  seconds: number;
  /** The fields that diverge, worst first, each with the size that it is measured against. */
  fields: readonly { name: string; scale: number }[];
  /** When the first of them was worst. */
  at: number;
  milliseconds: boolean;
}

/** So short that whatever still changes does so per frame. */
const INSTANT = 1e-10;
const FINE_RATE = 2000;
/** A run has blown up when it strays this many times as far as one with fine steps. */
const BLOWN_UP = 10;

const near = (value: number, expected: number, within: number): boolean =>
  Math.abs(value - expected) <= within;
const valueIn = (reading: Reading, name: string): number => reading.get(name) ?? NaN;

function steady(evidence: Evidence, rate: number, until: number): Trial {
  return evidence.begin().play(new SimulatedDisplay({ ...parseDisplay("60"), rate }, 0), until);
}

/** Takes three steps, and tells how much a field changed in each. */
function changesOver(trial: Trial, dt: number): (name: string) => number[] {
  const readings = [trial.read(), ...[1, 2, 3].map(() => trial.step(dt).read())];
  return (name) => [1, 2, 3].map((i) => valueIn(readings[i], name) - valueIn(readings[i - 1], name));
}

const dtIn = ({ milliseconds }: Evidence): string => (milliseconds ? "dt / 1000" : "dt");

function smoothing(evidence: Evidence, what: string, kept: number): Diagnosis {
  const halfLife = halfLifeFromRate(rateFromLerpFactor(1 - kept, 60));
  const fault = `${what} closes ${figure(100 * (1 - kept))}% of its gap each frame, however short the frame`;
  const cure = `Use smooth(value, target, ${figure(halfLife)}, ${dtIn(evidence)}) from timestep-lab/time, with a target of 0 for friction`;
  return {
    kind: "per-frame-smoothing",
    halfLife,
    message: `A per-frame lerp or friction: ${fault}. ${cure}: a half-life of ${figure(halfLife)} s keeps the feel of 60 fps.`,
  };
}

/** Friction on a speed that cannot be read shows in the position: its moves shrink by one factor, whatever the dt. */
function hiddenFriction(evidence: Evidence): Diagnosis | undefined {
  const probes = [1e-5, 2e-5].map((dt) => changesOver(evidence.begin(), dt));
  for (const { name } of evidence.fields) {
    const [kept, again] = probes.map((changesIn) => changesIn(name)).map(([first, second]) => second / first);
    if (kept > 0 && kept < 0.999 && near(again, kept, 0.05 * (1 - kept)))
      return smoothing(evidence, `the speed of ${name}`, kept);
  }
  return undefined;
}

/** Looks for a field that moves when no time passes: by equal amounts, or by amounts that shrink by one factor. */
function perFrame(evidence: Evidence): Diagnosis | undefined {
  const dt = dtIn(evidence);
  for (const time of [0, 1 / 60, 0.1, evidence.at, evidence.seconds]) {
    const [changesIn, afterFinerSteps] = [60, 120].map((rate) =>
      changesOver(steady(evidence, rate, time), INSTANT),
    );
    for (const { name, scale } of evidence.fields) {
      const [first, second, third] = changesIn(name);
      const kept = second / first;
      if (!(Math.abs(first) > 1e-5 * scale && kept > 0 && near(third / second, kept, 0.002))) continue;
      if (near(kept, 1, 1e-4)) {
        // Position Verlet also coasts through an instant, but by an amount that follows the last dt.
        if (near(afterFinerSteps(name)[0] / first, 0.5, 0.3)) continue;
        return {
          kind: "dt-missing",
          message: `dt is missing: ${name} changes by ${figure(first)} each frame, however short the frame. Use ${figure(60 * first)} * ${dt} to keep the speed that it has at 60 fps.`,
        };
      }
      if (kept > 1) {
        if (!near(third / second, kept, 1e-5)) continue;
        return {
          kind: "dt-missing",
          message: `dt is missing: ${name} grows by a factor of ${figure(kept)} each frame. Use damp(value, ${figure(kept)}, ${dt}) from timestep-lab/time.`,
        };
      }
      return smoothing(evidence, name, kept);
    }
  }
  return undefined;
}

/** Halves the step twice, and sees what shrinks with it: the whole motion, or only the error. */
function byStepSize(evidence: Evidence): Diagnosis | undefined {
  const start = evidence.begin().read();
  const readings = [240, 480, 960].map((rate) => steady(evidence, rate, evidence.at).read());
  const early = steady(evidence, 240, evidence.at / 4).read();
  const moves = (name: string): number[] =>
    readings.map((reading) => valueIn(reading, name) - valueIn(start, name));
  for (const { name } of evidence.fields) {
    const [coarse, middle, fine] = moves(name);
    // A field that merely stores dt halves too, but does not grow with time.
    const accumulates = Math.abs(valueIn(early, name) - valueIn(start, name)) < 0.9 * Math.abs(coarse);
    if (accumulates && near(middle / coarse, 0.5, 0.12) && near(fine / middle, 0.5, 0.06)) {
      return {
        kind: "dt-twice",
        message: `dt is applied twice: ${name} moves half as far at twice the frame rate. Multiply by dt in one place only.`,
      };
    }
  }
  const [{ name }] = evidence.fields;
  const [coarse, middle, fine] = moves(name);
  const order = Math.log2((coarse - middle) / (middle - fine));
  const cure =
    "Use a fixed step (Clock), or an exact formula: decay, decayToMoving, moveWithDrag or spring from timestep-lab/time.";
  if (near(order, 1, 0.3)) {
    return {
      kind: "first-order",
      message: `A first-order error: dt is used, but the error in ${name} halves when the step does, as with Euler steps or lerp × dt. ${cure}`,
    };
  }
  if (order > 1.6 && order < 5)
    return {
      kind: "higher-order",
      message: `The error in ${name} shrinks quickly with the step, but the slowest display's step is too long. ${cure}`,
    };
  return undefined;
}

export function diagnoseDependence(evidence: Evidence): Diagnosis {
  return (
    perFrame(evidence) ??
    hiddenFriction(evidence) ??
    byStepSize(evidence) ?? {
      kind: "unknown",
      message: `The checker cannot tell why ${evidence.fields[0].name} differs: it fits none of the usual mistakes. Look for a threshold, a collision or a timer that is tested once a frame. If it only counts or times frames, leave it out with read().`,
    }
  );
}

/** How far from its start a field gets, in steps of `dt`. */
function reach(evidence: Evidence, name: string, dt: number, seconds: number): number {
  const trial = evidence.begin();
  const start = valueIn(trial.read(), name);
  const steps = Math.ceil(seconds / dt);
  const readEvery = Math.ceil(steps / 300);
  let furthest = 0;
  for (let step = 1; step <= steps && furthest < Infinity; step++) {
    trial.step(dt);
    if (step % readEvery === 0) furthest = Math.max(furthest, Math.abs(valueIn(trial.read(), name) - start));
  }
  return Number.isNaN(furthest) ? Infinity : furthest;
}

/** Undefined unless the field stays in bounds with fine steps and leaves them with steps of `longestDt`. */
export function diagnoseInstability(
  evidence: Evidence,
  name: string,
  longestDt: number,
): Diagnosis | undefined {
  const seconds = Math.min(Math.max(evidence.seconds, 200 * longestDt), 20);
  const calm = reach(evidence, name, 1 / FINE_RATE, seconds);
  // With dt applied twice, the reach grows with dt too, but only in proportion.
  const blowsUp = (dt: number): boolean =>
    reach(evidence, name, dt, seconds) > calm * Math.max(BLOWN_UP, 3 * dt * FINE_RATE);
  if (!(calm > 0 && calm < Infinity) || !blowsUp(longestDt)) return undefined;
  // A backlog grows too, but steadily. A blow-up feeds on itself.
  const [halfway, end] = [seconds / 2, seconds].map((time) => reach(evidence, name, longestDt, time));
  if (end < 5 * halfway && end < 1e30) return undefined;
  let [safeDt, unsafe] = [1 / FINE_RATE, longestDt];
  while (unsafe > 1.01 * safeDt) {
    const dt = Math.sqrt(safeDt * unsafe);
    if (blowsUp(dt)) unsafe = dt;
    else safeDt = dt;
  }
  return {
    kind: "instability",
    safeDt,
    message: `Instability: ${name} blows up on long frames. The largest safe dt is about ${figure(1000 * safeDt)} ms (${figure(1 / safeDt)} fps). Take fixed steps shorter than that, or use spring or decay from timestep-lab/time, which are stable for any dt.`,
  };
}
