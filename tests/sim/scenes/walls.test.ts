import { describe, expect, test } from "vitest";
import { createWorld, stress } from "../../../web/index.ts";
import { parseExperiment } from "../../../web/lab/experiment/parse.ts";
import { Playback } from "../../../web/lab/playback/playback.ts";
import { NO_ROOM_FOR_WALLS } from "../../../web/sim/world/index.ts";
import { point } from "../../lab/helpers.ts";
import { after, mean, stroke } from "../helpers.ts";

test("a drawn wall holds back the water until it is erased", async () => {
  const wallX = 8;
  const world = await createWorld({ scene: "fluid", bodies: 3000 });
  stroke(world, "wall", [wallX, -1], [wallX, 14]);
  world.step(1 / 60, 300);
  expect(Math.max(...world.view().x)).toBeLessThan(wallX);
  stroke(world, "erase", [wallX, -1], [wallX, 14]);
  world.step(1 / 60, 900);
  expect(mean(world.view().x)).toBeGreaterThan(wallX + 0.5);
});

test("no disc is squeezed through a V-shaped wall under a column 80 discs deep", async () => {
  const columns = 29;
  const world = await createWorld({ scene: "pile", bodies: 2500 });
  const { x, y } = world.view();
  world.write({
    x: x.map((_, i) => 17.4 + 0.55 * (i % columns) + 0.01 * Math.sin(i)),
    y: y.map((_, i) => 13 + 0.55 * Math.floor(i / columns)),
  });
  stroke(world, "wall", [16, 66], [16, 12], [25, 2], [34, 12], [34, 66]);
  const getWallHeight = (atX) => 2 + (10 * Math.abs(atX - 25)) / 9;
  world.step(1 / 60, 600);
  // The discs have reached the bottom of the V, and all are still above it.
  expect(Math.min(...y)).toBeLessThan(3.5);
  expect(y.every((_, i) => y[i] > getWallHeight(x[i]))).toBe(true);
});

test("the Galton board fills its bins in a bell curve", async () => {
  const options = { scene: "pile", bodies: 2000, params: { start: "galton board", restitution: 0.4 } };
  const { x, y } = await after(options, 25, 60);
  // The box is 50 m wide, and its bins are 17 m high.
  const countDiscsInFifth = (fifth) =>
    x.filter((_, i) => y[i] < 17 && Math.floor(x[i] / 10) === fifth).length;
  const [farLeft, left, centre, right, farRight] = [0, 1, 2, 3, 4].map(countDiscsInFifth);
  expect(centre).toBeGreaterThan(2 * Math.max(left, right));
  expect(Math.min(left, right)).toBeGreaterThan(20 + 5 * Math.max(farLeft, farRight));
});

describe.each([
  ["pile", "wall"],
  ["fluid", "wall"],
  ["cloth", "cut"],
])("in the %s scene, a stroke of the %s tool", (scene, tool) => {
  const input = [
    [0.1, tool, 1, 4, 0, 0],
    [0.15, tool, 3, 2, 0, 0],
    [0.3, tool, 7, 0, 0, 0],
    [0.31, "none", 0, 0, 0, 0],
  ];
  const options = { scene, bodies: 301, seconds: 1, displays: ["30", "144,jitter=2"] };

  test("changes the state in the same way on every display and backend", async () => {
    const reports = await Promise.all(
      ["simd", "wasm", "js"].map((backend) => stress({ ...options, input, backend })),
    );
    expect(reports.map(({ verdict }) => verdict)).toEqual(["identical", "identical", "identical"]);
    const hashes = new Set(reports.map(({ lanes }) => lanes[0].hash));
    expect(hashes.size).toBe(1);

    const withoutStroke = await stress(options);
    expect(hashes).not.toContain(withoutStroke.lanes[0].hash);
  });

  test("is undone by a rewind, and is replayed after it and from a recording", async () => {
    const getHash = (playback) => playback.run.lanes[0].worlds.world.bodies.hash();

    /** Plays for 1,200 ms, with one of the events every 100 ms from 300 ms, and notes the hash every 100 ms. */
    async function play(events) {
      const playback = await Playback.create(parseExperiment(options));
      const hashAtMs = new Map();
      for (let ms = 0; ms < 1200; ms += 100) {
        const event = events[(ms - 300) / 100];
        if (event) point(playback, ...event.slice(1));
        playback.addFrame(100);
        playback.work();
        hashAtMs.set(ms + 100, getHash(playback));
      }
      return { playback, hashAtMs };
    }

    const { playback, hashAtMs } = await play(input);
    const withoutStroke = await play([]);
    expect(hashAtMs.get(1200)).not.toBe(withoutStroke.hashAtMs.get(1200));

    for (const ms of [200, 600, 1200]) {
      playback.seek(ms);
      playback.work();
      expect(getHash(playback)).toBe(hashAtMs.get(ms));
    }
    const replayed = await stress(playback.toExperiment(true));
    expect(replayed.lanes[0].hash).toBe(hashAtMs.get(1200));
  });
});

test("walls drawn while paused show at once, in a recording of that moment, and after a reset", async () => {
  function getShownSegments({ run, nextInputTime }) {
    const { world } = run.lanes[0].worlds;
    return [...run.scene.appearance.walls(world, world.clock.inputTime, nextInputTime).lines];
  }
  const playback = await Playback.create(parseExperiment({ scene: "fluid", bodies: 100 }));
  playback.addFrame(500);
  playback.work();
  point(playback, "wall", 8, 1, 0, 0);
  point(playback, "wall", 8, 1.5, 0, 0);
  point(playback, "none", 8, 0, 0, 0);
  // A stroke starts with a segment of zero length.
  const expected = [
    [8, 1, 8, 1],
    [8, 1, 8, 1.5],
  ].flat();
  expect(getShownSegments(playback)).toEqual(expected);

  const replay = await Playback.create(playback.toExperiment(true));
  replay.work();
  expect(getShownSegments(replay)).toEqual(expected);

  playback.restart();
  playback.work();
  expect(getShownSegments(playback)).toEqual(expected);
});

test("a world shows a notice while its list of walls is full", async () => {
  const world = await createWorld({ scene: "pile", bodies: 2000 });
  const backAndForth = Array.from({ length: 60 }, (_, i) => [50 * (i % 2), 30]);
  stroke(world, "wall", ...backAndForth);
  expect(world.notices).toEqual([NO_ROOM_FOR_WALLS]);
  stroke(world, "erase", [0, 30], [50, 30]);
  expect(world.notices).toEqual([]);
});
