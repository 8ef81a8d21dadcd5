import { Godot } from "./godot/index.ts";
import { Bevy, Unity, Unreal } from "./native-rules.ts";
import { Rule } from "./rule.ts";
import { Arcade, Cannon, Excalibur, Gsap, MainLoop, Matter, Phaser, Pixi, Three } from "./web-rules.ts";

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
export type EngineName = (typeof ENGINE_NAMES)[number];

export interface Engine {
  readonly title: string;
  /** The release that the rule follows. */
  readonly version: string;
  /** How the rule is known: from running the engine, from reading its source, or from its manual alone. */
  readonly basis: "run" | "source" | "manual";
  /** What it does at its defaults. */
  readonly summary: string;
}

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

export const ENGINES: Readonly<Record<EngineName, Engine>> = {
  phaser: {
    title: "Phaser",
    version: "4.3.0",
    basis: "run",
    summary:
      "One update a frame, of the mean of the last 10 frames. One over 200 ms is replaced by an earlier one, and none of the first 120 counts as more than 16.7 ms.",
  },
  arcade: {
    title: "Phaser Arcade",
    version: "4.3.0",
    basis: "run",
    summary: "Fixed steps at 60 Hz, from Phaser's smoothed delta, with no cap.",
  },
  pixi: {
    title: "PixiJS",
    version: "8.23.0",
    basis: "run",
    summary: "One update a frame, of at most 100 ms.",
  },
  matter: {
    title: "Matter.js",
    version: "0.20.0",
    basis: "run",
    summary:
      "Fixed steps at 60 Hz, at most 2 a frame, from a mean of up to 100 frames rounded to a whole frame rate. A frame over 66.7 ms counts as the one before.",
  },
  mainloop: {
    title: "MainLoop.js",
    version: "1.0.4",
    basis: "run",
    summary: "Fixed steps at 60 Hz, at most 240 a frame. The backlog is kept, so no time is lost.",
  },
  three: {
    title: "three.js",
    version: "0.188.0",
    basis: "run",
    summary: "One update a frame, of Timer's raw delta, however long.",
  },
  cannon: {
    title: "cannon-es",
    version: "0.20.0",
    basis: "run",
    summary: "Fixed steps at 60 Hz, at most 10 a frame. The rest are dropped.",
  },
  excalibur: {
    title: "Excalibur",
    version: "1.0.1",
    basis: "run",
    summary: "One update a frame. A frame over 200 ms counts as 1 ms.",
  },
  gsap: {
    title: "GSAP",
    version: "3.15.1",
    basis: "run",
    summary: "One update a frame, in whole ms and at most 240 a second. A frame over 500 ms counts as 33.",
  },
  godot: {
    title: "Godot",
    version: "4.6.3",
    basis: "source",
    summary:
      "Fixed steps at 60 Hz, at most 8 a frame, and the rest dropped. It rounds frames to whole refreshes, and bends time by up to half a step to keep a cadence.",
  },
  bevy: {
    title: "Bevy",
    version: "0.19.1",
    basis: "source",
    summary: "Fixed steps at 64 Hz, with no cap. A frame counts as at most 250 ms.",
  },
  love: {
    title: "LÖVE",
    version: "11.5",
    basis: "source",
    summary: "One update a frame, of the raw delta, however long.",
  },
  unity: {
    title: "Unity",
    version: "6.3",
    basis: "manual",
    summary: "Fixed steps at 50 Hz, with no cap. A frame counts as at most 333 ms.",
  },
  unreal: {
    title: "Unreal",
    version: "5",
    basis: "manual",
    summary: "One physics step a frame, of at most 33.3 ms.",
  },
};
