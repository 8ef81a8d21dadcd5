import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { createWorld } from "../../../web/index.ts";
import {
  BACKENDS,
  FORCE_TOOLS,
  finish,
  getScene,
  SCENE_NAMES,
  SMOOTHINGS,
  simulate,
} from "../../../web/sim/index.ts";
import { BLOCK_SIZE } from "../../../web/sim/runtime/queue.ts";
import { uniformNumber } from "../../arbitraries.ts";

function generateParams(params) {
  const arbitraries = Object.entries(params).map(([name, { range, choices = [true, false] }]) => [
    name,
    range ? uniformNumber(range[0], range[1]) : fc.constantFrom(...choices),
  ]);
  return fc.record(Object.fromEntries(arbitraries), { requiredKeys: [] });
}

const LONG_DT = 1.3;

/** Scenes whose bodies interact split a long step into many slow substeps, and a second one would test nothing new. */
function keepOneLongStep(dts) {
  return dts.map((dt, index) => (dt === LONG_DT && index > dts.indexOf(LONG_DT) ? 1 / 60 : dt));
}

async function playWithPress(options, dts, tool) {
  const world = await simulate(options);
  expect(world.executor.backend).toBe(options.backend);
  world.settings.input = [
    [0.01, tool, 1, 1, 2, -1],
    [0.2, "none", 0, 0, 0, 0],
  ];
  for (const dt of dts) world.step(dt);
  return { hash: world.bodies.hash(), columns: world.bodies.savedColumns.map((column) => [...column]) };
}

describe.each(SCENE_NAMES)("%s", (scene) => {
  const { integrators = [], coupled, params } = getScene({ scene }).physics;

  test("all backends give bit-identical results, for any body count, settings, steps and input", async () => {
    const anyOptions = fc.record({
      // Small counts exercise the partial SIMD vector at the end of a range.
      bodies: fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 300 })),
      seed: fc.nat(),
      smoothing: fc.constantFrom(...SMOOTHINGS),
      integrator: fc.constantFrom(undefined, ...integrators),
      params: generateParams(params),
    });
    const anyDts = fc
      .array(fc.constantFrom(1 / 144, 1 / 60, 1 / 60, 0.1, LONG_DT), { minLength: 5, maxLength: 20 })
      .map((dts) => (coupled ? keepOneLongStep(dts) : dts));
    const anyTool = fc.constantFrom(...FORCE_TOOLS);
    const property = fc.asyncProperty(anyOptions, anyDts, anyTool, async (options, dts, tool) => {
      const [referenceBackend, ...otherBackends] = BACKENDS;
      const expected = await playWithPress({ ...options, scene, backend: referenceBackend }, dts, tool);
      for (const backend of otherBackends)
        expect(await playWithPress({ ...options, scene, backend }, dts, tool)).toEqual(expected);
    });
    await fc.assert(property, { numRuns: 40 });
  });

  test("many steps in one call give the same result as one step per call", async () => {
    // Queued steps run on one block of bodies at a time, unless the bodies interact.
    const options = { scene, bodies: coupled ? 201 : 2 * BLOCK_SIZE + 5 };
    const batched = await createWorld(options);
    const unbatched = await createWorld(options);
    batched.step(1 / 50, 400);
    for (let step = 0; step < 400; step++) unbatched.step(1 / 50);
    expect(batched.hash()).toBe(unbatched.hash());
  });

  test("a restored or restarted world replays the same steps, even after a switch of backend", async () => {
    const world = await simulate({ scene, bodies: 101 });
    world.step(1 / 30, 100);
    const snapshot = finish(world.save());
    world.step(1 / 30, 100);
    const hash = world.bodies.hash();

    finish(world.restore(snapshot));
    expect(world.bodies.hash()).not.toBe(hash);
    await world.executor.use("js");
    world.step(1 / 30, 100);
    expect(world.bodies.hash()).toBe(hash);

    finish(world.restart());
    world.step(1 / 30, 200);
    expect(world.bodies.hash()).toBe(hash);
  });
});

describe("falling back to a slower backend", () => {
  afterEach(() => {
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
  });

  /** The library caches compiled binaries, so it has to be imported again to notice a missing feature. */
  async function createWorldFromFreshImport() {
    vi.resetModules();
    return (await import("../../../web/index.ts")).createWorld({ bodies: 7 });
  }

  test("without SIMD, a world runs scalar WebAssembly and says so", async () => {
    vi.spyOn(WebAssembly, "validate").mockReturnValueOnce(false);
    expect(await createWorldFromFreshImport()).toMatchObject({
      backend: "wasm",
      notices: ["WebAssembly SIMD is not available here, so the slower wasm backend is in use."],
    });
  });

  test("without WebAssembly, a world runs JavaScript and reaches the same hash", async () => {
    const reference = await createWorld({ bodies: 7 });
    vi.stubGlobal("WebAssembly", undefined);
    const world = await createWorldFromFreshImport();
    expect(world).toMatchObject({
      backend: "js",
      notices: ["WebAssembly is not available here, so the slower js backend is in use."],
    });
    expect(world.hash()).toBe(reference.hash());
  });
});
