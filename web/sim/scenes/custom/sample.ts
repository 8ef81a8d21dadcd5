// Runs a user's scene on a sample of its bodies, to learn its scale and to test its `update`.
import { hashRandom, makeSalt } from "../../../util/random.ts";
import {
  type Assignments,
  buildStart,
  buildStep,
  collectNodes,
  Graph,
  type GraphNode,
  Input,
  type Program,
  Schedule,
} from "../../compiler/index.ts";
import { interpret } from "../../runtime/index.ts";
import type { Box, Params } from "../../world/index.ts";
import { createInputs, writeSliders } from "./inputs.ts";

/** Enough bodies to estimate a range, and few enough to interpret at every keystroke. */
const MAX_SAMPLE_SIZE = 1024;
/** A range leaves out one value in this many at each end, so that a few outliers do not set the scale. */
const VALUES_PER_OUTLIER = 200;

/** Bodies start "at one point" if they spread less than they travel in 1/25 s, or less than f32 rounding near 1. */
const POINT_SPEED_RATIO = 25;
const POINT_RADIUS = 1e-6;
/** The half-width to show, in scene units, when the bodies start at one point and at rest. */
const DEFAULT_HALF_WIDTH = 2;
/** Leaves a 15% margin round the bodies. */
const MARGIN_FACTOR = 1.15;

/** The most that the zero-dt test adds to each field. A body at rest would hide a bug such as per-step friction. */
const PERTURBATION = 0.1;
/** Zero-dt steps to run before the test, since a field that copies another takes a few steps to catch up. */
const SETTLING_STEPS = 4;
/** A smaller change than these two together is put down to f32 rounding. */
const RELATIVE_TOLERANCE = 1e-4;
const ABSOLUTE_TOLERANCE = 1e-6;

export interface StartBounds extends Box {
  /** True if all bodies start at about the same position. */
  readonly startsAtPoint: boolean;
}

/** The distance between the indices of sampled bodies. It is odd, so that it does not pick a single column of a grid. */
export function getSampleStride(count: number, sampleSize: number): number {
  return Math.ceil(count / sampleSize) | 1;
}

/** Evenly spaced bodies of a scene with `count` bodies, in the state that `start` gives them. */
export class Sample {
  readonly #program: Program;
  readonly #inputs: Float64Array;
  readonly #size: number;
  /** One column of `MAX_SAMPLE_SIZE` values for each field, end to end. */
  readonly #startState: Float32Array;

  constructor(program: Program, count: number, params: Params) {
    const stride = getSampleStride(count, MAX_SAMPLE_SIZE);
    this.#program = program;
    this.#size = Math.ceil(count / stride);
    this.#inputs = createInputs(program, count);
    this.#inputs[Input.Stride] = stride;
    this.#inputs[Input.Salt] = makeSalt(1);
    writeSliders(program, params, this.#inputs);
    this.#startState = this.#run(
      buildStart(program),
      new Float32Array(MAX_SAMPLE_SIZE * program.fields.length),
    );
  }

  /** The region to show: what the source passes to `view`, if that is valid, or else the starting bodies. */
  findView(): Box {
    const { view } = this.#program;
    if (!view) return this.findStartBounds();
    // Each edge is evaluated by assigning it to the first field, and reading that of the first body.
    const [left, right, bottom, top] = view.map(
      (edge) => this.#run(new Map([[0, edge]]), this.#startState)[0],
    );
    const isValid = left < right && bottom < top && Number.isFinite(right - left + top - bottom);
    return isValid ? { left, right, bottom, top } : this.findStartBounds();
  }

  /** A box round the bodies. If they start at one point, it leaves room for a second of travel. */
  findStartBounds(): StartBounds {
    const [left, right] = this.#findRange("x");
    const [bottom, top] = this.#findRange("y");
    const speed = this.findMaxSpeed();
    const radius = Math.max(right - left, top - bottom) / 2;
    const startsAtPoint = radius <= Math.max(speed / POINT_SPEED_RATIO, POINT_RADIUS);
    // Bodies on a line still get a box that is half as tall as it is wide.
    const minHalfSide = startsAtPoint ? speed || DEFAULT_HALF_WIDTH : radius / 2;
    const halfWidth = MARGIN_FACTOR * Math.max((right - left) / 2, minHalfSide);
    const halfHeight = MARGIN_FACTOR * Math.max((top - bottom) / 2, minHalfSide);
    const x = (left + right) / 2;
    const y = (bottom + top) / 2;
    return {
      left: x - halfWidth,
      right: x + halfWidth,
      bottom: y - halfHeight,
      top: y + halfHeight,
      startsAtPoint,
    };
  }

  /** The highest starting speed along either axis. */
  findMaxSpeed(): number {
    return Math.max(...["vx", "vy"].flatMap((name) => this.#findRange(name).map(Math.abs)));
  }

  /** The middle of a field's range, or 0 if the scene has no such field. */
  findMidrange(name: string): number {
    const [min, max] = this.#findRange(name);
    return (min + max) / 2;
  }

  /**
   * The fields that `update` goes on changing when dt is 0. With `byChance` each step gets new random numbers, as in a run,
   * and a field that is only overwritten, like a flicker, does not count.
   */
  findZeroDtChanges(byChance = false): string[] {
    const { fields, neighbours } = this.#program;
    const update = buildStep(this.#program);
    const perturbed = this.#startState.map((value, i) => value + PERTURBATION * hashRandom(i, 0, 0));
    // A chance often depends on an exact state, such as b.state === 0, and on having neighbours.
    const start = byChance ? this.#startState.slice() : perturbed;
    if (byChance) for (const { field } of neighbours?.sums ?? []) this.#getColumn(start, field).fill(1);
    const keepsOldValue = (field: number): boolean =>
      update.has(field) &&
      collectNodes([update.get(field) as GraphNode]).some(
        ({ op, value }) => op === "field" && value === field,
      );
    const changed = new Set<string>();
    for (const pointerDown of [0, 1]) {
      this.#inputs[Input.PointerDown] = pointerDown;
      this.#inputs[Input.Salt] = makeSalt(1, 1);
      let settled: Float32Array = start;
      for (let step = 0; step < SETTLING_STEPS; step++) settled = this.#run(update, settled);
      if (byChance) this.#inputs[Input.Salt] = makeSalt(1, 2);
      const next = this.#run(update, settled);
      for (const [field, name] of fields.entries()) {
        const before = this.#getColumn(settled, field);
        const hasChanged = (value: number, i: number): boolean =>
          Math.abs(value - before[i]) > RELATIVE_TOLERANCE * Math.abs(value) + ABSOLUTE_TOLERANCE;
        // What paint sets cannot be read back, so it only follows other fields.
        if (name.startsWith("#") || (byChance && !keepsOldValue(field))) continue;
        if (this.#getColumn(next, field).some(hasChanged)) changed.add(name);
      }
    }
    return [...changed];
  }

  #getColumn(state: Float32Array, field: number): Float32Array {
    return state.subarray(field * MAX_SAMPLE_SIZE, field * MAX_SAMPLE_SIZE + this.#size);
  }

  /** A field's starting range, without outliers and values that are not finite. */
  #findRange(name: string): [min: number, max: number] {
    const field = this.#program.fields.indexOf(name);
    if (field < 0) return [0, 0];
    const sorted = this.#getColumn(this.#startState, field).filter(Number.isFinite).sort();
    const outliers = Math.floor(sorted.length / VALUES_PER_OUTLIER);
    return [sorted[outliers] ?? 0, sorted[sorted.length - 1 - outliers] ?? 0];
  }

  /** Interprets some assignments on a copy of `state`, and returns the copy. */
  #run(assignments: Assignments, state: Float32Array): Float32Array {
    const graph = new Graph();
    const indexInScene = graph.apply("mulBits", graph.bodyIndex(), graph.input(Input.Stride));
    const values = graph.copy([...assignments.values()], ({ op }) =>
      op === "index" ? indexInScene : undefined,
    );
    const schedule = new Schedule(new Map([...assignments.keys()].map((field, i) => [field, values[i]])));

    // The interpreter's memory holds the columns, and then the uniforms.
    const floats = new Float32Array(state.length + schedule.tableEntries.length);
    const ints = new Int32Array(floats.buffer);
    floats.set(state);
    schedule.writeUniforms(this.#inputs, floats, ints, state.length);
    const addresses = this.#program.fields.map(
      (_, field) => floats.BYTES_PER_ELEMENT * MAX_SAMPLE_SIZE * field,
    );
    interpret(schedule.toBytecode(addresses), { ints })(state.byteLength, 0, this.#size);
    return floats.subarray(0, state.length);
  }
}
