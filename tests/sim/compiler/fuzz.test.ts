import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateBaseline } from "../../../web/benchmark/generated/index.ts";
import { loadStepFunction } from "../../../web/benchmark/step-module.ts";
import { createWorld } from "../../../web/index.ts";
import { compileProgram, getColumnName, SourceError } from "../../../web/sim/compiler/index.ts";
import { simulate } from "../../../web/sim/create-world.ts";
import { BACKENDS } from "../../../web/sim/runtime/backend-names.ts";
import { hashRandom } from "../../../web/util/random.ts";
import { createSeededChoices, FIELDS, generateProgram, loadAsJavaScript } from "./programs.ts";

const SEED = Number(process.env.SEED ?? 1);

/** Not a multiple of four, so that the last SIMD vector is only partly full. */
const BODY_COUNT = 37;
const DT = 0.25;

const F32_TOLERANCE = 1e-4;
const F64_TOLERANCE = 1e-9;
/** A body is left out if changing its fields by this much changes the result by more than `MAX_SENSITIVITY`. */
const PERTURBATION = 2e-5;
const MAX_SENSITIVITY = 3e-4;

/** Each body's values, in the order of `FIELDS`. */
function readBodies(getColumn) {
  return Array.from({ length: BODY_COUNT }, (_, index) => FIELDS.map((name) => getColumn(name)[index]));
}

function areClose(actual, expected, tolerance) {
  return expected.every((value, i) => Math.abs(actual[i] - value) <= tolerance * (1 + Math.abs(value)));
}

/** Takes one step with the f64 JavaScript that the benchmark generates from the graph. */
function stepWithBaseline(source, bodies, contender) {
  const program = compileProgram(source);
  const fields = Object.fromEntries(
    program.fields.map((name) => [name, Float64Array.from(bodies, (body) => body[FIELDS.indexOf(name)])]),
  );
  loadStepFunction(generateBaseline(program, undefined, contender))(fields, BODY_COUNT, DT, DT);
  return readBodies((name) => fields[name]);
}

/** Takes one step of one body with the source's own `update`. */
function stepWithJavaScript(update, values, index) {
  const body = { index, ...Object.fromEntries(FIELDS.map((name, i) => [name, values[i]])) };
  update(body, DT, DT);
  return FIELDS.map((name) => Number(body[name]));
}

/** False for a body so near a branch's threshold that f32 and f64 may rightly take different arms. */
function isWellConditioned(update, values, index, expected) {
  return [1, 2, 3, 4].every((draw) => {
    const perturbed = values.map((value, i) => value + PERTURBATION * (hashRandom(i, index, draw) - 0.5));
    return areClose(stepWithJavaScript(update, perturbed, index), expected, MAX_SENSITIVITY);
  });
}

test("random programs give the same bits on every backend, and match plain JavaScript", async () => {
  const runs = Number(process.env.FUZZ_RUNS ?? 150);
  let comparedBodies = 0;
  for (let seed = SEED; seed < SEED + runs; seed++) {
    const source = generateProgram(seed);
    const worlds = await Promise.all(
      BACKENDS.map((backend) => simulate({ source, bodies: BODY_COUNT, backend })),
    );
    const readWorld = () => readBodies((name) => worlds[0].arrays[getColumnName(name)]);
    const before = readWorld();
    for (const world of worlds) world.step(DT);
    expect(new Set(worlds.map(({ bodies }) => bodies.hash())).size, source).toBe(1);

    const compiled = readWorld();
    const baseline = stepWithBaseline(source, before, "js-arrays");
    const tuned = stepWithBaseline(source, before, "js-tuned");
    const update = loadAsJavaScript(source, BODY_COUNT);
    for (const [index, values] of before.entries()) {
      const expected = stepWithJavaScript(update, values, index);
      if (!isWellConditioned(update, values, index, expected)) continue;
      comparedBodies++;
      const label = `seed ${seed}, body ${index}: expected ${expected}`;
      expect(
        areClose(compiled[index], expected, F32_TOLERANCE),
        `${label}, got ${compiled[index]}\n${source}`,
      ).toBe(true);
      expect(
        areClose(baseline[index], expected, F64_TOLERANCE),
        `${label}, baseline ${baseline[index]}`,
      ).toBe(true);
      expect(
        areClose(tuned[index], expected, F32_TOLERANCE),
        `${label}, tuned ${tuned[index]}\n${source}`,
      ).toBe(true);
    }
  }
  expect(comparedBodies / (runs * BODY_COUNT)).toBeGreaterThan(0.95);
});

const EXTRA_TOKENS =
  "b Math pointer count param view random update start return else => = , ( ) { } ... ?. ?? async new import export yield super #p /x/ ' ` \\ 1e999 NaN true null\u2028 \0".split(
    " ",
  );

/** Inserts, deletes or replaces tokens in one or two places. */
function mutate(source, { random, pick }) {
  const tokens = source.replace(/\/\/.*/g, "").match(/[\w.]*\d\b|\w+|[-+*/%<>=!&|]+|\S/g);
  for (let edits = 1 + Math.floor(2 * random()); edits > 0; edits--) {
    const position = Math.floor(random() * tokens.length);
    const deleteCount = pick([0, 1, 1, 1, 3]);
    const inserted = pick([[], [pick(tokens)], [pick(tokens)], [pick(EXTRA_TOKENS)]]);
    tokens.splice(position, deleteCount, ...inserted);
  }
  return tokens.join(" ");
}

test("a mutated source either gets a compile error with a position, or runs the same on every backend", async () => {
  const folder = new URL("../../../web/sim/scenes/custom/examples/", import.meta.url);
  const corpus = [
    ...readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8")),
    ...[1, 2, 3].map(generateProgram),
  ];
  const generator = createSeededChoices(SEED);
  let rejected = 0;
  let compiled = 0;
  for (let run = 0; run < Number(process.env.FUZZ_RUNS ?? 3000); run++) {
    const source = mutate(generator.pick(corpus), generator);
    try {
      compileProgram(source);
    } catch (error) {
      expect(error, source).toBeInstanceOf(SourceError);
      expect(error.message).toMatch(/^Line \d+, column \d+: \S/);
      rejected++;
      continue;
    }
    const hashes = new Set();
    for (const backend of BACKENDS) {
      const world = await createWorld({ source, bodies: 6, backend });
      world.step(0.1, 3);
      hashes.add(world.hash());
    }
    expect(hashes.size, source).toBe(1);
    compiled++;
  }
  expect(rejected).toBeGreaterThan(50);
  expect(compiled).toBeGreaterThan(50);
});
