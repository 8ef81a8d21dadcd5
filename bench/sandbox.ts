// What a scene of one's own costs: beside a built-in kernel, and when it is drawn by someone else.
import { createWorld, type World } from "../web/index.ts";
import { interleave, medianMs, targetRow } from "./timing.ts";

/** The force of `springs`, with each row's stiffness as a field. */
const SPRINGS = `
const stiffness = param(400, 1, 10000);
const damping = param(0.3, 0, 20);
function start(b) {
  const row = Math.floor((20 * b.index) / count);
  b.pitch = (1 - 0.04 * row) ** 2;
  b.x = b.anchorX = 16 * (random() - 0.5);
  b.anchorY = -0.4 * row;
  b.y = b.anchorY + Math.cos(b.x);
}
function force(b) {
  b.ax = stiffness * b.pitch * (b.anchorX - b.x) - damping * b.vx;
  b.ay = stiffness * b.pitch * (b.anchorY - b.y) - damping * b.vy;
}`;

const stepMs = (world: World) => (): number => medianMs(60, () => world.step(1 / 60));

export async function sandboxRows(): Promise<string[][]> {
  const rows: string[][] = [];
  for (const integrator of ["semi-implicit", "rk4"] as const) {
    const options = { bodies: 100_000, integrator };
    const worlds = [
      await createWorld({ ...options, scene: "springs" }),
      await createWorld({ ...options, source: SPRINGS }),
    ];
    const [, { ratio }] = await interleave(15, worlds.map(stepMs));
    rows.push(
      targetRow(
        `springs as a source, 100,000, ${integrator}: time against the built-in kernel`,
        ratio,
        "≤",
        2,
      ),
    );
  }
  const world = await createWorld({ scene: "fountain", bodies: 500_000 });
  const frameMs = (look: () => unknown) => (): number =>
    medianMs(20, () => {
      world.step(1 / 60);
      look();
    });
  const [, viewed, copied] = await interleave(15, [() => {}, world.view, world.read].map(frameMs));
  return [
    ...rows,
    ["fountain, 500,000: a step and view() against the step", `${viewed.ratio.toFixed(2)}×`, "", ""],
    ["the same with read()", `${copied.ratio.toFixed(2)}×`, "", ""],
  ];
}
