// The part of a scene that says how its bodies move. `P` is the type of its params, and `L` that of its layout.
import type { Arrays, Layout, Range, Work } from "../runtime/index.ts";
import type { Bodies, Positions } from "./bodies.ts";
import type { Tool } from "./input.ts";
import type { Integrator, Param, Params, ParamValue, Smoothing, WorldSettings } from "./settings.ts";

/** An axis-aligned rectangle in world units. y points up. */
export interface Box {
  readonly left: number;
  readonly right: number;
  readonly bottom: number;
  readonly top: number;
}

/**
 * The time that one call of `Dynamics.step` covers: a whole step, or part of one if a period ends inside it.
 * Times are in seconds. The world reuses one object, so that stepping allocates nothing.
 */
export interface StepSlice {
  /** The simulated time at the start of the slice. */
  time: number;
  dt: number;
  /** The index of the step, from 0. */
  step: number;
  /** The length of the whole step. */
  stepDt: number;
  /** The part of the step that is left after this slice. */
  remainingDt: number;
  /** The slice's share of one whole update, for code that works per update rather than per second. */
  fraction: number;
  /** The interval of recorded input that the slice covers. */
  inputFrom: number;
  inputTo: number;
}

/** What a scene can read of one of its worlds. */
export interface WorldState<P = Params, L extends Layout = Layout> {
  /** The number of bodies. */
  readonly count: number;
  readonly seed: number;
  readonly settings: Readonly<WorldSettings<P>>;
  readonly arrays: Positions & Arrays<L>;
}

/** A scene's physics, bound to one world by `Physics.create`. Passes that a method leaves in the queue are run after it. */
export interface Dynamics {
  /** Sets the initial conditions. */
  start(): Work;
  /** Queues the passes that advance the bodies. It is a generator if it queues very many, or has to read their results. */
  step(slice: StepSlice): Work | undefined;
  /** Runs the scripted event that happens every `Physics.period` seconds. The first call is for period 1. */
  startPeriod?(period: number): Work | undefined;
  /** After a restore, rebuilds any unsaved arrays that depend on the period. */
  restored?(period: number): void;
  /** Something other than a step may have moved the bodies, so anything cached from their positions is stale. */
  moved?(): void;
  /** Computes the velocities into `vx` and `vy`, in a scene that does not store them. */
  velocities?(time: number, inputTime: number, vx: Float32Array, vy: Float32Array): void;
  /** Returns the mean energy per unit mass of the bodies in `ranges`. */
  energy?(ranges: readonly Range[]): number;
  /** Does the slow part of `energy`. `time` is the simulated time. */
  prepareEnergy?(ranges: readonly Range[], time: number): Work;
  /** Returns the width and the height after which the world repeats, if it wraps at its edges. Either may be infinite. */
  measurePeriods?(): readonly number[];
  /** Returns the metric that `Explanation.aggregate` names. */
  measureAggregate?(): number;
}

export interface SourceParts {
  readonly hasForce: boolean;
  readonly hasUpdate: boolean;
  readonly hasNeighbours: boolean;
  readonly wraps: boolean;
  readonly stepsUseRandom: boolean;
}

/** How a scene's bodies move. In its methods, `count` is the number of bodies. */
export interface Physics<P = Params, L extends Layout = Layout> {
  readonly bodies: { readonly default: number; readonly max: number };
  /** The settings that the page opens the scene with, if the defaults make a dull picture or hide the bug. */
  readonly pageDefaults?: {
    readonly bodies?: number;
    readonly integrator?: Integrator;
    readonly params?: Partial<P>;
  };
  /** A custom scene's fields that its steps change, besides x and y. Lanes must agree in these too. */
  readonly comparedFields?: readonly { readonly name: string; readonly column: string }[];
  /** A custom scene's fields besides x, y, vx and vy, which a `World` lets its user read and write. */
  readonly ownFields?: readonly { readonly name: string; readonly column: string }[];
  /** Which parts a custom scene's source has. */
  readonly sourceParts?: SourceParts;
  /** For a scene of falling and bouncing: settings and a length of run that avoid the bounces, which would hide an integrator's order. */
  readonly accuracyTest?: { readonly params?: Partial<P>; readonly seconds: number };
  /** The integrators that the scene supports. The first is the default. */
  readonly integrators?: readonly Integrator[];
  readonly smoothings?: readonly Smoothing[];
  readonly params: { readonly [Name in keyof P]: Param<P[Name] & ParamValue> };
  /** The seconds between scripted events, such as the start of a new race. A step is split to land on each one. */
  readonly period?: number;
  /**
   * By default the pointer's tools push the bodies, by changing `vx` and `vy`. A scene can instead `follow` the
   * pointer as if it were always pressed, `read` its position and button itself, or `ignore` it.
   */
  readonly pointer?: "follow" | "read" | "ignore";
  /** The tools to offer, if they are not the usual pushes. The first is the default. */
  readonly tools?: readonly Tool[];
  /** Identifies a custom scene's initial conditions. An edit that leaves it unchanged does not restart the world. */
  readonly startKey?: string;
  /** The number of columns to reserve for fields that such an edit adds. */
  readonly spareColumns?: number;
  /** Whether the bodies interact, so that a subset cannot be stepped without the rest. */
  readonly coupled?: boolean;
  /** Whether the scene's deliberate bugs can carry a body any distance, so that distance is no sign of a blow-up. */
  readonly unbounded?: boolean;
  /** In a scene that should only lose energy, the gain per unit mass that is too small to count as a blow-up. */
  energyTolerance?(count: number): number;
  /** The fewest bodies at which threads help, in a scene that does a lot of work per body. */
  readonly minBodiesForThreads?: number;
  /** How the default benchmark times the scene. */
  readonly benchmark?: {
    /** The body counts to time. */
    readonly counts: readonly number[];
    /** The steps to take first, to reach a typical state. */
    readonly warmUpSteps?: number;
    /** Whether that state is restored before each sample, because the cost of a step would drift. */
    readonly rewinds?: boolean;
  };
  /** Returns a custom scene with only its force, on which an integrator can be measured. */
  withoutUpdate?(): Physics;
  /** Declares the arrays that the scene needs besides positions. A column named `radius` gives each body a radius. */
  memory(count: number): L;
  /** Returns the region that the camera frames. It also sets the reach of the pointer's tools. */
  bounds(count: number): Box;
  /** Returns the scene's characteristic length. Divergence is reported as a fraction of it. */
  size(count: number): number;
  /** Returns the settings that make steps follow the closed-form solution, if the scene has one. */
  exact?(settings: WorldSettings<P>): Partial<WorldSettings<P>>;
  create(state: WorldState<P, L>, bodies: Bodies): Dynamics;
}
