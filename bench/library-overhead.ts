// Measures what a user of the library pays for writing their own scene, and for reading the bodies to draw them.
import { createWorld } from "../web/index.ts";
import type { Figure } from "./figures.ts";
import { DEFAULT_ROUNDS, DT, interleave, measureMedianMs } from "./timing.ts";

/** The built-in `springs` scene, rewritten as a custom scene. */
const SPRINGS_SOURCE = `
const stiffness = param(400, 1, 10000);
const damping = param(0.3, 0, 20);
function start(b) {
  const row = Math.floor((20 * b.index) / count);
  b.stiffnessScale = (1 - 0.04 * row) ** 2;
  b.x = b.anchorX = 16 * (random() - 0.5);
  b.anchorY = -0.4 * row;
  b.y = b.anchorY + Math.cos(b.x);
}
function force(b) {
  b.ax = stiffness * b.stiffnessScale * (b.anchorX - b.x) - damping * b.vx;
  b.ay = stiffness * b.stiffnessScale * (b.anchorY - b.y) - damping * b.vy;
}`;
const SPRINGS_STEPS_PER_ROUND = 60;
const FOUNTAIN_STEPS_PER_ROUND = 20;

export async function measureCustomSceneOverhead(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const integrator of ["semi-implicit", "rk4"] as const) {
    const options = { bodies: 100_000, integrator };
    const builtIn = await createWorld({ ...options, scene: "springs" });
    const custom = await createWorld({ ...options, source: SPRINGS_SOURCE });
    const [, { ratio }] = await interleave(
      DEFAULT_ROUNDS,
      [builtIn, custom].map((world) => () => measureMedianMs(SPRINGS_STEPS_PER_ROUND, () => world.step(DT))),
    );
    figures.push({
      label: `springs as a custom scene (100,000 bodies, ${integrator}): step time relative to the built-in scene`,
      value: ratio,
      unit: "×",
      max: 2,
    });
  }
  return figures;
}

export async function measureReadOverhead(): Promise<Figure[]> {
  const world = await createWorld({ scene: "fountain", bodies: 500_000 });
  const measureStepMs = (afterStep: () => unknown): number =>
    measureMedianMs(FOUNTAIN_STEPS_PER_ROUND, () => {
      world.step(DT);
      afterStep();
    });
  const [, withView, withRead] = await interleave(DEFAULT_ROUNDS, [
    () => measureStepMs(() => {}),
    () => measureStepMs(world.view),
    () => measureStepMs(world.read),
  ]);
  const label = "fountain (500,000 bodies): time of a step and";
  return [
    { label: `${label} view(), relative to the step alone`, value: withView.ratio, unit: "×" },
    { label: `${label} read(), relative to the step alone`, value: withRead.ratio, unit: "×" },
  ];
}
