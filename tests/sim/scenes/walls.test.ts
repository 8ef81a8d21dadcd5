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

test("a wedge holds a column of discs 80 deep", async () => {
  const world = await createWorld({ scene: "pile", bodies: 2500 });
  const { x, y } = world.view();
  world.write({
    x: x.map((_, i) => 17.4 + 0.55 * (i % 29) + 0.01 * Math.sin(i)),
    y: y.map((_, i) => 13 + 0.55 * Math.floor(i / 29)),
  });
  stroke(world, "wall", [16, 66], [16, 12], [25, 2], [34, 12], [34, 66]);
  world.step(1 / 60, 600);
  expect(Math.min(...y)).toBeLessThan(3.5);
  expect(y.every((height, i) => height > 2 + (10 * Math.abs(x[i] - 25)) / 9)).toBe(true);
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

test("walls drawn in a pause show in a link to that moment, and stay through a reset", async () => {
  const shown = ({ run, strokesUntil }) => {
    const { world } = run.lanes[0].worlds;
    return [...run.scene.appearance.walls(world, world.clock.inputTime, strokesUntil).lines];
  };
  const playback = await Playback.create(parseExperiment({ scene: "fluid", bodies: 100 }));
  playback.elapse(500);
  playback.work();
  for (const [tool, y] of [
    ["wall", 1],
    ["wall", 1.5],
    ["none", 0],
  ])
    playback.point(tool, 8, y, 0, 0);
  expect(shown(playback)).toEqual([8, 1, 8, 1, 8, 1, 8, 1.5]);
  const other = await Playback.create(playback.record(true));
  other.work();
  playback.restart();
  expect([shown(other), shown(playback)]).toEqual(new Array(2).fill([8, 1, 8, 1, 8, 1, 8, 1.5]));
});

test("a world says when it has no room for more walls", async () => {
  const world = await createWorld({ scene: "pile", bodies: 2000 });
  stroke(world, "wall", ...Array.from({ length: 60 }, (_, k) => [50 * (k % 2), 30]));
  expect(world.notices).toEqual([expect.stringMatching(/no room for more walls/)]);
  stroke(world, "erase", [0, 30], [50, 30]);
  expect(world.notices).toEqual([]);
});
