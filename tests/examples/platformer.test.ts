import { expect, test } from "vitest";
import { Game } from "../../examples/platformer/game.ts";
import { startGame } from "../../examples/platformer/loop.ts";
import { createSeededChoices } from "../sim/compiler/programs.ts";
import { fakeScreen } from "../time/fake-screen.ts";

const STEPS = 1200;

/** Plays the game, and returns its state after each step as JSON. Events are pushed once their time has come. */
function recordStates(events, hz, seed, jitterMs = 0) {
  const screen = fakeScreen();
  const game = new Game(createSeededChoices(seed).random);
  const states = [];
  const step = game.step.bind(game);
  game.step = (...args) => {
    step(...args);
    states.push(JSON.stringify(game));
  };
  const { input } = startGame(game, () => {}, screen);
  const upcoming = [...events];
  const { random } = createSeededChoices(99);
  for (let frame = 0; states.length < STEPS; frame++) {
    const offsetMs = frame === 0 ? 0 : jitterMs * (2 * random() - 1);
    const nowMs = (1000 * frame) / hz + offsetMs;
    while (upcoming[0]?.timeMs <= nowMs) {
      const event = upcoming.shift();
      input.push(event, event.timeMs);
    }
    screen.frame(nowMs);
  }
  return states.slice(0, STEPS);
}

test.each([1, 2, 3])("the same input gives the same game at 30, 60 and 144 Hz (seed %i)", (seed) => {
  const { random, pick } = createSeededChoices(seed + 10);
  const events = Array.from({ length: 200 }, () => ({
    timeMs: 20_000 * random(),
    button: pick(["left", "right", "right", "jump", "fire"]),
    down: random() < 0.55,
  })).sort((a, b) => a.timeMs - b.timeMs);

  const reference = recordStates(events, 60, seed);
  for (const { hz, jitterMs } of [
    { hz: 30, jitterMs: 0 },
    { hz: 144, jitterMs: 0 },
    { hz: 60, jitterMs: 2 },
    { hz: 30, jitterMs: 3 },
  ]) {
    const firstDifference = recordStates(events, hz, seed, jitterMs).findIndex(
      (state, i) => state !== reference[i],
    );
    expect(firstDifference, `${hz} Hz with ${jitterMs} ms of jitter`).toBe(-1);
  }

  // A game in which nothing happened would also match, so check that it had shots, drones and jumps.
  const states = reference.map((state) => JSON.parse(state));
  expect(states.at(-1).score.shots).toBeGreaterThan(20);
  expect(Math.max(...states.map(({ drones }) => drones.length))).toBeGreaterThan(0);
  expect(Math.max(...states.map(({ player }) => player.y))).toBeGreaterThan(2);
});

test("a jump reaches the height that its speed and gravity predict", () => {
  const firstSecond = recordStates([{ timeMs: 100, button: "jump", down: true }], 144, 1).slice(0, 60);
  const heights = firstSecond.map((state) => JSON.parse(state).player.y);
  const jumpSpeed = 13;
  const gravity = 32;
  expect(Math.max(...heights) - heights[0]).toBeCloseTo(jumpSpeed ** 2 / (2 * gravity), 2);
});

test("the flag can be reached without falling", () => {
  // A random number of 1 never spawns a drone.
  const game = new Game(() => 1);
  const takeOffPoints = [13.5, 20, 25.5, 47.5, 54.5];
  game.step(1 / 60, [{ button: "right", down: true }]);
  for (let step = 0; step < 900 && !game.score.won; step++) {
    const shouldJump = takeOffPoints.some((x) => Math.abs(game.player.x - x) < 0.1);
    game.step(1 / 60, shouldJump ? [{ button: "jump", down: true }] : []);
  }
  expect(game.score).toMatchObject({ won: true, falls: 0 });
});
