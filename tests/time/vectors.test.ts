import { Object3D, Quaternion, Vector3 } from "three";
import { expect, test } from "vitest";
import * as time from "../../web/time/index.ts";

const {
  Interpolated,
  moveTowardVector,
  smooth,
  smoothAngle,
  smoothQuaternion,
  smoothVector,
  spring,
  springVector,
} = time;
const DEGREE = Math.PI / 180;
const near = (...values) => values.map((value) => expect.closeTo(value, 6));
const turned = (degrees) =>
  new Quaternion().setFromAxisAngle(new Vector3(2, 1, 2).divideScalar(3), degrees * DEGREE);

test("an angle goes the short way round, and no time changes nothing", () => {
  expect(smoothAngle(350 * DEGREE, 10 * DEGREE, 1, 1)).toBeCloseTo(0, 12);
  expect(smoothAngle(-710 * DEGREE, -10 * DEGREE, 1, 1)).toBeCloseTo(0, 12);
  expect([smoothAngle(6, 0, 0, 0), smoothAngle(6, 0.1, 0, 1)]).toEqual([6, 0.1]);
});

test.each([
  ["an object", (x, y, z) => ({ x, y, z }), Object.values],
  ["a Vector3", (...parts) => new Vector3(...parts), (vector) => vector.toArray()],
  ["an array", (...parts) => parts, Array.from],
  ["a typed array", (...parts) => Float64Array.from(parts), Array.from],
])("%s is smoothed, moved and sprung in place", (_name, make, read) => {
  const current = make(0, 8, -2);
  for (let i = 0; i < 7; i++) expect(smoothVector(current, [4, 0, 2], 0.2, 0.2 / 7)).toBe(current);
  expect(read(current)).toEqual(near(2, 4, 0));
  expect(read(moveTowardVector(current, make(5, 8, 0), 2, 0.5))).toEqual(near(2.6, 4.8, 0));
  expect(read(moveTowardVector(current, make(5, 8, 0), 9, 0.5))).toEqual([5, 8, 0]);
  const [position, velocity] = [make(1, 0, 3), make(0, 0, 0)];
  for (let i = 0; i < 3; i++) springVector(position, velocity, make(0, 0, 1), 100, 2, 1 / 3);
  expect(read(position)).toEqual(near(-0.3368516806, 0, 1 - 2 * 0.3368516806));
});

test("a target with no z leaves z alone", () => {
  expect(smoothVector({ x: 0, y: 0, z: 9 }, { x: 2, y: 2 }, 1, 1)).toEqual({ x: 1, y: 1, z: 9 });
});

test.each([1, 30, 144])(
  "90° to go leaves 45° after a half-life in %i steps, whichever sign the target has",
  (steps) => {
    for (const sign of [1, -1]) {
      const [mesh, listed] = [new Object3D(), turned(20).toArray()];
      const target = turned(110)
        .toArray()
        .map((part) => sign * part);
      mesh.quaternion.copy(turned(20));
      for (let i = 0; i < steps; i++)
        for (const each of [mesh.quaternion, listed]) smoothQuaternion(each, target, 0.3, 0.3 / steps);
      expect([mesh.quaternion.toArray(), listed]).toEqual([near(...turned(65)), near(...turned(65))]);
      expect(new Quaternion().setFromEuler(mesh.rotation).toArray()).toEqual(near(...turned(65)));
    }
  },
);

test.each([30, 144])("every smoothing arrives when the closed form says, at %i fps", (fps) => {
  const [vector, rotation] = [[0.6, 0.8], turned(1 / DEGREE)];
  let [number, angle] = [1, 1 + 2 * Math.PI];
  const arrived = [];
  for (let frame = 1; frame <= 2 * fps; frame++) {
    number = smooth(number, 0, 0.1, 1 / fps, 0.001);
    angle = smoothAngle(angle, 0, 0.1, 1 / fps, 0.001);
    smoothVector(vector, [0, 0], 0.1, 1 / fps, 0.001);
    smoothQuaternion(rotation, turned(0), 0.1, 1 / fps, 0.001);
    for (const [i, gap] of [number, angle, vector[0], rotation.x].entries())
      if (gap === 0) arrived[i] ??= frame;
  }
  expect(arrived).toEqual(Array(4).fill(Math.ceil(0.1 * Math.log2(1000) * fps)));
});

test("Interpolated draws between copies of the last two steps, and never on the way to a teleport", () => {
  const number = new Interpolated(0);
  number.set(10);
  expect(number.at(0.25)).toBe(2.5);
  number.teleport(100);
  expect(number.at(0.25)).toBe(100);

  const live = new Vector3();
  const shown = new Interpolated(live);
  shown.set(live.set(4, 0, 0));
  shown.set(live.set(8, 2, 0));
  live.set(99, 99, 99);
  expect(shown.at(0.5)).toEqual(new Vector3(6, 1, 0));
  expect(shown.at(0)).toBe(shown.at(1));
  expect(shown.at(0.75, [0, 0, 0])).toEqual([7, 1.5, 0]);

  const rotation = new Interpolated(turned(0));
  rotation.set(turned(120));
  expect(rotation.at(0.25).toArray()).toEqual(near(...turned(30)));
});

test("the wrong kind of value throws, and names the right function", () => {
  const vector = new Vector3(1, 2, 3);
  for (const value of [vector, [1, 2]]) {
    expect(() => smooth(value, value, 1, 1)).toThrow(/smooth takes numbers.*smoothVector/);
    expect(() => time.lerp(0, value, 1)).toThrow(/lerpVector/);
    expect(() => spring(value, 0, 0, 1, 1, 0)).toThrow(/springVector/);
    for (const name of ["decay", "decayToMoving", "damp", "moveWithDrag", "moveToward", "smoothAngle"])
      expect(() => ({ ...time })[name](value, 1, 1, 1, 1)).toThrow(`${name} takes numbers`);
  }
  expect(() => smoothVector(1, 2, 1, 1)).toThrow(/use smooth,/);
  expect(() => smoothVector(turned(0), turned(9), 1, 1)).toThrow(/smoothQuaternion/);
  expect(() => smoothQuaternion(vector, vector, 1, 1)).toThrow(/x, y, z and w/);
  expect(() => new Interpolated(0).set(vector)).toThrow(TypeError);
  expect(vector.toArray()).toEqual([1, 2, 3]);
});

test("a smoothed angle is drawn turning the short way across the seam", () => {
  const shown = new Interpolated(179 * DEGREE, { angle: true });
  shown.set(smoothAngle(179 * DEGREE, -173 * DEGREE, 1, 1));
  expect(shown.at(0.5) / DEGREE).toBeCloseTo(-179, 9);
});

test("a missing dt or alpha throws, and changes nothing", () => {
  const vector = [0, 0, 0, 1];
  for (const move of [smoothVector, smoothQuaternion, moveTowardVector])
    expect(() => move(vector, [1, 0, 0, 0], 1)).toThrow(/dt must be/);
  expect(() => time.moveToward(0, 10, 0.5)).toThrow(/dt must be/);
  expect(() => new Interpolated(1).at()).toThrow(/alpha must be/);
  expect(vector).toEqual([0, 0, 0, 1]);
});
