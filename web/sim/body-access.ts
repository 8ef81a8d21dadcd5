// Reads and writes a world's bodies for the public API: `World.read`, `World.view` and `World.write`.
import { assertValid } from "../time/assert.ts";
import { describeValue } from "../util/text/index.ts";
import { finish } from "./runtime/index.ts";
import type { Simulation, WorldView } from "./world/index.ts";

/**
 * A copy of every body's state. Index i is the same body in every array, and on every step. Positions and radii
 * are in world units (metres in most scenes), and velocities in world units per second. y points up.
 *
 * @example
 * const { vx, vy } = world.read();
 * const firstBodySpeed = Math.hypot(vx[0], vy[0]);
 */
export interface BodyState {
  x: Float32Array;
  y: Float32Array;
  vx: Float32Array;
  vy: Float32Array;
  radius: Float32Array;
  /** A custom scene also has each field that its source uses, by name. */
  [field: string]: Float32Array;
}

/**
 * The world's own arrays, in the units of `BodyState`. Steps update them in place. To change them, use `write`.
 *
 * @example
 * const { x } = world.view();
 * world.step(1 / 60);
 * console.log(x[0]); // the position after the step
 */
export interface BodyView extends Readonly<Pick<BodyState, "x" | "y" | "vx" | "vy">> {
  /** A custom scene also has each field that its source uses, by name. */
  readonly [field: string]: Float32Array;
}

const MOTION_NAMES = ["x", "y", "vx", "vy"];

/** A custom scene's other fields, as plain arrays over the world's memory. */
export function viewOwnFields({ scene, arrays }: WorldView): Map<string, Float32Array> {
  const fields = scene.physics.ownFields ?? [];
  return new Map(
    fields.map(({ name, column }) => [name, (Reflect.get(arrays, column) as Float32Array).subarray()]),
  );
}

function readRadii({ arrays, count, scene }: Simulation): Float32Array {
  return arrays.radius?.slice() ?? new Float32Array(count).fill(scene.appearance.radius);
}

export function readBodies(world: Simulation): BodyState {
  const { arrays, count, clock } = world;
  const vx = arrays.vx?.slice() ?? new Float32Array(count);
  const vy = arrays.vy?.slice() ?? new Float32Array(count);
  const x = arrays.x.slice();
  const y = arrays.y.slice();
  world.dynamics.velocities?.(clock.time, clock.inputTime, vx, vy);
  const ownFields = [...viewOwnFields(world)].map(([name, values]) => [name, values.slice()]);
  return { x, y, vx, vy, radius: readRadii(world), ...Object.fromEntries(ownFields) };
}

/** The result is a copy, because `values` may be a view of another column that is about to be overwritten. */
function parseColumn(
  name: string,
  values: ArrayLike<number>,
  count: number,
  mustBeFinite: boolean,
): Float32Array {
  assertValid(
    values?.length === count,
    `The length of ${name}`,
    `${count}, the number of bodies`,
    values?.length,
  );
  const column = new Float32Array(count);
  for (let i = 0; i < count; i++) {
    column[i] = typeof values[i] === "number" ? values[i] : NaN;
    // The check is outside the assertion so that no name is built for a valid value.
    if (mustBeFinite ? !Number.isFinite(column[i]) : typeof values[i] !== "number")
      assertValid(
        false,
        `${name}[${i}]`,
        mustBeFinite ? "a finite number that fits in a 32-bit float" : "a number",
        values[i],
      );
  }
  return column;
}

/** Everything is validated first, so that an error leaves the world unchanged. */
export function writeBodies(world: Simulation, state: Record<string, ArrayLike<number> | undefined>): void {
  if (!(state instanceof Object) || typeof state.length === "number")
    throw new RangeError(`write() takes an object such as { x, y }, not ${describeValue(state)}.`);
  const ownFields = viewOwnFields(world);
  const names = [...MOTION_NAMES, ...ownFields.keys()];
  const columns = new Map<string, Float32Array>();
  for (const [name, values] of Object.entries(state)) {
    if (values === undefined) continue;
    assertValid(
      names.includes(name) || name === "radius",
      "Each key given to write()",
      `one of ${names.join(", ")}`,
      name,
    );
    // A source's own field may well be infinite, as the least of no values is.
    const column = parseColumn(name, values, world.count, !ownFields.has(name));
    if (names.includes(name)) columns.set(name, column);
    // Unchanged radii are accepted so that the result of `read` can be written back.
    else if (readRadii(world).some((radius, i) => radius !== column[i]))
      throw new RangeError("write() cannot change radius, because the scene sets it.");
  }
  for (const [name, column] of columns) (ownFields.get(name) ?? world.arrays[name as "x"])?.set(column);
  finish(world.resetPrevious());
}

export interface LiveView {
  readonly view: BodyView;
  /** Call this after every change to the world. */
  refresh(): void;
}

/** A scene that stores no velocities has to compute them after every change, so that starts only once they are read. */
export function createLiveView(world: Simulation): LiveView {
  const { x, y, vx, vy } = world.arrays;
  let velocities: Pick<BodyView, "vx" | "vy"> | undefined;

  function refresh(): void {
    const { dynamics, clock } = world;
    if (velocities) dynamics.velocities?.(clock.time, clock.inputTime, velocities.vx, velocities.vy);
  }

  function getVelocities(): Pick<BodyView, "vx" | "vy"> {
    if (velocities) return velocities;
    velocities =
      vx && vy
        ? { vx: vx.subarray(), vy: vy.subarray() }
        : { vx: new Float32Array(world.count), vy: new Float32Array(world.count) };
    refresh();
    return velocities;
  }

  // `subarray` turns our subclass into a plain Float32Array over the same memory.
  const view = {
    x: x.subarray(),
    y: y.subarray(),
    get vx() {
      return getVelocities().vx;
    },
    get vy() {
      return getVelocities().vy;
    },
    ...Object.fromEntries(viewOwnFields(world)),
  };
  return { view, refresh };
}
