import { Disc, Entry, MOST_NEIGHBOURS, Pile } from "../../../assembly/slots.ts";
import type { KernelName } from "../kernels.ts";
import { noise, saltOf } from "../noise.ts";
import type { Scene } from "../scene.ts";

type PileParams = {
  gravity: number;
  friction: number;
  restitution: number;
  variety: number;
  substeps: number;
};

const RADIUS = 0.25;
const PITCH = 0.55;
/** Discs this close to touching are listed as neighbours. */
const MARGIN = 0.18;
const CELL = 2 * RADIUS + MARGIN;
/** The share of an overlap that a contact tries to undo in one substep. */
const FIRMNESS = 0.7;
/** How many substeps a disc's recent velocity is averaged over. */
const MEMORY_SUBSTEPS = 64;
/** A step of more 60ths of a second than this gets longer substeps instead of more. */
const LONGEST_FINE_STEP = 8;
/** Discs that a thread takes at a time. A multiple of four. */
const GRAIN = 512;

function measure(count: number): {
  across: number;
  width: number;
  height: number;
  columns: number;
  rows: number;
  padded: number;
} {
  const across = Math.round(Math.sqrt(4 * count));
  const width = PITCH * across + 1;
  const height = PITCH * Math.ceil(count / across);
  // Discs above the grid share its top row.
  return {
    across,
    width,
    height,
    columns: Math.ceil(width / CELL) + 2,
    rows: Math.ceil((2 * height) / CELL) + 6,
    padded: (count + 3) & ~3,
  };
}

/** Overlap goes as depth × substep², and depth as √count. */
function substepsFor(count: number, { substeps }: PileParams): number {
  return Math.ceil(substeps) || Math.max(8, Math.ceil(0.8 * Math.sqrt(Math.sqrt(count)) - 1e-9));
}

/** The words of the cells, starts, order, two sets of records, lists and list lengths. */
function scratchFor(count: number): number[] {
  const { columns, rows, padded } = measure(count);
  const records = padded * Disc.Words;
  return [
    count,
    columns * rows + 1,
    count,
    records,
    records,
    (padded / 4) * (MOST_NEIGHBOURS + 1) * Entry.Words,
    padded / 4,
  ];
}

export const pile: Scene<PileParams> = {
  about:
    "Discs collide and settle. Where each one comes to rest depends on every step before, so only a fixed step replays.",
  bodies: { usual: 10_000, most: 200_000 },
  integrators: [],
  coupled: true,
  params: {
    gravity: { label: "Gravity (m/s²)", value: 10, range: [0, 30, 0.1] },
    friction: { label: "Friction", value: 0, range: [0, 1, 0.01] },
    restitution: { label: "Restitution", value: 0, range: [0, 1, 0.01] },
    variety: { label: "Mixed sizes", value: 0, range: [0, 1, 0.05], restarts: true },
    substeps: { label: "Substeps (0: auto)", value: 0, range: [0, 32, 1] },
  },
  radius: RADIUS,
  glow: 1,
  briskSpeed: 12,
  solid: true,
  memory: (count) => [count, count, count, ...scratchFor(count)],
  view(count) {
    const { width, height } = measure(count);
    return { left: -0.02 * width, right: 1.02 * width, bottom: -0.02 * width, top: 1.6 * height + 1 };
  },
  size: (count) => measure(count).height,
  cause: () => "Each collision magnifies any difference in the steps before it.",
  derived: (count, { params }) => ({ "Substeps in 1/60 s": String(substepsFor(count, params)) }),
  guides(count) {
    const { width, height } = measure(count);
    return [{ points: [0, 1.6 * height + 1, 0, 0, width, 0, width, 1.6 * height + 1] }];
  },

  create({ bodies, seed, settings }) {
    const { count, floats, ints, queue, arena } = bodies;
    const { across, width, columns, rows, padded } = measure(count);
    const [recentVx, recentVy, radii] = [bodies.stateColumn(), bodies.stateColumn(), bodies.column()];
    const [cells, starts, order, records, otherRecords, lists, lengths] = scratchFor(count).map((words) =>
      arena.take(words),
    );
    const sizes = Int32Array.of(
      count,
      recentVx,
      recentVy,
      radii,
      cells,
      starts,
      order,
      0,
      0,
      lists,
      lengths,
      columns,
      rows,
    );
    const now = { source: records, dt: 0, longest: 0 };

    /** Runs one kernel by itself, since each needs the one before it finished for every disc. */
    function run(kernel: KernelName, to: number): number {
      const { gravity, friction, restitution } = settings.params;
      const { dt, longest } = now;
      const pass = queue.add(kernel, 0, to);
      ints.set(sizes, pass + Pile.Count);
      ints[pass + Pile.Source] = now.source;
      ints[pass + Pile.Target] = records + otherRecords - now.source;
      floats[pass + Pile.CellsPerUnit] = 1 / CELL;
      floats[pass + Pile.Margin] = MARGIN;
      floats[pass + Pile.Dt] = dt;
      floats[pass + Pile.Rate] = Math.min(1 / dt, 1e12);
      // A shorter substep pushes less, so that the discs are equally hard at any frame rate.
      floats[pass + Pile.Stiffness] = (FIRMNESS * dt) / (longest * longest);
      floats[pass + Pile.Forgetting] = dt / longest / MEMORY_SUBSTEPS;
      floats[pass + Pile.Fall] = -gravity * dt;
      floats[pass + Pile.Width] = width;
      floats[pass + Pile.Friction] = friction;
      floats[pass + Pile.Restitution] = restitution;
      queue.run(GRAIN);
      return pass;
    }

    return {
      radii,
      start() {
        const salt = saltOf(seed);
        bodies.each((i) => {
          const x = 0.5 + PITCH * ((i % across) + 0.5) + 0.04 * (noise(i, salt, 0) - 0.5);
          const y = 0.5 + PITCH * Math.floor(i / across) + 0.04 * (noise(i, salt, 1) - 0.5);
          bodies.place(i, x, y, 0, 0);
          floats[recentVx + i] = floats[recentVy + i] = 0;
          floats[radii + i] = RADIUS * (1 - 0.5 * settings.params.variety * noise(i, salt, 2));
        });
      },

      advance(span) {
        const usual = substepsFor(count, settings.params);
        let left = Math.max(1, Math.ceil(usual * Math.min(60 * span.dt, LONGEST_FINE_STEP) - 1e-3));
        now.dt = span.dt / left;
        now.longest = Math.max(1 / (60 * usual), now.dt);
        queue.run();
        while (left > 0) {
          // A list holds until two discs could have closed its margin, so a calm pile makes one a step.
          const fastest = Math.sqrt(floats[run("sortDiscs", 1) + Pile.Fastest]);
          const lasts = Math.min(left, Math.max(2, Math.floor(MARGIN / (2 * fastest * now.dt))));
          run("packDiscs", count);
          run("listNeighbours", padded);
          run("weighContacts", padded);
          for (let substep = 0; substep < lasts; substep++) {
            run("solveContacts", padded);
            now.source = records + otherRecords - now.source;
          }
          run("unpackDiscs", count);
          left -= lasts;
        }
      },
      tintShift: () => 0,
    };
  },
};
