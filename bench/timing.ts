import { median } from "../web/util/statistics.ts";

export async function timeMs(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The median time of each of some calls. Unlike `timeMs` it adds no tick of the event loop. */
export function medianMs(calls: number, work: () => void): number {
  return median(
    Array.from({ length: calls }, () => {
      const began = performance.now();
      work();
      return performance.now() - began;
    }),
  );
}

/** Runs the measures in turn, round after round, and gives each one's median ratio to the first. */
export async function interleave(
  rounds: number,
  measures: (() => number | Promise<number>)[],
): Promise<{ value: number; ratio: number }[]> {
  const taken: number[][] = measures.map(() => []);
  for (let round = -1; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) {
      const value = await measure();
      if (round >= 0) taken[index].push(value);
    }
  }
  return taken.map((values) => ({
    value: median(values),
    ratio: median(values.map((value, round) => value / taken[0][round])),
  }));
}

/** A measured figure against its target, as a row of the table. */
export function targetRow(
  work: string,
  measured: number,
  sign: "≥" | "≤",
  target: number,
  unit = "×",
): string[] {
  const met = sign === "≥" ? measured >= target : measured <= target;
  return [
    work,
    `${Number(measured.toPrecision(3))}${unit}`,
    `${sign} ${target}${unit}`,
    met ? "met" : "MISSED",
  ];
}
