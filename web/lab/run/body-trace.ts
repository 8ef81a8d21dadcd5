import { type Simulation, TIME_EPSILON, viewOwnFields, type Work, type WorldView } from "../../sim/index.ts";

/** The oldest half is dropped at this many points, which is 15 s at 144 steps a second. */
const MAX_POINTS = 2200;

/** One body's state at one moment. */
export interface TracePoint {
  /** Game time, in seconds. */
  readonly time: number;
  /** x, y, vx, vy and any fields of the scene's own, by name. */
  readonly fields: Readonly<Record<string, number>>;
}

/** Records the state of one body, each time that it is asked to. */
export class BodyTrace {
  readonly points: TracePoint[] = [];
  readonly #body: number;
  #lastDt = 0;

  constructor(body: number) {
    this.#body = body;
  }

  /** Takes some steps, and records the state before them and after each. */
  *recordSteps(world: Simulation, dt: number, count: number): Work {
    this.record(world, dt);
    for (let step = 0; step < count; step++) {
      yield* world.stepGradually(dt);
      this.record(world, dt);
    }
  }

  /** After a rewind, the points that lay ahead are replaced. After a jump forward, the trace starts again. */
  record(world: WorldView, dt: number): void {
    const { clock, arrays } = world;
    const { points } = this;
    const body = this.#body;
    const time = clock.gameTime;
    while (points.length > 0 && (points.at(-1) as TracePoint).time > time - TIME_EPSILON) points.pop();
    if (time - (points.at(-1)?.time ?? time) > Math.max(dt, this.#lastDt) + TIME_EPSILON) points.length = 0;
    this.#lastDt = dt;
    if (points.length === MAX_POINTS) points.splice(0, MAX_POINTS / 2);
    const previous = points.at(-1);
    const [x, y] = [arrays.x[body], arrays.y[body]];
    // A scene that stores no velocity gets the step's mean one.
    const elapsed = time - (previous?.time ?? NaN);
    const vx = arrays.vx?.[body] ?? (x - (previous?.fields.x ?? NaN)) / elapsed;
    const vy = arrays.vy?.[body] ?? (y - (previous?.fields.y ?? NaN)) / elapsed;
    const ownFields = [...viewOwnFields(world)].map(([name, values]) => [name, values[body]]);
    points.push({ time, fields: { x, y, vx, vy, ...Object.fromEntries(ownFields) } });
  }
}

/** The traces of one lane: a point for each of its steps, and the exact solution at shorter intervals. */
export interface LaneTraces {
  readonly steps: BodyTrace;
  readonly exact: BodyTrace;
}
