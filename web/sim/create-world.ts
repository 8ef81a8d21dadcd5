import { assertValid, isInRange } from "../time/assert.ts";
import { getScene, resolveOptions, type WorldOptions } from "./options.ts";
import type { Backend } from "./runtime/index.ts";
import { loadScene } from "./scenes/index.ts";
import {
  findRestartingParam,
  listTools,
  NO_ROOM_FOR_WALLS,
  type Params,
  readSave,
  Simulation,
  type Tool,
  writeSave,
} from "./world/index.ts";

/** Copies of the bodies' state, in an order that never changes. */
export interface BodyState {
  x: Float32Array;
  y: Float32Array;
  vx: Float32Array;
  vy: Float32Array;
  radius: Float32Array;
}

/** The world's own arrays. Steps change them in place, and `write` is the way to change them from outside. */
export type BodyView = Readonly<Omit<BodyState, "radius">>;

export interface World {
  /** The backend in use, which may be a lesser one than was asked for. */
  readonly backend: Backend;
  /** The threads in use. A small world stays on one. */
  readonly threads: number;
  /** Sentences that say what fell back or ran out and why, or name a likely slip in a source. Empty when all is as asked. */
  readonly notices: readonly string[];
  /** Seconds simulated so far. */
  readonly time: number;
  /** Takes `count` steps of `dt` seconds. The bits are those of `count` separate calls. */
  step(dt: number, count?: number): void;
  read(): BodyState;
  /** The bodies with no copy, valid until `dispose`. */
  view(): BodyView;
  /** Replaces any of the columns. Each must have a finite number for every body. */
  write(state: { readonly [Name in keyof BodyView]?: ArrayLike<number> }): void;
  /** Changes some params, from the next step. */
  setParams(params: Params): void;
  /** Holds a tool at a place from the next step on, until the next call. `none` lets go. `throw` drags at (vx, vy). `wall`, `erase` and `cut` act along the line from the last call's place. */
  point(tool: Tool | "none", x?: number, y?: number, vx?: number, vy?: number): void;
  /** Everything that decides the future. */
  save(): Uint8Array;
  /** Takes a save from a world with the same scene, source, body count and seed, on any backend. */
  restore(saved: Uint8Array): void;
  /** 64 bits over every position and velocity, the same on every backend and engine. */
  hash(): string;
  /** Frees the memory and stops any threads. */
  dispose(): void;
}

const LONGEST_STEP = 3600;

const MOTION = ["x", "y", "vx", "vy"] as const;

function read({ arrays, count, clock, dynamics, scene }: Simulation): BodyState {
  const [x, y, vx, vy] = MOTION.map((name) => arrays[name]?.slice() ?? new Float32Array(count));
  dynamics.velocities?.(clock.time, clock.inputTime, vx, vy);
  return { x, y, vx, vy, radius: radiiOf({ arrays, count, scene }) };
}

function radiiOf({ arrays, count, scene }: Pick<Simulation, "arrays" | "count" | "scene">): Float32Array {
  return arrays.radius?.slice() ?? new Float32Array(count).fill(scene.appearance.radius);
}

function write(world: Simulation, state: Record<string, ArrayLike<number> | undefined>): void {
  assertValid(
    state instanceof Object && !("length" in state),
    "write's argument",
    "an object such as { x, y }",
    state?.length === undefined ? state : "a list",
  );
  const columns = Object.entries(state).flatMap(([name, given]) => {
    if (given === undefined) return [];
    assertValid([...MOTION, "radius"].includes(name), "a column", `one of ${MOTION.join(", ")}`, name);
    assertValid(
      given?.length === world.count,
      `the length of ${name}`,
      `${world.count}, the count of bodies`,
      given?.length,
    );
    // A copy, since what is given may be a view of another column.
    const values = new Float32Array(world.count);
    for (let i = 0; i < values.length; i++) {
      values[i] = typeof given[i] === "number" ? given[i] : NaN;
      if (!Number.isFinite(values[i]))
        assertValid(false, `${name}[${i}]`, "a finite number that fits in 32 bits", given[i]);
    }
    if (name !== "radius") return [[world.arrays[name as keyof BodyView], values] as const];
    // So that what `read` gave can be written back.
    if (radiiOf(world).every((radius, i) => radius === values[i])) return [];
    throw new RangeError("radius belongs to the scene, and cannot be written");
  });
  for (const [column, values] of columns) column?.set(values);
  world.resetPrevious();
}

function noticesOf(world: Simulation): string[] {
  const { appearance: look, explanation } = world.scene;
  const full = look.walls?.(world, 0, 0).full ? [NO_ROOM_FOR_WALLS] : [];
  return [...world.executor.notices, ...(explanation.warnings ?? []), ...full];
}

/** The live columns. A scene that has no velocities works them out after each change, but only once they are asked for. */
function liveView(world: Simulation): { view: BodyView; refresh(): void } {
  const plain = (column: Float32Array): Float32Array => column.subarray();
  const { x, y, vx, vy } = world.arrays;
  let derived: [Float32Array, Float32Array] | undefined;
  function refresh(): void {
    if (derived) world.dynamics.velocities?.(world.clock.time, world.clock.inputTime, ...derived);
  }
  function velocity(axis: 0 | 1): Float32Array {
    if (derived) return derived[axis];
    derived =
      vx && vy ? [plain(vx), plain(vy)] : [new Float32Array(world.count), new Float32Array(world.count)];
    refresh();
    return derived[axis];
  }
  const view = {
    x: plain(x),
    y: plain(y),
    get vx() {
      return velocity(0);
    },
    get vy() {
      return velocity(1);
    },
  };
  return { view, refresh };
}

/** A world of one of the scenes in the table. */
export async function simulate(options: WorldOptions): Promise<Simulation> {
  await loadScene(options);
  const resolved = resolveOptions(options);
  return Simulation.create(getScene(resolved), resolved);
}

export async function createWorld(options: WorldOptions = {}): Promise<World> {
  let simulation: Simulation | undefined = await simulate(options);
  const made = resolveOptions(options);
  const identity = { scene: made.scene, source: made.source, bodies: made.bodies, seed: made.seed };
  let live: ReturnType<typeof liveView> | undefined;
  function living(): Simulation {
    if (!simulation) throw new Error("This world has been disposed of.");
    return simulation;
  }
  return {
    get backend() {
      return living().executor.backend;
    },
    get threads() {
      return living().executor.threads;
    },
    get notices() {
      return noticesOf(living());
    },
    get time() {
      return living().clock.time;
    },
    step(dt, count = 1) {
      assertValid(isInRange(dt, 0, LONGEST_STEP), "dt", "from 0 to 3600 seconds", dt);
      assertValid(Number.isSafeInteger(count) && count >= 0, "count", "a whole number from 0", count);
      living().step(dt, count);
      live?.refresh();
    },
    read: () => read(living()),
    view() {
      live ??= liveView(living());
      return live.view;
    },
    write(state) {
      write(living(), state);
      live?.refresh();
    },
    setParams(given) {
      const { scene, settings } = living();
      resolveOptions({ ...made, params: given ?? "nothing" });
      const defined = Object.entries(given).filter(([, value]) => value !== undefined);
      const params = { ...settings.params, ...Object.fromEntries(defined) };
      const fixed = findRestartingParam(scene, settings.params, params);
      if (fixed) throw new RangeError(`${fixed} only shapes the starting state, so give it to createWorld`);
      settings.params = params;
    },
    point(tool, x = 0, y = 0, vx = 0, vy = 0) {
      const { scene, settings, clock } = living();
      const tools = [...listTools(scene.physics), "none"];
      assertValid(tools.includes(tool), "tool", `one of ${tools.join(", ")}`, tool);
      for (const [name, value] of Object.entries({ x, y, vx, vy }))
        assertValid(isInRange(value, -1e6, 1e6), name, "a number within ±1,000,000", value);
      // A stroke may take many calls, and no step need come between them.
      const time = scene.physics.tools ? clock.inputTime : 0;
      const unread = settings.input.filter(([at]) => scene.physics.tools && at === time);
      settings.input = [...unread, [time, tool, x, y, vx, vy]];
    },
    save: () => writeSave(living(), identity),
    restore(saved) {
      const world = living();
      const { settings, load } = readSave(saved, world, identity);
      const otherStart = findRestartingParam(world.scene, world.settings.params, settings.params);
      Object.assign(world.settings, settings);
      // What is not saved, such as a disc's radius, follows from the start.
      if (otherStart) {
        world.setUp(world.scene);
        world.restart();
      }
      load();
      world.arrive();
      live?.refresh();
    },
    hash: () => living().bodies.hash(),
    dispose() {
      simulation?.executor.dispose();
      simulation = live = undefined;
    },
  };
}
