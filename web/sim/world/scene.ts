// A scene knows no renderer and no clock, so the page, the tests and the benchmarks all use the same one.
import type { Arrays, Layout, Range } from "../runtime/index.ts";
import type { Bodies, Positions } from "./bodies.ts";
import type { InputEvent, Tool } from "./input.ts";

export const SMOOTHINGS = ["lerp", "lerp-dt", "decay"] as const;
export type Smoothing = (typeof SMOOTHINGS)[number];

export const INTEGRATORS = ["euler", "semi-implicit", "verlet", "rk4", "exact"] as const;
export type Integrator = (typeof INTEGRATORS)[number];

export type ParamValue = number | boolean | string;
export type Params = Record<string, ParamValue>;

/** One of a scene's own controls. */
export interface Param<Value extends ParamValue = ParamValue> {
  readonly label: string;
  /** One line that explains the control to a beginner. The panel shows it. */
  readonly hint?: string;
  readonly value: Value;
  readonly range?: readonly [least: number, most: number, step: number];
  readonly choices?: readonly string[];
  /** The smoothings under which it matters; all, if absent. */
  readonly smoothings?: readonly Smoothing[];
  /** It shapes the initial conditions, so a change starts the scene again. */
  readonly restarts?: boolean;
}

/** What may change while a world runs. */
export interface WorldSettings<P = Params> {
  smoothing: Smoothing;
  integrator: Integrator;
  params: Readonly<P>;
  input: readonly InputEvent[];
}

/** A step, or a piece of one. The world reuses one object, so that stepping allocates nothing. */
export interface StepSlice {
  /** The world's time at its start. */
  time: number;
  dt: number;
  /** How many steps came before it. */
  step: number;
  /** The length of the step that it is a piece of, and how much of that comes after it. */
  stepDt: number;
  remainingDt: number;
  /** How much of a whole update this is, for code that works per update instead of per second. */
  fraction: number;
  /** The stretch of recorded input that it covers. */
  inputFrom: number;
  inputTo: number;
}

/** One world of a scene. */
export interface WorldState<P = Params, L extends Layout = Layout> {
  readonly count: number;
  readonly seed: number;
  readonly settings: Readonly<WorldSettings<P>>;
  readonly arrays: Positions & Arrays<L>;
}

/** A scene's physics at work in one world. */
export interface Dynamics {
  /** Sets the initial conditions. */
  start(): void;
  /** Queues the passes of one step. */
  step(span: StepSlice): void;
  /** What is scripted to happen every `Physics.period` seconds. The world splits a step to land on it. */
  startPeriod?(number: number): void;
  /** Rebuilds, after a restore, whatever follows from the period and is not saved. */
  restored?(period: number): void;
  /** For a scene with no velocity columns. */
  velocities?(time: number, inputTime: number, vx: Float32Array, vy: Float32Array): void;
  /** The mean energy of some bodies, per unit mass. */
  energy?(ranges: readonly Range[]): number;
  /** The figure that `Explanation.bulk` names. */
  measureAggregate?(): number;
}

/** How the bodies move. */
export interface Physics<P = Params, L extends Layout = Layout> {
  readonly bodies: { readonly default: number; readonly max: number };
  /** What the page opens it with, where the defaults make a dull picture. */
  readonly pageDefaults?: { readonly bodies?: number; readonly params: Partial<P> };
  /** Those that apply. The first integrator is the default. */
  readonly integrators?: readonly Integrator[];
  readonly smoothings?: readonly Smoothing[];
  readonly params: { readonly [Name in keyof P]: Param<P[Name] & ParamValue> };
  readonly period?: number;
  /** It uses the pointer in its own way: it follows it as if always pressed, reads where it is and whether it is down, or has no use for it. In other scenes the tools act on `vx` and `vy`. */
  readonly pointer?: "follow" | "read" | "ignore";
  /** The tools to offer, where it has some of its own. The first is the default. */
  readonly tools?: readonly Tool[];
  /** For a scene with versions: two with the same `start` can take over each other's bodies, given room for the columns. */
  readonly startKey?: string;
  readonly spareColumns?: number;
  /** Its bodies act on one another, so some of them cannot be stepped without the rest. */
  readonly coupled?: boolean;
  /** Its bugs can carry a body any distance, so that is no sign of a blow-up. */
  readonly unbounded?: boolean;
  /** For a scene that can only lose energy: a gain, per unit mass, too small to count as a blow-up. */
  energyTolerance?(count: number): number;
  /** The fewest bodies that threads help with, where the work per body is heavy. */
  readonly minBodiesForThreads?: number;
  /** For the default benchmark: the counts to time, the steps that reach its usual state, and whether each round starts again from there. */
  readonly benchmark?: {
    readonly counts: readonly number[];
    readonly warmUpSteps?: number;
    readonly rewinds?: boolean;
  };
  /** Its arrays, beside the positions. A column named `radius` gives each body its own. */
  memory(count: number): L;
  /** The region that it plays in. It sets the pointer's reach, and is what the camera frames. */
  bounds(count: number): Box;
  /** The length that differences are measured against. */
  size(count: number): number;
  /** The settings under which stepping follows the closed form, where there is one. */
  exact?(settings: WorldSettings<P>): Partial<WorldSettings<P>>;
  create(state: WorldState<P, L>, bodies: Bodies): Dynamics;
}

export interface Box {
  readonly left: number;
  readonly right: number;
  readonly bottom: number;
  readonly top: number;
}

/** Scenery: a line, or a label at its first point. */
export interface Guide {
  readonly points: readonly number[];
  readonly label?: string;
  /** The label ends at that point, instead of starting there. */
  readonly alignRight?: boolean;
  readonly fill?: string;
}

/** Lines with round ends: x, y, x, y for each. */
export interface WallLines {
  readonly lines: Float32Array;
  readonly radius: number;
  /** There is no room for another. */
  readonly full: boolean;
}

export const NO_ROOM_FOR_WALLS = "There is no room for more walls. Erase some first.";

/** Bodies that are drawn as one liquid. */
export interface Water {
  readonly tank: Box;
  /** How far apart they lie at rest. */
  readonly spacing: number;
  /** From 0 to 1 for each. */
  readonly foam: Float32Array;
}

/** Bodies that are drawn as one fabric. They lie thread by thread, `rows` to each. */
export interface Fabric {
  readonly rows: number;
  /** Toward the viewer. */
  readonly z: Float32Array;
  /** 1 where a body is joined to the next in its thread, and to its like in the next thread. */
  readonly down: Float32Array;
  readonly across: Float32Array;
}

/** How it is drawn. */
export interface Appearance<P = Params, L extends Layout = Layout> {
  readonly radius: number;
  /** The light of all bodies together, and a speed that counts as fast. */
  readonly glow: number;
  readonly fastSpeed: number;
  /** Drawn as solid discs of their true size, not as light. */
  readonly solid?: boolean;
  /** They touch, so drawing only some would show holes. */
  readonly packed?: boolean;
  /** A body may be put somewhere else in one step, and is not to be drawn on the way there. */
  readonly teleports?: boolean;
  /** Steps may change the bodies' own radii. */
  readonly resizes?: boolean;
  /** What to frame in place of the bounds, where that depends on the params. */
  closeUp?(count: number, params: P): Box | undefined;
  guides?(count: number, params: P): Guide[];
  /** Its walls, with the strokes between two input times drawn too. */
  walls?(state: WorldState<P, L>, from: number, to: number): WallLines;
  water?(state: WorldState<P, L>): Water;
  fabric?(state: WorldState<P, L>): Fabric;
  /** The bodies that leave a mark each frame: under their track or, if they fly, along their path. */
  markedBodies?(count: number, params: P): { body: number; flies: boolean }[];
  /** Colours the bodies in order, the first this far round the palette. Without it, body i is at `evenly(i)`. */
  tintShift?(state: WorldState<P, L>): number;
}

/** A cause in a sentence, and the setting that removes it. */
export interface CauseAndFix {
  readonly cause: string;
  readonly fix?: {
    readonly label: string;
    readonly changes: Partial<Pick<WorldSettings, "smoothing" | "integrator" | "params">>;
  };
}

/** What is said about it. Each `why` may leave the answer to the general rules. */
export interface Explanation<P = Params, L extends Layout = Layout> {
  /** What it is, and then what to look for under some settings: a sentence each. */
  readonly about: string;
  hint(settings: Omit<WorldSettings<P>, "input">): string;
  /** Likely slips in how the scene was written. */
  readonly warnings?: readonly string[];
  /** Figures that follow from the settings, for the panel. */
  derived?(count: number, settings: Omit<WorldSettings<P>, "input">): Record<string, string>;
  /** A figure for the lane's tag, in words. */
  describeScore?(state: WorldState<P, L>, periods: number): string;
  /** Which coordinate of the first body is worth plotting. Default `y`. */
  plottedAxis?(params: P): "x" | "y";
  /** A figure of all the bodies together, which still compares lanes once chaos has parted each body. */
  readonly aggregate?: { readonly name: string; readonly unit: string; readonly decimals: number };
  /** Why lanes with variable steps part, or stay close. */
  explainDivergence?(settings: WorldSettings<P>): CauseAndFix | undefined;
  /** A fault of variable steps that the positions compared may not show. */
  findHiddenBug?(settings: WorldSettings<P>): string | undefined;
  explainAgreement?(settings: WorldSettings<P>): string | undefined;
  /** Undefined if steps up to the longest taken are stable. */
  explainInstability?(settings: WorldSettings<P>, longestStep: number): CauseAndFix | undefined;
}

export interface Scene {
  readonly physics: Physics;
  readonly appearance: Appearance;
  readonly explanation: Explanation;
}

/** The first param that shapes the initial conditions and is not as it was. */
export function findRestartingParam({ physics }: Scene, before: Params, after: Params): string | undefined {
  const differs = (name: string): boolean => name in before && before[name] !== after[name];
  return Object.entries(physics.params).find(([name, { restarts }]) => restarts && differs(name))?.[0];
}
