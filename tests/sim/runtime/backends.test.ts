import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { createWorld } from "../../../web/index.ts";
import { simulate } from "../../../web/sim/create-world.ts";
import { getScene } from "../../../web/sim/options.ts";
import { BACKENDS } from "../../../web/sim/runtime/backend-names.ts";
import { BLOCK } from "../../../web/sim/runtime/queue.ts";
import { SCENE_NAMES } from "../../../web/sim/scenes/index.ts";
import { FORCE_TOOLS } from "../../../web/sim/world/input.ts";
import { SMOOTHINGS } from "../../../web/sim/world/scene.ts";
import { number } from "../../arbitraries.ts";

function anyParams(scene) {
  const entries = Object.entries(scene.physics.params).map(([name, { range, choices }]) => [
    name,
    range ? number(range[0], range[1]) : fc.constantFrom(...(choices ?? [true, false])),
  ]);
  return fc.record(Object.fromEntries(entries), { requiredKeys: [] });
}

describe.each(SCENE_NAMES)("%s", (scene) => {
  const { integrators = [], coupled } = getScene({ scene }).physics;

  test("every backend gives the same bits, for any count, settings, steps and input", async () => {
    const options = fc.record({
      bodies: fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 300 })),
      seed: fc.nat(),
      smoothing: fc.constantFrom(...SMOOTHINGS),
      integrator: fc.constantFrom(undefined, ...integrators),
      params: anyParams(getScene({ scene })),
    });
    const steps = fc.array(fc.constantFrom(1 / 144, 1 / 60, 1 / 60, 0.1, 1.3), {
      minLength: 5,
      maxLength: 20,
    });
    await fc.assert(
      fc.asyncProperty(options, steps, fc.constantFrom(...FORCE_TOOLS), async (chosen, dts, tool) => {
        const results = [];
        for (const backend of BACKENDS) {
          const world = await simulate({ ...chosen, scene, backend });
          world.settings.input = [
            [0.01, tool, 1, 1, 2, -1],
            [0.2, "none", 0, 0, 0, 0],
          ];
          for (const dt of dts) world.step(dt);
          const { bodies } = world;
          expect(world.executor.backend).toBe(backend);
          results.push({
            hash: bodies.hash(),
            state: bodies.state.map((column) => [...column]),
          });
        }
        expect(results[1]).toEqual(results[0]);
        expect(results[2]).toEqual(results[0]);
      }),
      { numRuns: 40 },
    );
  });

  test("many steps in one call are the same as one at a time", async () => {
    // Queued steps run a block at a time, unless the bodies act on one another.
    const options = { scene, bodies: coupled ? 201 : 2 * BLOCK + 5 };
    const [together, apart] = await Promise.all([createWorld(options), createWorld(options)]);
    together.step(1 / 50, 400);
    for (let i = 0; i < 400; i++) apart.step(1 / 50);
    expect(together.hash()).toBe(apart.hash());
  });

  test("a restored or restarted world repeats itself, also on another backend", async () => {
    const world = await simulate({ scene, bodies: 101 });
    world.step(1 / 30, 100);
    const snapshot = world.save();
    world.step(1 / 30, 100);
    const hash = world.bodies.hash();
    world.restore(snapshot);
    expect(world.bodies.hash()).not.toBe(hash);
    await world.executor.use("js");
    world.step(1 / 30, 100);
    expect(world.bodies.hash()).toBe(hash);
    world.restart();
    world.step(1 / 30, 200);
    expect(world.bodies.hash()).toBe(hash);
  });
});

describe("an engine that lacks something", () => {
  afterEach(() => {
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
  });

  async function freshWorld() {
    vi.resetModules();
    return (await import("../../../web/index.ts")).createWorld({ bodies: 7 });
  }

  test("without SIMD it runs scalar WASM and says so", async () => {
    vi.spyOn(WebAssembly, "validate").mockReturnValueOnce(false);
    expect(await freshWorld()).toMatchObject({ backend: "wasm", notices: [expect.stringMatching(/SIMD/)] });
  });

  test("without WebAssembly it runs JavaScript, to the same bits", async () => {
    const usual = await createWorld({ bodies: 7 });
    vi.stubGlobal("WebAssembly", undefined);
    const world = await freshWorld();
    expect(world).toMatchObject({ backend: "js", notices: [expect.stringMatching(/WebAssembly/)] });
    expect(world.hash()).toBe(usual.hash());
  });
});
