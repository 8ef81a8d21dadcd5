// How a count of points is woven into a sheet and ropes, and how they hang.
import { cosTurns, sinTurns } from "../../maths/index.ts";
import { COLUMN, doubles, floats, saved } from "../../runtime/index.ts";
import { type Bodies, VELOCITIES, type WorldState } from "../../world/index.ts";
import { PEN } from "../shared/strokes.ts";

export const SHAPES = ["sheet and ropes", "sheet", "ropes"] as const;

/** In metres. Every thread hangs from the rod, and its free points weigh 1 kg together. */
export const ROD = { left: -4, right: 4, height: 6.6 };
export const THREAD_LENGTH = 5;
const SHEET_WIDTH = 7.4;
const ROPES_APART = 0.36;
const MOST_ROPES_BESIDE = 4;
/** The sheet hangs in this many pleats, and turns this far each way in them, in turns. */
const PLEATS = 7;
const PLEAT_TURN = 0.14;

/** A thread has whole vectors of points. The last thread may be short. */
export const rowsFor = (count: number): number => 4 * Math.ceil(Math.sqrt(count / 1.5) / 4);

/** Where one axis of the links' pulls lies in `pulls`. Each kind has zeros before it, for the links that the first points lack. */
export function pullsPlan(count: number): Record<"even" | "odd" | "sideways" | "span", number> {
  const pairs = 4 * Math.ceil(count / 8);
  const sideways = 2 * pairs + 4 + rowsFor(count);
  return { even: 0, odd: pairs + 4, sideways, span: sideways + 2 * pairs };
}

export function memory(count: number) {
  return {
    ...VELOCITIES,
    z: saved(COLUMN),
    vz: saved(COLUMN),
    free: saved(COLUMN),
    held: saved(COLUMN),
    down: saved(COLUMN),
    // The air looks a thread back from each point, and finds no links before the first.
    margin: floats(rowsFor(count)),
    across: saved(COLUMN),
    pulls: saved(floats(3 * pullsPlan(count).span)),
    lastSubstep: saved(doubles(1)),
    pen: PEN,
    hand: saved(doubles(3)),
  };
}

export type ClothArrays = WorldState<unknown, ReturnType<typeof memory>>["arrays"];

export interface Weave {
  readonly rows: number;
  readonly threads: number;
  /** The first this many threads are the sheet. */
  readonly inSheet: number;
  /** The lengths of the links at rest. */
  readonly downLength: number;
  readonly acrossLength: number;
}

export function weaveOf(count: number, shape: string): Weave {
  const rows = rowsFor(count);
  const threads = Math.ceil(count / rows);
  const ropes =
    shape === "ropes" ? threads : shape === "sheet" ? 0 : Math.min(MOST_ROPES_BESIDE, threads >> 2);
  const inSheet = threads - ropes;
  const downLength = THREAD_LENGTH / (rows - 1);
  return {
    rows,
    threads,
    inSheet,
    downLength,
    acrossLength: Math.min(SHEET_WIDTH / (inSheet - 1 || 1), 1.5 * downLength),
  };
}

/** Where each thread meets the rod, as x and z. */
function hooksOf({ threads, inSheet, acrossLength }: Weave): number[][] {
  let [x, z] = [0, 0];
  const hooks = Array.from({ length: threads }, (_, thread) => {
    const hook = [x, z];
    const heading = PLEAT_TURN * cosTurns((PLEATS * acrossLength * thread) / SHEET_WIDTH);
    if (thread + 1 < inSheet)
      [x, z] = [x + acrossLength * cosTurns(heading), z + acrossLength * sinTurns(heading)];
    else [x, z] = [x + Math.min(ROPES_APART, SHEET_WIDTH / (threads - inSheet)), 0];
    return hook;
  });
  const middle = hooks[threads - 1][0] / 2;
  return hooks.map(([x, z]) => [x - middle, z]);
}

/** Hangs every thread straight down, unstretched. */
export function hang(weave: Weave, arrays: ClothArrays, bodies: Bodies): void {
  const { rows, inSheet, downLength } = weave;
  const hooks = hooksOf(weave);
  bodies.forEachBody((i) => {
    const [thread, row] = [Math.floor(i / rows), i % rows];
    bodies.place(i, hooks[thread][0], ROD.height - row * downLength, 0, 0);
    arrays.z[i] = hooks[thread][1];
    arrays.vz[i] = arrays.held[i] = 0;
    arrays.free[i] = Number(row > 0);
    arrays.down[i] = Number(row + 1 < rows && i + 1 < bodies.count);
    arrays.across[i] = Number(thread + 1 < inSheet && i + rows < bodies.count);
  });
}

/** How much longer than at rest the mean thread is. In still air, that is how far the hem has dropped. NaN once a thread is torn. */
export function sagOf(count: number, { x, y, z, down }: ClothArrays): number {
  const rows = rowsFor(count);
  let extra = 0;
  for (let i = 0; i < count; i++) {
    if ((i + 1) % rows === 0 || i + 1 === count) continue;
    if (!down[i]) return NaN;
    const [dx, dy, dz] = [x[i + 1] - x[i], y[i + 1] - y[i], z[i + 1] - z[i]];
    extra += Math.sqrt(dx * dx + dy * dy + dz * dz) - THREAD_LENGTH / (rows - 1);
  }
  return (extra * rows) / Math.max(count, rows);
}
