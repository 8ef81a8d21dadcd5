import fc from "fast-check";
import { loadScene } from "../web/sim/scenes/index.ts";

// Property tests draw the same cases on every run. Set SEED to try others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_260_101) });
// The custom scene loads on demand, but tests that loop over every scene read its definition up front.
await loadScene({ scene: "custom" });
