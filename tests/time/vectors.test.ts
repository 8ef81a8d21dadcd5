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
const closeToEach = (...values) => values.map((value) => expect.closeTo(value, 6));
const makeRotation = (degrees) =>
  new Quaternion().setFromAxisAngle(new Vector3(2, 1, 2).divideScalar(3), degrees * DEGREE);

test("smoothAngle turns by the shortest arc, and a dt of 0 changes nothing", () => {
  expect(smoothAngle(350 * DEGREE, 10 * DEGREE, 1, 1)).toBeCloseTo(0, 12);
  expect(smoothAngle(-710 * DEGREE, -10 * DEGREE, 1, 1)).toBeCloseTo(0, 12);
  expect(smoothAngle(6, 0, 0, 0)).toBe(6);
  expect(smoothAngle(6, 0.1, 0, 1)).toBe(0.1);
});

test.each([
  ["an object", (x, y, z) => ({ x, y, z }), Object.values],
  ["a Vector3", (...components) => new Vector3(...components), (vector) => vector.toArray()],
  ["an array", (...components) => components, Array.from],
  ["a typed array", (...components) => Float64Array.from(components), Array.from],
])("smoothVector, moveTowardVector and springVector change %s in place", (_name, make, read) => {
  const current = make(0, 8, -2);
  for (let i = 0; i < 7; i++) expect(smoothVector(current, [4, 0, 2], 0.2, 0.2 / 7)).toBe(current);
  expect(read(current)).toEqual(closeToEach(2, 4, 0));
  expect(read(moveTowardVector(current, make(5, 8, 0), 2, 0.5))).toEqual(closeToEach(2.6, 4.8, 0));
  expect(read(moveTowardVector(current, make(5, 8, 0), 9, 0.5))).toEqual([5, 8, 0]);
  const position = make(1, 0, 3);
  const velocity = make(0, 0, 0);
  for (let i = 0; i < 3; i++) springVector(position, velocity, make(0, 0, 1), 100, 2, 1 / 3);
  expect(read(position)).toEqual(closeToEach(-0.3368516806, 0, 1 - 2 * 0.3368516806));
});

test("a target with no z leaves z alone", () => {
  expect(smoothVector({ x: 0, y: 0, z: 9 }, { x: 2, y: 2 }, 1, 1)).toEqual({ x: 1, y: 1, z: 9 });
});

test.each([1, 30, 144])(
  "smoothQuaternion turns half of 90° in one half-life of %i steps, for either sign of the target",
  (steps) => {
    for (const sign of [1, -1]) {
      const mesh = new Object3D();
      const array = makeRotation(20).toArray();
      const target = makeRotation(110)
        .toArray()
        .map((component) => sign * component);
      mesh.quaternion.copy(makeRotation(20));
      for (let i = 0; i < steps; i++)
        for (const rotation of [mesh.quaternion, array]) smoothQuaternion(rotation, target, 0.3, 0.3 / steps);
      const expected = closeToEach(...makeRotation(65));
      expect(mesh.quaternion.toArray()).toEqual(expected);
      expect(array).toEqual(expected);
      // three.js updates the Euler angles only if the quaternion was changed through its setters.
      expect(new Quaternion().setFromEuler(mesh.rotation).toArray()).toEqual(expected);
    }
  },
);

test.each([30, 144])(
  "with arriveWithin, every smoothing function arrives on the predicted frame, at %i fps",
  (fps) => {
    // Each value starts at a distance of 1 from its target.
    const vector = [0.6, 0.8];
    const rotation = makeRotation(1 / DEGREE);
    let number = 1;
    let angle = 1 + 2 * Math.PI;
    const arrivalFrames = [];
    for (let frame = 1; frame <= 2 * fps; frame++) {
      number = smooth(number, 0, 0.1, 1 / fps, 0.001);
      angle = smoothAngle(angle, 0, 0.1, 1 / fps, 0.001);
      smoothVector(vector, [0, 0], 0.1, 1 / fps, 0.001);
      smoothQuaternion(rotation, makeRotation(0), 0.1, 1 / fps, 0.001);
      for (const [i, gap] of [number, angle, vector[0], rotation.x].entries())
        if (gap === 0) arrivalFrames[i] ??= frame;
    }
    expect(arrivalFrames).toEqual(Array(4).fill(Math.ceil(0.1 * Math.log2(1000) * fps)));
  },
);

test("Interpolated blends copies of the last two values, and does not blend a teleport", () => {
  const number = new Interpolated(0);
  number.set(10);
  expect(number.at(0.25)).toBe(2.5);
  number.teleport(100);
  expect(number.at(0.25)).toBe(100);

  const position = new Vector3();
  const interpolated = new Interpolated(position);
  interpolated.set(position.set(4, 0, 0));
  interpolated.set(position.set(8, 2, 0));
  position.set(99, 99, 99);
  expect(interpolated.at(0.5)).toEqual(new Vector3(6, 1, 0));
  expect(interpolated.at(0)).toBe(interpolated.at(1));
  expect(interpolated.at(0.75, [0, 0, 0])).toEqual([7, 1.5, 0]);

  const rotation = new Interpolated(makeRotation(0));
  rotation.set(makeRotation(120));
  expect(rotation.at(0.25).toArray()).toEqual(closeToEach(...makeRotation(30)));
});

test("the wrong kind of value throws, and names the right function", () => {
  const vector = new Vector3(1, 2, 3);
  for (const value of [vector, [1, 2]]) {
    expect(() => smooth(value, value, 1, 1)).toThrow(/smooth takes numbers.*smoothVector/);
    expect(() => time.lerp(0, value, 1)).toThrow("lerp takes numbers. For a vector, use lerpVector");
    expect(() => spring(value, 0, 0, 1, 1, 0)).toThrow(
      "spring takes numbers. For a vector, use springVector",
    );
    for (const name of ["decay", "decayToMoving", "damp", "moveWithDrag", "moveToward", "smoothAngle"])
      expect(() => ({ ...time })[name](value, 1, 1, 1, 1)).toThrow(`${name} takes numbers`);
  }
  expect(() => smoothVector(1, 2, 1, 1)).toThrow("For a single number, use smooth,");
  expect(() => smoothVector(makeRotation(0), makeRotation(9), 1, 1)).toThrow(
    "For a rotation, use smoothQuaternion.",
  );
  expect(() => smoothQuaternion(vector, vector, 1, 1)).toThrow("A quaternion must have x, y, z and w");
  expect(() => new Interpolated(0).set(vector)).toThrow("lerp takes numbers");
  expect(vector.toArray()).toEqual([1, 2, 3]);
});

test("an interpolated angle turns by the shortest arc across ±180°", () => {
  const interpolated = new Interpolated(179 * DEGREE, { angle: true });
  interpolated.set(smoothAngle(179 * DEGREE, -173 * DEGREE, 1, 1));
  expect(interpolated.at(0.5) / DEGREE).toBeCloseTo(-179, 9);
});

test("a missing dt or alpha throws, and changes nothing", () => {
  const vector = [0, 0, 0, 1];
  for (const move of [smoothVector, smoothQuaternion, moveTowardVector])
    expect(() => move(vector, [1, 0, 0, 0], 1)).toThrow("dt must be a number, not undefined");
  expect(() => time.moveToward(0, 10, 0.5)).toThrow("dt must be a number, not undefined");
  expect(() => new Interpolated(1).at()).toThrow("alpha must be a number, not undefined");
  expect(vector).toEqual([0, 0, 0, 1]);
});
