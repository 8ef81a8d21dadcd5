import { expect, test } from "vitest";
import { Game } from "../../examples/platformer/game.ts";
import { play } from "../../examples/platformer/loop.ts";
import { randomFrom } from "../sim/compiler/programs.ts";
import { fakeScreen } from "../time/fake-screen.ts";

const STEPS = 1200;

/** The state after each step, with each press pushed only once its time has come. */
function played(presses, rate, seed, jitterMs = 0) {
  const [screen, game, states] = [fakeScreen(), new Game(randomFrom(seed).random), []];
  const step = game.step.bind(game);
  game.step = (...given) => {
    step(...given);
    states.push(JSON.stringify(game));
  };
  const { input } = play(game, () => {}, screen);
  const [waiting, { random }] = [[...presses], randomFrom(99)];
  for (let frame = 0; states.length < STEPS; frame++) {
    const nowMs = (1000 * frame) / rate + (frame && jitterMs * (2 * random() - 1));
    while (waiting[0]?.atMs <= nowMs) input.push(waiting[0], waiting.shift().atMs);
    screen.frame(nowMs);
  }
  return states.slice(0, STEPS);
}

test.each([1, 2, 3])("the same presses give the same game at 30, 60 and 144 Hz (seed %i)", (seed) => {
  const { random, pick } = randomFrom(seed + 10);
  const presses = Array.from({ length: 200 }, () => ({
    atMs: 20_000 * random(),
    button: pick(["left", "right", "right", "jump", "fire"]),
    down: random() < 0.55,
  })).sort((a, b) => a.atMs - b.atMs);
  const usual = played(presses, 60, seed);
  for (const [rate, jitterMs] of [
    [30, 0],
    [144, 0],
    [60, 2],
    [30, 3],
  ])
    expect(
      played(presses, rate, seed, jitterMs).findIndex((state, i) => state !== usual[i]),
      `${rate} Hz`,
    ).toBe(-1);
  const states = usual.map((state) => JSON.parse(state));
  expect(states.at(-1).score.shots).toBeGreaterThan(20);
  expect([states.some(({ drones }) => drones.length > 0), states.some(({ player }) => player.y > 2)]).toEqual(
    [true, true],
  );
});

test("a jump is as high as its speed and gravity say, and the flag can be reached", () => {
  const jump = played([{ atMs: 100, button: "jump", down: true }], 144, 1).slice(0, 60);
  expect(Math.max(...jump.map((state) => JSON.parse(state).player.y)) - 0.5).toBeCloseTo(
    13 ** 2 / (2 * 32),
    2,
  );

  const game = new Game(() => 1);
  game.step(1 / 60, [{ button: "right", down: true }]);
  for (let step = 0; step < 900; step++) {
    const leaps = [13.5, 20, 25.5, 47.5, 54.5].some((x) => Math.abs(game.player.x - x) < 0.1);
    game.step(1 / 60, leaps ? [{ button: "jump", down: true }] : []);
    if (game.score.won) break;
  }
  expect(game.score).toMatchObject({ won: true, falls: 0 });
});
