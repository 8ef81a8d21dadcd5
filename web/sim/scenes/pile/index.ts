import { hashRandom, makeSalt } from "../../../util/random.ts";
import {
  COLUMN,
  countBodiesForThreads,
  Entry,
  FindFastest,
  FindWalls,
  floats,
  ints,
  ListNeighbours,
  MOST_NEIGHBOURS,
  Own,
  PackDiscs,
  RECORD_WORDS,
  SolveContacts,
  saved,
  UnpackDiscs,
  WeighContacts,
} from "../../runtime/index.ts";
import { type Appearance, type Explanation, type Physics, VELOCITIES } from "../../world/index.ts";
import { meanEnergy } from "../shared/energy.ts";
import { gridMemory, gridOver, sortIntoCells } from "../shared/grid.ts";
import { Walls, wallMemory, wallsToDraw } from "../shared/walls.ts";
import { frameOf, lattice, placesIn, RADIUS, STARTS, wallPlan, wallsOf } from "./starts.ts";

type Params = {
  start: string;
  gravity: number;
  friction: number;
  restitution: number;
  variety: number;
  substeps: number;
};

/** Discs within a margin of touching are listed as neighbours. It widens with the fastest disc's speed. */
const NARROWEST_MARGIN = 0.03;
const WIDEST_MARGIN = 0.2;
const SMALLEST_CELL = 2 * RADIUS + NARROWEST_MARGIN;
/** The fraction of an overlap that a contact tries to undo in one substep. */
const FIRMNESS = 0.7;
/** A contact also resists having closed lately, this firmly. That damps the slow heaving of a deep pile. */
const MEMORY = 0.7;
/** A bounce returns the substep's gravity too, which gains height unless restitution takes as much away. Above this, it does not. */
const NEARLY_ELASTIC = 0.95;
/** A step of more 60ths of a second than this gets longer substeps instead of more. */
const LONGEST_FINE_STEP = 8;

/** Overlap goes as depth × substep², and depth as √count. */
function substepsFor(count: number, { substeps }: Params): number {
  return Math.ceil(substeps) || Math.max(9, Math.ceil(0.9 * Math.sqrt(Math.sqrt(count)) - 1e-9));
}

/** See assembly/pile/layout.ts. */
function memory(count: number) {
  const fours = Math.ceil(count / 4);
  const records = floats(4 * fours * RECORD_WORDS);
  return {
    ...VELOCITIES,
    recentVx: saved(COLUMN),
    recentVy: saved(COLUMN),
    radius: COLUMN,
    ...gridMemory(count, lattice(count), SMALLEST_CELL),
    fastest: floats(1),
    discs: records,
    blocks: floats(fours * Own.Words),
    lists: ints(fours * MOST_NEIGHBOURS * Entry.Words),
    extents: ints(2 * fours),
    signals: records,
    velocities: records,
    newSignals: records,
    newVelocities: records,
    ...wallMemory(wallPlan(count)),
    wallX: COLUMN,
    wallY: COLUMN,
    wallGap: COLUMN,
  };
}

type Memory = ReturnType<typeof memory>;

export const physics: Physics<Params, Memory> = {
  bodies: { default: 10_000, max: 200_000 },
  pageDefaults: { bodies: 2000, params: { start: "galton board", restitution: 0.4 } },
  coupled: true,
  tools: ["wall", "erase", "throw", "stir", "attract", "repel"],
  minBodiesForThreads: countBodiesForThreads(SolveContacts.grain),
  params: {
    start: { label: "Start", value: STARTS[0], choices: STARTS, restarts: true },
    gravity: { label: "Gravity (m/s²)", value: 10, range: [0, 30, 0.1] },
    friction: { label: "Friction", value: 0, range: [0, 1, 0.01] },
    restitution: { label: "Restitution", value: 0, range: [0, 1, 0.01] },
    variety: { label: "Mixed sizes", value: 0, range: [0, 1, 0.05], restarts: true },
    substeps: { label: "Substeps (0: auto)", value: 0, range: [0, 32, 1] },
  },
  benchmark: { counts: [100, 5000], warmUpSteps: 90, rewinds: true },
  memory,
  bounds: (count) => frameOf(count, "slab"),
  size: (count) => lattice(count).top,
  energyTolerance: (count) => lattice(count).top,

  create({ count, seed, settings, arrays }, bodies) {
    const { queue } = bodies;
    const { right: width } = lattice(count);
    const walls = new Walls(arrays, wallPlan(count));
    const padded = (count + 3) & ~3;
    // How many substeps count as "lately": longer for a deeper pile, which heaves more slowly.
    const lately = Math.max(64, 0.64 * Math.sqrt(count));
    const grid = { ...arrays, ...gridOver(arrays, lattice(count), SMALLEST_CELL), count, margin: 0 };
    const timing = { dt: 0, rate: 0, stiffness: 0, forgetting: 0, memory: 0, fall: 0, bounceLoss: 0 };
    const contacts = {
      ...arrays,
      ...timing,
      ...walls.field,
      walled: false,
      width,
      leastFraction: 0.25,
      lively: false,
      friction: 0,
      restitution: 0,
    };

    /** What one pass wrote, the next reads. */
    function swapRecords(): void {
      const { signals, velocities } = contacts;
      contacts.signals = contacts.newSignals;
      contacts.velocities = contacts.newVelocities;
      contacts.newSignals = signals;
      contacts.newVelocities = velocities;
    }

    function takeSubsteps(substeps: number): void {
      grid.side = 2 * RADIUS + grid.margin;
      sortIntoCells(queue, grid);
      queue.add(PackDiscs, contacts);
      queue.add(ListNeighbours, grid, 0, padded);
      queue.add(WeighContacts, contacts, 0, padded);
      if (contacts.walled) queue.add(FindWalls, contacts, 0, padded);
      for (let substep = 0; substep < substeps; substep++) {
        swapRecords();
        queue.add(SolveContacts, contacts, 0, padded);
      }
      queue.add(UnpackDiscs, contacts);
    }

    return {
      start() {
        const salt = makeSalt(seed);
        const places = placesIn(count, settings.params.start);
        walls.build(wallsOf(count, settings.params.start));
        bodies.forEachBody((i) => {
          const [x, y] = places.next().value;
          bodies.place(
            i,
            x + 0.04 * (hashRandom(i, salt, 0) - 0.5),
            y + 0.04 * (hashRandom(i, salt, 1) - 0.5),
            0,
            0,
          );
          arrays.recentVx[i] = arrays.recentVy[i] = 0;
          arrays.radius[i] = RADIUS * (1 - 0.5 * settings.params.variety * hashRandom(i, salt, 2));
        });
      },

      // Of all the discs, since some can gain what others lose.
      energy: () => meanEnergy(arrays, [[0, count]], (i) => settings.params.gravity * arrays.y[i]),

      step(span) {
        const { gravity, friction, restitution } = settings.params;
        const usual = substepsFor(count, settings.params);
        let left = Math.max(1, Math.ceil(usual * Math.min(60 * span.dt, LONGEST_FINE_STEP) - 1e-3));
        const dt = span.dt / left;
        const longest = Math.max(1 / (60 * usual), dt);
        walls.follow(settings.input, span);
        contacts.walled = walls.any;
        contacts.dt = dt;
        contacts.rate = Math.min(1 / dt, 1e12);
        // A shorter substep pushes less, so that the discs are equally hard at any frame rate.
        contacts.stiffness = (FIRMNESS * dt) / (longest * longest);
        contacts.forgetting = dt / longest / lately;
        contacts.memory = (MEMORY * lately * dt) / longest;
        contacts.fall = gravity * dt;
        contacts.bounceLoss = restitution > NEARLY_ELASTIC ? contacts.fall : 0;
        contacts.friction = friction;
        contacts.restitution = restitution;
        contacts.lively = Math.fround(friction) + Math.fround(restitution) > 0;
        while (left > 0) {
          // A list holds until two discs could have closed its margin, so a calm pile makes one a step.
          queue.add(FindFastest, contacts);
          const closing = 2 * Math.sqrt(arrays.fastest[0]) * dt;
          const lasts = Math.min(left, Math.max(2, Math.floor(WIDEST_MARGIN / closing)));
          grid.margin = Math.min(NARROWEST_MARGIN + lasts * closing, WIDEST_MARGIN);
          takeSubsteps(lasts);
          left -= lasts;
        }
      },
    };
  },
};

export const appearance: Appearance<Params, Memory> = {
  radius: RADIUS,
  glow: 1,
  fastSpeed: 12,
  solid: true,
  packed: true,
  tintShift: () => 0,
  closeUp: (count, { start }) => frameOf(count, start),
  guides(count, { start }) {
    const [width, height] = [lattice(count).right, frameOf(count, start).top];
    return [{ points: [0, height, 0, 0, width, 0, width, height] }];
  },
  walls: ({ count, arrays, settings }, inputFrom, inputTo) =>
    wallsToDraw(arrays, wallPlan(count), settings.input, { inputFrom, inputTo }),
};

export const explanation: Explanation<Params> = {
  about: "Discs collide and settle, among any walls that you draw.",
  hint: () => "Where each one comes to rest depends on every step before, so only a fixed step replays.",
  derived: (count, { params }) => ({ "Substeps in 1/60 s": String(substepsFor(count, params)) }),
  explainDivergence: () => ({ cause: "Each collision magnifies any difference in the steps before it." }),
  explainInstability({ params }, longestStep) {
    if (longestStep > LONGEST_FINE_STEP / 60)
      return {
        cause:
          "A step this long gets coarse substeps, in which discs sink into one another and are thrown out.",
      };
    return params.substeps > 0 && params.substeps < 9
      ? {
          cause:
            "With so few substeps, discs sink into one another and are thrown out. Set substeps to 0 for enough.",
        }
      : { cause: "In a crowd, bounces add up to more energy than they took. A lower restitution calms it." };
  },
};
