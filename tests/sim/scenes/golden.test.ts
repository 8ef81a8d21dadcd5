import { expect, test } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { BACKENDS } from "../../../web/sim/runtime/backend-names.ts";
import { SCENE_NAMES } from "../../../web/sim/scenes/index.ts";
import golden from "../../fixtures/golden-hashes.json";
import { inBrowser, soon } from "../../ui/helpers.ts";

// Saved experiments replay to these bits. A failure prints the new hash, but changing one breaks old files.
const BODIES = 601;
const STEPS = 390;

test.each(SCENE_NAMES)("%s reaches its golden hash in Node, on every backend", async (scene) => {
  for (const backend of BACKENDS) {
    const world = await createWorld({ scene, bodies: BODIES, backend });
    world.step(1 / 60, STEPS);
    expect(world.hash()).toBe(golden[scene]);
  }
});

inBrowser("golden hashes", ({ open }) => {
  test.each(SCENE_NAMES)("%s reaches it in the page, and shows, on every backend", async (scene) => {
    for (const backend of BACKENDS) {
      const user = await open({
        scene,
        bodies: BODIES,
        backend,
        displays: ["144"],
        view: { at: STEPS / 60 },
      });
      await soon(() => user.text(".step")).toBe(`step ${STEPS} on ${backend}`);
      expect(await user.text(".hash")).toBe(golden[scene]);
      if (backend === "simd") expect((await user.pixels()).lit).toBeGreaterThan(100);
      await user.page.close();
    }
  });
});
