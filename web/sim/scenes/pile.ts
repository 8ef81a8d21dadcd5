import { DISCS_A_RUN, Entry, MOST_NEIGHBOURS, Own, Pile, RECORD_WORDS } from "../../../assembly/slots.ts";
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
/** Discs within a margin of touching are listed as neighbours. It widens with the fastest disc's speed. */
const NARROWEST_MARGIN = 0.03;
const WIDEST_MARGIN = 0.2;
/** The share of an overlap that a contact tries to undo in one substep. */
const FIRMNESS = 0.7;
/** However a contact has moved lately, it undoes this share. */
const LEAST_SHARE = 0.25;
/** A contact also resists having closed lately, this firmly. That damps the slow heaving of a deep pile. */
const MEMORY = 0.7;
/** A step of more 60ths of a second than this gets longer substeps instead of more. */
const LONGEST_FINE_STEP = 8;

function measure(count: number): { across: number; width: number; height: number; padded: number } {
  const across = Math.round(Math.sqrt(4 * count));
  return {
    across,
    width: PITCH * across + 1,
    height: PITCH * Math.ceil(count / across),
    padded: (count + 3) & ~3,
  };
}

/** The cells that cover a length, and two to spare. */
function cellsOver(length: number, margin: number): number {
  return Math.ceil(length / (2 * RADIUS + margin)) + 2;
}

/** Overlap goes as depth × substep², and depth as √count. */
function substepsFor(count: number, { substeps }: PileParams): number {
  return Math.ceil(substeps) || Math.max(9, Math.ceil(0.9 * Math.sqrt(Math.sqrt(count)) - 1e-9));
}

/** The words of the cells, starts, order, discs, blocks, lists, their extents and two sets of records. */
function scratchFor(count: number): number[] {
  const { width, height, padded } = measure(count);
  const cells = cellsOver(width, NARROWEST_MARGIN) * cellsOver(height, NARROWEST_MARGIN);
  const [records, groups] = [padded * RECORD_WORDS, padded / 4];
  return [
    count,
    cells + 1,
    count,
    records,
    groups * Own.Words,
    groups * MOST_NEIGHBOURS * Entry.Words,
    2 * groups,
    2 * records,
    2 * records,
  ];
}

export const pile: Scene<PileParams> = {
  about:
    "Discs collide and settle. Where each one comes to rest depends on every step before, so only a fixed step replays.",
  bodies: { usual: 10_000, most: 200_000 },
  integrators: [],
  coupled: true,
  threadedFrom: 4 * DISCS_A_RUN,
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
    const { across, width, height, padded } = measure(count);
    const [recentVx, recentVy, radii] = [bodies.stateColumn(), bodies.stateColumn(), bodies.column()];
    const scratch = scratchFor(count).map((words) => arena.take(words));
    const [records, otherRecords] = scratch.splice(-2);
    // In the order of the slots from `Pile.Count`.
    const sizes = Int32Array.of(count, recentVx, recentVy, radii, ...scratch);
    // How many substeps count as "lately": longer for a deeper pile, which heaves more slowly.
    const lately = Math.max(64, 0.64 * Math.sqrt(count));
    const now = { source: records, dt: 0, longest: 0, margin: 0 };

    /** Runs one kernel by itself, since each needs the one before it finished for every disc. */
    function run(kernel: KernelName, to: number): number {
      const { gravity, friction, restitution } = settings.params;
      const { dt, longest, margin } = now;
      const pass = queue.add(kernel, 0, to);
      ints.set(sizes, pass + Pile.Count);
      ints[pass + Pile.Source] = now.source;
      ints[pass + Pile.Target] = records + otherRecords - now.source;
      ints[pass + Pile.Padded] = padded;
      ints[pass + Pile.Columns] = cellsOver(width, margin);
      ints[pass + Pile.Rows] = cellsOver(height, margin);
      floats[pass + Pile.CellsPerUnit] = 1 / (2 * RADIUS + margin);
      floats[pass + Pile.Margin] = margin;
      floats[pass + Pile.Dt] = dt;
      floats[pass + Pile.Rate] = Math.min(1 / dt, 1e12);
      // A shorter substep pushes less, so that the discs are equally hard at any frame rate.
      floats[pass + Pile.Stiffness] = (FIRMNESS * dt) / (longest * longest);
      floats[pass + Pile.Forgetting] = dt / longest / lately;
      floats[pass + Pile.Memory] = (MEMORY * lately * dt) / longest;
      floats[pass + Pile.LeastShare] = LEAST_SHARE;
      floats[pass + Pile.Fall] = -gravity * dt;
      floats[pass + Pile.Width] = width;
      floats[pass + Pile.Friction] = friction;
      floats[pass + Pile.Restitution] = restitution;
      queue.run(DISCS_A_RUN);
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
          const closing = 2 * Math.sqrt(floats[run("findFastest", 1) + Pile.Fastest]) * now.dt;
          const lasts = Math.min(left, Math.max(2, Math.floor(WIDEST_MARGIN / closing)));
          now.margin = Math.min(NARROWEST_MARGIN + lasts * closing, WIDEST_MARGIN);
          run("sortDiscs", 1);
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
