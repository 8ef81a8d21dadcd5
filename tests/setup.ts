import fc from "fast-check";
import { loadScene } from "../web/sim/scenes/index.ts";

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_260_101) });
// Tests that go over every scene look at each before they make a world.
await loadScene({ scene: "custom" });
