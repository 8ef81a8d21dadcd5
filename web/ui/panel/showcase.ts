// The gallery's scenes that are written in the scene language, and so open in the editor.
import flock from "../../sim/scenes/custom/examples/flock.js?raw";
import gas from "../../sim/scenes/custom/examples/gas.js?raw";
import life from "../../sim/scenes/custom/examples/life.js?raw";

export const SHOWCASE = {
  flock: {
    title: "Flock",
    about: "Birds that steer by their neighbours. Opens with its code.",
    source: flock,
    bodies: 10_000,
  },
  life: {
    title: "Particle life",
    about: "Four kinds that chase and flee one another. Opens with its code.",
    source: life,
    bodies: 4000,
  },
  gas: {
    title: "Freezing gas",
    about: "Atoms that cool into crystals. Opens with its code.",
    source: gas,
    bodies: 2500,
  },
} as const;

export type ShowcaseScene = (typeof SHOWCASE)[keyof typeof SHOWCASE];
