import { demand, within } from "../time/demand.ts";
import { resolveOptions, sceneOf, type WorldOptions } from "./options.ts";
import type { Backend } from "./runtime/index.ts";
import { Simulation } from "./world/index.ts";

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

function read({ arrays, count, clock, dynamics, scene }: Simulation): BodyState {
  const [x, y, vx, vy] = [arrays.x, arrays.y, arrays.vx, arrays.vy].map(
    (column) => column?.slice() ?? new Float32Array(count),
  );
  dynamics.velocities?.(clock.time, clock.inputTime, vx, vy);
  return { x, y, vx, vy, radius: arrays.radius?.slice() ?? new Float32Array(count).fill(scene.look.radius) };
}

/** A world of one of the scenes in the table. */
export async function simulate(options: WorldOptions): Promise<Simulation> {
  const resolved = resolveOptions(options);
  return Simulation.create(sceneOf(resolved), resolved);
}

export async function createWorld(options: WorldOptions = {}): Promise<World> {
  let simulation: Simulation | undefined = await simulate(options);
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
      return living().executor.notices;
    },
    get time() {
      return living().clock.time;
    },
    step(dt, count = 1) {
      demand(within(dt, 0, LONGEST_STEP), "dt", "from 0 to 3600 seconds", dt);
      demand(Number.isSafeInteger(count) && count >= 0, "count", "a whole number from 0", count);
      living().step(dt, count);
    },
    read: () => read(living()),
    hash: () => living().bodies.hash(),
    dispose() {
      simulation?.executor.dispose();
      simulation = undefined;
    },
  };
}
