import type { Bodies } from "./bodies.ts";
import type { InputEvent } from "./input.ts";
import type { Range } from "./queue.ts";

export const SMOOTHINGS = ["lerp", "lerp-dt", "decay"] as const;
export type Smoothing = (typeof SMOOTHINGS)[number];

export const INTEGRATORS = ["euler", "semi-implicit", "verlet", "rk4", "exact"] as const;
export type Integrator = (typeof INTEGRATORS)[number];

export type ParamValue = number | boolean | string;
export type Params = Record<string, ParamValue>;

/** One of a scene's own controls. */
export interface Param<Value extends ParamValue = ParamValue> {
  readonly label: string;
  readonly value: Value;
  readonly range?: readonly [least: number, most: number, step: number];
  readonly choices?: readonly string[];
  /** The smoothings under which it matters; all, if absent. */
  readonly smoothings?: readonly Smoothing[];
  /** It shapes the initial conditions, so a change starts the scene again. */
  readonly restarts?: boolean;
}

/** What may change while a world runs. */
export interface Settings<P = Params> {
  smoothing: Smoothing;
  integrator: Integrator;
  params: P;
  input: readonly InputEvent[];
}

/** A step, or a piece of one. The world reuses one object, so that stepping allocates nothing. */
export interface Span {
  /** The world's time at its start. */
  time: number;
  dt: number;
  /** The length of the step that it is a piece of, and how much of that comes after it. */
  whole: number;
  left: number;
  /** How much of a whole update this is, for code that works per update instead of per second. */
  share: number;
  /** The stretch of recorded input that it covers. */
  inputFrom: number;
  inputTo: number;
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
  readonly endsThere?: boolean;
  readonly fill?: string;
}

export interface SceneContext<P> {
  readonly bodies: Bodies;
  readonly seed: number;
  readonly settings: Settings<P>;
  /** Numbers of the scene's own that are saved and restored with the bodies. */
  readonly kept: Float64Array;
}

/** One scene at work in one world. */
export interface Behaviour {
  /** Sets the initial conditions. */
  start(): void;
  /** Queues the passes of one step. */
  advance(span: Span): void;
  /** A scripted event, every `Scene.period` seconds. The world splits a step to land on it. */
  beat?(number: number): void;
  /** Rebuilds, after a restore, whatever follows from the beat and is not saved. */
  restored?(beat: number): void;
  /** For a scene with no velocity columns. */
  velocities?(time: number, inputTime: number, vx: Float32Array, vy: Float32Array): void;
  /** The mean energy of some bodies, per unit mass. */
  energy?(ranges: readonly Range[]): number;
  /** A figure for the screen, in words. */
  tally?(): string;
  /** Colours the bodies in order, the first this far round the palette. Without it, body i is at `evenly(i)`. */
  tintShift?(): number;
  /** The column of radii, where they differ. */
  readonly radii?: number;
}

/** A scene knows no renderer and no clock, so the page, the tests and the benchmarks share it. */
export interface Scene<P = Params> {
  /** What it shows, in one line. */
  readonly about: string;
  readonly bodies: { readonly usual: number; readonly most: number };
  /** Those that apply, the default first. */
  readonly integrators: readonly Integrator[];
  /** It eases positions by a smoothing, and has no velocities. */
  readonly smoothed?: boolean;
  /** Its bodies act on one another, so some of them cannot be stepped without the rest. */
  readonly coupled?: boolean;
  /** The fewest bodies that threads help with, where the work per body is heavy. */
  readonly threadedFrom?: number;
  readonly params: { readonly [Name in keyof P]: Param<P[Name] & ParamValue> };
  readonly period?: number;
  readonly radius: number;
  /** For drawing: the light of all bodies together, and a speed that counts as fast. */
  readonly glow: number;
  readonly briskSpeed: number;
  /** The bodies that leave a tick mark each frame: under their track or, if they fly, along their path. */
  tickedBodies?(count: number, params: P): { body: number; flies: boolean }[];
  /** Drawn as solid discs of their true size, not as light. */
  readonly solid?: boolean;
  /** The lengths in words of the blocks that `create` takes from the arena. */
  memory(count: number): number[];
  /** What to frame. Given the params, a scene may leave out what they do not use. */
  view(count: number, params?: P): Box;
  /** The length that differences are measured against. */
  size(count: number): number;
  guides?(count: number, params: P): Guide[];
  /** Figures that follow from the settings, for the panel. */
  derived?(count: number, settings: Settings<P>): Record<string, string>;
  /** The settings under which stepping follows the closed form, where there is one. */
  exact?(settings: Settings<P>): Partial<Settings<P>>;
  /** Which coordinate of the first body is worth plotting. Default `y`. */
  probe?(params: P): "x" | "y";
  /** Why lanes with variable steps part here, where the integrator is not the reason. */
  cause?(params: P): string | undefined;
  /** Why it blows up, where that can be said more exactly than "the step is too long". */
  instability?(settings: Settings<P>): string;
  create(context: SceneContext<P>): Behaviour;
}
