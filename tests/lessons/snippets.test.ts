import { expect, test } from "vitest";
import { findExcerpt } from "../../web/lessons/excerpts.ts";
import { simulateBody } from "../../web/lessons/measure.ts";
import {
  followJumpingTarget,
  stepEuler,
  stepExactSpring,
  stepSemiImplicit,
  stepVerlet,
} from "../../web/lessons/snippets.ts";

test("an excerpt is the region's lines without their indent, and a missing region is an error", () => {
  expect(findExcerpt("dt-twice").code).toBe("const move = body.velocity * 60 * dt;\nbody.x += move * dt;");
  expect(() => findExcerpt("missing")).toThrow('No source file has a region named "missing".');
});

test("the snippet for a jumping target decays toward it only for the time since the jump", () => {
  const body = { x: 0, velocity: 0 };
  const halfLife = 0.15;
  const dt = 0.4;
  const sinceJump = halfLife;
  followJumpingTarget(body, 0, 1, halfLife, dt, sinceJump);
  expect(body.x).toBeCloseTo(0.5, 12);
});

// The exact distance is ½ × 10 × 10² = 500 m.
test.each([
  ["Euler", 450, stepEuler],
  ["semi-implicit Euler", 550, stepSemiImplicit],
  ["Verlet", 500, stepVerlet],
])("in ten 1 s steps at 10 m/s², the %s snippet falls %i m", (_name, metres, step) => {
  const { x } = simulateBody({ frames: 10, fps: 1 }, (body, dt) => step(body, () => 10, dt));
  expect(x).toBe(metres);
});

test("the exact spring snippet matches the closed-form solution after one long step", () => {
  const body = { x: 1, velocity: 0 };
  const stiffness = 100;
  const damping = 2;
  stepExactSpring(body, stiffness, damping, 1);
  expect(body.x).toBeCloseTo(-0.3368516806, 9);
});
