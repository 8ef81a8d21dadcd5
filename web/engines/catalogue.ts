import { Godot } from "./godot/index.ts";
import { Bevy, Unity, Unreal } from "./native-rules.ts";
import { Rule } from "./rule.ts";
import { Arcade, Cannon, Excalibur, Gsap, MainLoop, Matter, Phaser, Pixi, Three } from "./web-rules.ts";

/**
 * The names that `engineLoop` accepts.
 *
 * @example
 * ENGINE_NAMES.includes("godot"); // true
 */
export const ENGINE_NAMES = [
  "phaser",
  "arcade",
  "pixi",
  "matter",
  "mainloop",
  "three",
  "cannon",
  "excalibur",
  "gsap",
  "godot",
  "bevy",
  "love",
  "unity",
  "unreal",
] as const;

/**
 * The name of an engine whose main loop is modelled.
 *
 * @example
 * const name: EngineName = "unity";
 * engineLoop(name).stepRate; // 50
 */
export type EngineName = (typeof ENGINE_NAMES)[number];

/**
 * A description of an engine, and of how far its model can be trusted.
 *
 * @example
 * const engine: Engine = ENGINES.unity;
 * engine.basis; // "manual"
 */
export interface Engine {
  /** The name to show to users, such as "Matter.js". */
  readonly title: string;
  /** The version of the engine that is modelled. */
  readonly version: string;
  /**
   * What the model is based on: `run` if it was checked by running the engine, `source` if it was read from
   * the engine's source code, and `manual` if it was taken from the documentation and is not verified.
   */
  readonly basis: "run" | "source" | "manual";
  /** What the engine's loop does at its default settings, in a few sentences. */
  readonly summary: string;
}

/** The class that models each engine's loop. */
export const RULES: Record<EngineName, new () => Rule> = {
  phaser: Phaser,
  arcade: Arcade,
  pixi: Pixi,
  matter: Matter,
  mainloop: MainLoop,
  three: Three,
  cannon: Cannon,
  excalibur: Excalibur,
  gsap: Gsap,
  godot: Godot,
  bevy: Bevy,
  love: Rule,
  unity: Unity,
  unreal: Unreal,
};

/**
 * A description of each engine, by name.
 *
 * @example
 * ENGINES.pixi.title; // "PixiJS"
 * ENGINES.pixi.summary; // "Runs one update per frame, with dt clamped to 100 ms."
 */
export const ENGINES: Readonly<Record<EngineName, Engine>> = {
  phaser: {
    title: "Phaser",
    version: "4.3.0",
    basis: "run",
    summary:
      "Runs one update per frame, whose dt is the mean of the last 10 frames. A frame over 200 ms is replaced by an earlier one, and the first 120 frames are clamped to 16.7 ms.",
  },
  arcade: {
    title: "Phaser Arcade",
    version: "4.3.0",
    basis: "run",
    summary: "Runs fixed steps at 60 Hz from Phaser's smoothed dt, with no limit on steps per frame.",
  },
  pixi: {
    title: "PixiJS",
    version: "8.23.0",
    basis: "run",
    summary: "Runs one update per frame, with dt clamped to 100 ms.",
  },
  matter: {
    title: "Matter.js",
    version: "0.20.0",
    basis: "run",
    summary:
      "Runs fixed steps at 60 Hz, at most 2 per frame. Frame time is averaged over up to 100 frames and rounded to a whole frame rate. A frame over 66.7 ms is replaced by that average.",
  },
  mainloop: {
    title: "MainLoop.js",
    version: "1.0.4",
    basis: "run",
    summary:
      "Runs fixed steps at 60 Hz, at most 240 per frame. Any more are run in later frames, so no time is lost.",
  },
  three: {
    title: "three.js",
    version: "0.188.0",
    basis: "run",
    summary: "Runs one update per frame, with the raw dt from Timer and no clamp.",
  },
  cannon: {
    title: "cannon-es",
    version: "0.20.0",
    basis: "run",
    summary: "Runs fixed steps at 60 Hz, at most 10 per frame. Any more are dropped.",
  },
  excalibur: {
    title: "Excalibur",
    version: "1.0.1",
    basis: "run",
    summary: "Runs one update per frame. A frame over 200 ms gets a dt of 1 ms.",
  },
  gsap: {
    title: "GSAP",
    version: "3.15.1",
    basis: "run",
    summary:
      "Runs one update per frame, at most 240 per second, with dt in whole milliseconds. A frame over 500 ms gets a dt of 33 ms.",
  },
  godot: {
    title: "Godot",
    version: "4.6.3",
    basis: "source",
    summary:
      "Runs fixed steps at 60 Hz, at most 8 per frame, and drops any more. It rounds frame times to whole refresh periods, and shifts game time by up to half a step to keep the steps per frame steady.",
  },
  bevy: {
    title: "Bevy",
    version: "0.19.1",
    basis: "source",
    summary: "Runs fixed steps at 64 Hz, with no limit on steps per frame. Frame time is clamped to 250 ms.",
  },
  love: {
    title: "LÖVE",
    version: "11.5",
    basis: "source",
    summary: "Runs one update per frame, with the raw dt and no clamp.",
  },
  unity: {
    title: "Unity",
    version: "6.3",
    basis: "manual",
    summary: "Runs fixed steps at 50 Hz, with no limit on steps per frame. Frame time is clamped to 333 ms.",
  },
  unreal: {
    title: "Unreal",
    version: "5",
    basis: "manual",
    summary: "Runs one physics step per frame, with dt clamped to 33.3 ms.",
  },
};
