import { demand, within } from "../time/demand.ts";
import { type Backend, resolveOptions, type WorldOptions } from "./options.ts";
import { Simulation } from "./simulation.ts";

/** Copies of the bodies' state, in an order that never changes. */
export interface BodyState {
  x: Float32Array;
  y: Float32Array;
  vx: Float32Array;
  vy: Float32Array;
  radius: Float32Array;
}

export interface World {
  /** The backend in use, which may be a lesser one than was asked for. */
  readonly backend: Backend;
  /** The threads in use. A small world stays on one. */
  readonly threads: number;
  /** Sentences that say what fell back and why. Empty when all is as asked. */
  readonly notices: readonly string[];
  /** Seconds simulated so far. */
  readonly time: number;
  /** Takes `count` steps of `dt` seconds. The bits are those of `count` separate calls. */
  step(dt: number, count?: number): void;
  read(): BodyState;
  /** 64 bits over every position and velocity, the same on every backend and engine. */
  hash(): string;
  /** Frees the memory and stops any threads. */
  dispose(): void;
}

const LONGEST_STEP = 3600;

function read(simulation: Simulation): BodyState {
  const { bodies, behaviour, scene } = simulation;
  const copy = (column = 0): Float32Array =>
    column ? bodies.view(column).slice() : new Float32Array(bodies.count);
  const state = { x: copy(bodies.x), y: copy(bodies.y), vx: copy(bodies.vx), vy: copy(bodies.vy) };
  behaviour.velocities?.(simulation.time, simulation.inputTime, state.vx, state.vy);
  return { ...state, radius: behaviour.radii ? copy(behaviour.radii) : copy().fill(scene.radius) };
}

export async function createWorld(options: WorldOptions = {}): Promise<World> {
  let simulation: Simulation | undefined = await Simulation.create(resolveOptions(options));
  function living(): Simulation {
    if (!simulation) throw new Error("This world has been disposed of.");
    return simulation;
  }
  return {
    get backend() {
      return living().backend;
    },
    get threads() {
      return living().threads;
    },
    get notices() {
      return living().notices;
    },
    get time() {
      return living().time;
    },
    step(dt, count = 1) {
      demand(within(dt, 0, LONGEST_STEP), "dt", "from 0 to 3600 seconds", dt);
      demand(Number.isSafeInteger(count) && count >= 0, "count", "a whole number from 0", count);
      living().step(dt, count);
    },
    read: () => read(living()),
    hash: () => living().bodies.hash(),
    dispose() {
      simulation?.dispose();
      simulation = undefined;
    },
  };
}
