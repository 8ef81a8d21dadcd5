import { assertValid, isInRange } from "../time/assert.ts";
import { describeValue, formatRange, InputError, quote } from "../util/text/index.ts";
import {
  type BodyState,
  type BodyView,
  createLiveView,
  type LiveView,
  readBodies,
  writeBodies,
} from "./body-access.ts";
import { getScene, resolveOptions, type WorldOptions } from "./options.ts";
import { type Backend, finish, type WorkRunner } from "./runtime/index.ts";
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

/**
 * A deterministic simulation that you step and draw yourself. The same options and calls give bit-identical results
 * on every backend, thread count and JavaScript runtime. Positions are in world units (metres in most scenes), and
 * y points up.
 *
 * @example
 * const world = await createWorld({ scene: "fountain", bodies: 1000 });
 * world.step(1 / 60);
 * const { x, y } = world.view();
 * console.log(x[0], y[0]);
 */
export interface World {
  /** The backend in use. It is slower than the requested one if the runtime cannot run that, and `notices` says so. */
  readonly backend: Backend;
  /** The number of threads in use, including the calling one. A small world always uses one. */
  readonly threads: number;
  /**
   * Warnings, as sentences: a fallback to a slower backend or to fewer threads, a limit that has been reached, or a
   * likely mistake in a custom scene's source. It is normally empty.
   */
  readonly notices: readonly string[];
  /** The simulated time so far, in seconds. */
  readonly time: number;
  /**
   * Advances the world. Several steps in one call give the same result as separate calls, and are often faster.
   *
   * @param dt The length of each step in seconds, from 0 to 3,600.
   * @param count The number of steps. The default is 1.
   * @example
   * world.step(1 / 60, 600); // ten seconds
   */
  step(dt: number, count?: number): void;
  /**
   * Returns a copy of every body's position, velocity and radius, and of a custom scene's own fields.
   *
   * @example
   * const before = world.read();
   * world.step(1 / 60);
   * const moved = world.read().x[0] - before.x[0];
   */
  read(): BodyState;
  /**
   * Returns the positions, the velocities and a custom scene's own fields without copying them. The arrays stay up to date until `dispose`.
   *
   * @example
   * const { x, y } = world.view();
   * world.step(1 / 60);
   * console.log(x[0], y[0]); // the position after the step
   */
  view(): BodyView;
  /**
   * Replaces any of x, y, vx, vy and a custom scene's own fields. Each array must have a number for every body, which for
   * the first four must be finite. Otherwise this throws and changes nothing.
   *
   * @example
   * world.write({ x: world.view().x.map((x) => x + 1) });
   */
  write(state: { readonly [field: string]: ArrayLike<number> | undefined }): void;
  /**
   * Changes some of the scene's params, from the next step on. It throws for a param that affects the initial
   * conditions, which only `createWorld` can set.
   *
   * @example
   * const world = await createWorld({ scene: "fountain" });
   * world.setParams({ gravity: 1.6 });
   */
  setParams(params: Params): void;
  /**
   * Holds a pointer tool at (x, y), from the next step until the next call. `none` releases it. `throw` drags bodies
   * toward the velocity (vx, vy), in world units per second. `wall`, `erase` and `cut` act along the line from the
   * previous call's position. The numbers default to 0.
   *
   * @example
   * world.point("attract", 0, 3);
   * world.step(1 / 60, 30);
   * world.point("none");
   */
  point(tool: Tool | "none", x?: number, y?: number, vx?: number, vy?: number): void;
  /**
   * Returns the whole state as bytes: the bodies, the time, the params, the integrator and any held tool.
   *
   * @example
   * const checkpoint = world.save();
   */
  save(): Uint8Array;
  /**
   * Returns to a saved state. The save must come from a world with the same scene, source, body count and seed, on
   * any backend. Any other save, or a damaged one, throws and changes nothing.
   *
   * @example
   * const checkpoint = world.save();
   * world.step(1 / 60, 60);
   * world.restore(checkpoint);
   */
  restore(saved: Uint8Array): void;
  /**
   * Returns a 64-bit hash of the bodies' state, as 16 hexadecimal digits. Use it to check that two runs are
   * bit-identical.
   *
   * @example
   * const js = await createWorld({ backend: "js" });
   * const simd = await createWorld({ backend: "simd" });
   * js.hash() === simd.hash(); // true
   */
  hash(): string;
  /** Frees the memory and stops any threads. Using the world afterwards throws. */
  dispose(): void;
}

/** An hour. A larger dt is almost certainly a timestamp or a mistake in units. */
export const MAX_DT_SECONDS = 3600;
/** Far outside any scene, and small enough that a squared distance cannot overflow an f32. */
const MAX_POINTER_VALUE = 1e6;

// These are built once, because `step` is called every frame.
const VALID_DT = `${formatRange(0, MAX_DT_SECONDS)} seconds`;
const VALID_POINTER_VALUE = `a number ${formatRange(-MAX_POINTER_VALUE, MAX_POINTER_VALUE)}`;

function collectNotices(world: Simulation): string[] {
  const { appearance, explanation } = world.scene;
  const wallNotices = appearance.walls?.(world, 0, 0).full ? [NO_ROOM_FOR_WALLS] : [];
  return [...world.executor.notices, ...(explanation.warnings ?? []), ...wallNotices];
}

function changeParams({ scene, settings }: Simulation, options: WorldOptions, changes: Params): void {
  if (changes === undefined || changes === null)
    throw new InputError(`setParams() takes an object of params, not ${describeValue(changes)}.`);
  // This throws if a name or a value is invalid.
  resolveOptions({ ...options, params: changes });
  const definedChanges = Object.entries(changes).filter(([, value]) => value !== undefined);
  const params = { ...settings.params, ...Object.fromEntries(definedChanges) };
  const restartingParam = findRestartingParam(scene, settings.params, params);
  if (restartingParam)
    throw new InputError(
      `${quote(restartingParam)} sets the initial conditions, so it cannot change now. Pass it to createWorld().`,
    );
  settings.params = params;
}

function holdTool(
  world: Simulation,
  tool: Tool | "none",
  x: number,
  y: number,
  vx: number,
  vy: number,
): void {
  const { scene, settings, clock } = world;
  const tools = [...listTools(scene.physics), "none"];
  assertValid(tools.includes(tool), "tool", `one of ${tools.join(", ")}`, tool);
  for (const [name, value] of Object.entries({ x, y, vx, vy }))
    assertValid(isInRange(value, -MAX_POINTER_VALUE, MAX_POINTER_VALUE), name, VALID_POINTER_VALUE, value);
  if (!scene.physics.tools?.length) {
    settings.input = [[0, tool, x, y, vx, vy]];
    return;
  }
  // A stroke can take many calls with no step between them, so events that no step has consumed are kept.
  const pendingEvents = settings.input.filter(([time]) => time === clock.inputTime);
  settings.input = [...pendingEvents, [clock.inputTime, tool, x, y, vx, vy]];
}

function restoreSave(world: Simulation, { settings, loadArrays }: ReturnType<typeof readSave>): void {
  const needsRestart = findRestartingParam(world.scene, world.settings.params, settings.params) !== undefined;
  Object.assign(world.settings, settings);
  // A restart rebuilds the arrays that come from the initial conditions and are not saved, such as the radii.
  if (needsRestart) {
    world.bindScene(world.scene);
    finish(world.restart());
  }
  loadArrays();
  finish(world.rebuildDerivedState());
}

/** Like `createWorld`, but returns the internal `Simulation`, whose methods do not validate their arguments. */
export async function simulate(options: WorldOptions, runWork?: WorkRunner): Promise<Simulation> {
  await loadScene(options);
  const resolved = resolveOptions(options);
  return Simulation.create(getScene(resolved), resolved, runWork);
}

/**
 * Creates a world from a built-in scene, or from the source of your own. It works in Node, a page or a worker, with
 * no WebAssembly set-up. If an option is invalid, it rejects with a RangeError that says what is allowed.
 *
 * @example
 * import { createWorld } from "timestep-lab";
 *
 * const world = await createWorld({ scene: "fountain", bodies: 100_000, params: { drag: 0.5 } });
 * world.step(1 / 60, 600); // ten seconds
 * const { x, y } = world.read();
 * console.log(x[0], y[0], world.hash());
 * world.dispose();
 */
export async function createWorld(options: WorldOptions = {}): Promise<World> {
  let simulation: Simulation | undefined = await simulate(options);
  let liveView: LiveView | undefined;
  const resolved = resolveOptions(options);
  const identity = {
    scene: resolved.scene,
    source: resolved.source,
    bodies: resolved.bodies,
    seed: resolved.seed,
  };

  function getSimulation(): Simulation {
    if (!simulation) throw new Error("This world has been disposed of. Create a new one with createWorld().");
    return simulation;
  }

  return {
    get backend() {
      return getSimulation().executor.backend;
    },
    get threads() {
      return getSimulation().executor.threads;
    },
    get notices() {
      return collectNotices(getSimulation());
    },
    get time() {
      return getSimulation().clock.time;
    },
    step(dt, count = 1) {
      assertValid(isInRange(dt, 0, MAX_DT_SECONDS), "dt", VALID_DT, dt);
      assertValid(Number.isSafeInteger(count) && count >= 0, "count", "a whole number, 0 or more", count);
      // Nothing stops a program from writing to the arrays of `view`.
      if (liveView) getSimulation().dynamics.moved?.();
      getSimulation().step(dt, count);
      liveView?.refresh();
    },
    read: () => readBodies(getSimulation()),
    view() {
      liveView ??= createLiveView(getSimulation());
      return liveView.view;
    },
    write(state) {
      writeBodies(getSimulation(), state);
      liveView?.refresh();
    },
    setParams: (params) => changeParams(getSimulation(), resolved, params),
    point: (tool, x = 0, y = 0, vx = 0, vy = 0) => holdTool(getSimulation(), tool, x, y, vx, vy),
    save: () => writeSave(getSimulation(), identity),
    restore(saved) {
      const world = getSimulation();
      restoreSave(world, readSave(saved, world, identity));
      liveView?.refresh();
    },
    hash: () => getSimulation().bodies.hash(),
    dispose() {
      simulation?.executor.dispose();
      simulation = undefined;
      liveView = undefined;
    },
  };
}
