import { describe, expect, test } from "vitest";
import { createWorld, stress } from "../../../web/index.ts";
import { parseExperiment } from "../../../web/lab/experiment/parse.ts";
import { Playback } from "../../../web/lab/playback/playback.ts";
import { after, mean, stroke } from "../helpers.ts";

test("a drawn dam holds the water until it is erased", async () => {
  const world = await createWorld({ scene: "fluid", bodies: 3000 });
  stroke(world, "wall", [8, -1], [8, 14]);
  world.step(1 / 60, 300);
  expect(Math.max(...world.view().x)).toBeLessThan(8);
  stroke(world, "erase", [8, -1], [8, 14]);
  world.step(1 / 60, 900);
  expect(mean(world.view().x)).toBeGreaterThan(8.5);
});

test("a wedge holds every disc that falls into it", async () => {
  const world = await createWorld({ scene: "pile", bodies: 400, params: { start: "hourglass" } });
  stroke(world, "wall", [0, 9], [11.5, 2], [23, 9]);
  world.step(1 / 60, 1800);
  const { x, y } = world.view();
  expect(mean(y)).toBeLessThan(9);
  expect(y.every((height, i) => height > 2 + (7 * Math.abs(x[i] - 11.5)) / 11.5)).toBe(true);
});

test("the Galton board fills its bins in a bell", async () => {
  const { x, y } = await after(
    { scene: "pile", bodies: 2000, params: { start: "galton board", restitution: 0.4 } },
    25,
    60,
  );
  const fifths = [0, 1, 2, 3, 4].map(
    (fifth) => x.filter((at, i) => y[i] < 17 && Math.floor(at / 10) === fifth).length,
  );
  expect(fifths[2]).toBeGreaterThan(2 * Math.max(fifths[1], fifths[3]));
  expect(Math.min(fifths[1], fifths[3])).toBeGreaterThan(20 + 5 * Math.max(fifths[0], fifths[4]));
});

describe.each([
  ["pile", "wall"],
  ["fluid", "wall"],
  ["cloth", "cut"],
])("in the %s, a stroke of the %s tool", (scene, tool) => {
  const input = [
    [0.1, tool, 1, 4, 0, 0],
    [0.15, tool, 3, 2, 0, 0],
    [0.3, tool, 7, 0, 0, 0],
    [0.31, "none", 0, 0, 0, 0],
  ];
  const options = { scene, bodies: 301, seconds: 1, displays: ["30", "144,jitter=2"] };

  test("lands alike on every display and backend", async () => {
    const reports = await Promise.all(
      ["simd", "wasm", "js"].map((backend) => stress({ ...options, input, backend })),
    );
    const hashes = [...reports, await stress(options)].map(({ lanes }) => lanes[0].hash);
    expect(reports[0].verdict).toBe("identical");
    expect(hashes.map((hash) => hash === hashes[0])).toEqual([true, true, true, false]);
  });

  test("is undone by a rewind, and comes again from the log and from a file", async () => {
    const playback = await Playback.create(parseExperiment(options));
    const hash = () => playback.run.lanes[0].worlds.world.bodies.hash();
    const hashAt = (ms) => {
      playback.seek(ms);
      playback.work();
      return hash();
    };
    const hashes = [];
    for (let frame = 0; frame < 12; frame++) {
      if (input[frame - 3]) playback.point(...input[frame - 3].slice(1));
      playback.elapse(100);
      playback.work();
      hashes.push(hash());
    }
    expect([hashAt(200), hashAt(600), hashAt(1200)]).toEqual([hashes[1], hashes[5], hashes[11]]);
    expect((await stress(playback.record(true))).lanes[0].hash).toBe(hashes[11]);
  });
});
