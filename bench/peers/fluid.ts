/// <reference types="liquidfun-wasm" />
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { formatInteger } from "../../web/util/text/index.ts";
import { depthOf, FRONT_SECONDS, frontOf, MEASURED_FRONT } from "../dam-break.ts";
import type { Discs } from "../pile-quality.ts";
import { type Contest, DT, type Engine, GRAVITY } from "./contest.ts";

const [WIDTH, HEIGHT] = [20, 12.5];
const PARTICLE_ITERATIONS = 8;
/** LiquidFun's particles are at rest this many diameters apart. */
const STRIDE = 0.75;

async function liquidFun(start: Discs): Promise<Engine> {
  const require = createRequire(import.meta.url);
  const load: typeof import("box2d-wasm") = require("liquidfun-wasm/dist/umd/Box2D.simd.js");
  const binary = readFileSync(require.resolve("liquidfun-wasm/dist/umd/Box2D.simd.wasm"));
  const b2 = await load({ wasmBinary: new Uint8Array(binary).buffer });
  const world = new b2.b2World(new b2.b2Vec2(0, -GRAVITY));
  const tank = world.CreateBody(new b2.b2BodyDef());
  for (const [x, y, halfWidth, halfHeight] of [
    [WIDTH / 2, -1, WIDTH, 1],
    [WIDTH / 2, HEIGHT + 1, WIDTH, 1],
    [-1, HEIGHT / 2, 1, HEIGHT],
    [WIDTH + 1, HEIGHT / 2, 1, HEIGHT],
  ]) {
    const wall = new b2.b2PolygonShape();
    wall.SetAsBox(halfWidth, halfHeight, new b2.b2Vec2(x, y), 0);
    tank.CreateFixture(wall, 0);
  }
  const count = start.x.length;
  const systemDef = new b2.b2ParticleSystemDef();
  systemDef.radius = Math.sqrt(50 / count) / STRIDE / 2;
  const system = world.CreateParticleSystem(systemDef);
  const particle = new b2.b2ParticleDef();
  for (let i = 0; i < count; i++) {
    particle.position.Set(start.x[i], start.y[i]);
    system.CreateParticle(particle);
  }
  const column = (buffer: Box2D.b2Vec2, axis: number): Float32Array =>
    Float32Array.from({ length: count }, (_, i) => b2.HEAPF32[b2.getPointer(buffer) / 4 + 2 * i + axis]);
  return {
    step: () => world.Step(DT, 1, 1, PARTICLE_ITERATIONS),
    read() {
      const [at, going] = [system.GetPositionBuffer(), system.GetVelocityBuffer()];
      return { x: column(at, 0), y: column(at, 1), vx: column(going, 0), vy: column(going, 1) };
    },
  };
}

export const fluid: Contest = {
  scene: "fluid",
  bodies: 20_000,
  steps: 2400,
  peers: { "LiquidFun SIMD": liquidFun },
  watched: Math.ceil(Math.max(...FRONT_SECONDS) / DT),
  judge(end, first) {
    const fronts = FRONT_SECONDS.map((seconds) => {
      const [before, after] = [Math.floor, Math.ceil].map((round) => frontOf(first[round(seconds / DT) - 1]));
      return (before + (after - before) * ((seconds / DT) % 1)).toFixed(2);
    });
    const out = Array.from(end.x).filter(
      (x, i) => !(x >= 0 && x <= WIDTH && end.y[i] >= 0 && end.y[i] <= HEIGHT),
    );
    return {
      "Front (widths)": fronts.join(", "),
      "Settled depth (m)": depthOf(end).toFixed(2),
      Escaped: formatInteger(out.length),
    };
  },
  note:
    `Martin and Moyce measured fronts of ${MEASURED_FRONT.map(([, front]) => front.toFixed(2)).join(", ")}, and the true depth is 2.50 m.\n` +
    `The methods differ: ours is FLIP, on a grid. LiquidFun pushes pairs of particles apart (${PARTICLE_ITERATIONS} iterations), and couples them to rigid bodies.`,
};
