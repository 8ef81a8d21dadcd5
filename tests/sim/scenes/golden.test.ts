import { expect, test } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { BACKENDS } from "../../../web/sim/runtime/backend-names.ts";
import { SCENE_NAMES } from "../../../web/sim/scenes/index.ts";
import golden from "../../fixtures/golden-hashes.json";
import goldenNeighbours from "../../fixtures/golden-neighbours.json";
import { createLink, describeInBrowser, soon } from "../../ui/helpers.ts";

// Users' saved experiments must replay to the same state, so a golden hash that changes breaks their files.
const BODIES = 601;
const STEPS = 390;

test.each(SCENE_NAMES)("%s reaches its golden hash in Node, on every backend", async (scene) => {
  for (const backend of BACKENDS) {
    const world = await createWorld({ scene, bodies: BODIES, backend });
    world.step(1 / 60, STEPS);
    expect(world.hash(), backend).toBe(golden[scene]);
  }
});

test.each(Object.entries(goldenNeighbours.hashes))(
  "a source with neighbours reaches its golden hash under %s",
  async (integrator, hash) => {
    for (const backend of BACKENDS) {
      const world = await createWorld({
        source: goldenNeighbours.source.join("\n"),
        bodies: BODIES,
        integrator,
        backend,
      });
      world.step(1 / 60, 70);
      expect(world.hash(), backend).toBe(hash);
    }
  },
);

describeInBrowser("golden hashes", ({ open }) => {
  test("every scene reaches its golden hash in the page, on every backend, and is drawn", {
    timeout: 300_000,
  }, async () => {
    const user = await open({ view: { at: 0 } });
    for (const scene of SCENE_NAMES) {
      for (const backend of BACKENDS) {
        await user.followLink(
          createLink({ scene, bodies: BODIES, backend, displays: ["144"], view: { at: STEPS / 60 } }),
        );
        await soon(user.stepAndBackend).toEqual({ step: STEPS, backend });
        expect.soft(await user.hash(), `${scene} on ${backend}`).toBe(golden[scene]);
      }
      // A paused picture is drawn again only when it changes.
      await user.startDrawing();
      await user.page.keyboard.press("l");
      expect.soft((await user.pixels()).lit, scene).toBeGreaterThan(100);
      await user.stopDrawing();
    }
  });

  test("on the way to a link's moment, a tag shows no hash but that moment's", async () => {
    const user = await open({ view: { at: 0 } });
    const firstHash = await user.hash();
    await user.page.evaluate(() => {
      const shown = new Set();
      Object.assign(window, { shown });
      const note = () => shown.add(document.querySelector(".hash").textContent);
      new MutationObserver(note).observe(document.body, {
        subtree: true,
        childList: true,
        characterData: true,
      });
    });
    await user.followLink(
      createLink({
        scene: "fluid",
        bodies: BODIES,
        backend: "js",
        displays: ["144"],
        view: { at: STEPS / 60 },
      }),
    );
    await soon(user.hash).toBe(golden.fluid);
    const shown = await user.page.evaluate("[...shown]");
    expect(shown.filter((hash) => hash !== firstHash && hash !== "…")).toEqual([golden.fluid]);
  });
});
