/// <reference types="liquidfun-wasm" />
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { formatInteger } from "../../web/util/text/index.ts";
import type { BodyState } from "../body-state.ts";
import { FRONT_SECONDS, MEASURED_FRONT, measureDepth, measureFront } from "../dam-break.ts";
import { DT } from "../timing.ts";
import { type Engine, type EngineComparison, GRAVITY } from "./comparison.ts";

// The `fluid` scene's tank in metres, and the area of its water in square metres.
const TANK_WIDTH = 20;
const TANK_HEIGHT = 12.5;
const WATER_AREA = 50;
/** The floor, the lid and the two walls. */
const TANK_BOXES = [
  { x: TANK_WIDTH / 2, y: -1, halfWidth: TANK_WIDTH, halfHeight: 1 },
  { x: TANK_WIDTH / 2, y: TANK_HEIGHT + 1, halfWidth: TANK_WIDTH, halfHeight: 1 },
  { x: -1, y: TANK_HEIGHT / 2, halfWidth: 1, halfHeight: TANK_HEIGHT },
  { x: TANK_WIDTH + 1, y: TANK_HEIGHT / 2, halfWidth: 1, halfHeight: TANK_HEIGHT },
];
const PARTICLE_ITERATIONS = 8;
/** LiquidFun's particles are at rest when they are this many diameters apart. */
const PARTICLE_STRIDE = 0.75;

async function createLiquidFun(initialState: BodyState): Promise<Engine> {
  const require = createRequire(import.meta.url);
  const loadLiquidFun: typeof import("box2d-wasm") = require("liquidfun-wasm/dist/umd/Box2D.simd.js");
  const binary = readFileSync(require.resolve("liquidfun-wasm/dist/umd/Box2D.simd.wasm"));
  const b2 = await loadLiquidFun({ wasmBinary: new Uint8Array(binary).buffer });
  const world = new b2.b2World(new b2.b2Vec2(0, -GRAVITY));
  const tank = world.CreateBody(new b2.b2BodyDef());
  for (const { x, y, halfWidth, halfHeight } of TANK_BOXES) {
    const wall = new b2.b2PolygonShape();
    wall.SetAsBox(halfWidth, halfHeight, new b2.b2Vec2(x, y), 0);
    tank.CreateFixture(wall, 0);
  }

  const count = initialState.x.length;
  const particleSpacing = Math.sqrt(WATER_AREA / count);
  const systemDef = new b2.b2ParticleSystemDef();
  systemDef.radius = particleSpacing / PARTICLE_STRIDE / 2;
  const system = world.CreateParticleSystem(systemDef);
  const particleDef = new b2.b2ParticleDef();
  for (let i = 0; i < count; i++) {
    particleDef.position.Set(initialState.x[i], initialState.y[i]);
    system.CreateParticle(particleDef);
  }

  /** LiquidFun's buffers hold x and y interleaved. */
  function readAxis(buffer: Box2D.b2Vec2, axis: 0 | 1): Float32Array {
    const start = b2.getPointer(buffer) / Float32Array.BYTES_PER_ELEMENT;
    return Float32Array.from({ length: count }, (_, i) => b2.HEAPF32[start + 2 * i + axis]);
  }

  return {
    step: () => world.Step(DT, 1, 1, PARTICLE_ITERATIONS),
    read() {
      const positions = system.GetPositionBuffer();
      const velocities = system.GetVelocityBuffer();
      return {
        x: readAxis(positions, 0),
        y: readAxis(positions, 1),
        vx: readAxis(velocities, 0),
        vy: readAxis(velocities, 1),
      };
    },
  };
}

/** Interpolates the front between the two nearest steps. `states[0]` is the state after the first step. */
function interpolateFront(states: readonly BodyState[], seconds: number): number {
  const steps = seconds / DT;
  const before = measureFront(states[Math.floor(steps) - 1]);
  const after = measureFront(states[Math.ceil(steps) - 1]);
  return before + (after - before) * (steps % 1);
}

function countEscaped(state: BodyState): number {
  const isInTank = (x: number, y: number): boolean => x >= 0 && x <= TANK_WIDTH && y >= 0 && y <= TANK_HEIGHT;
  return Array.from(state.x).filter((x, i) => !isInTank(x, state.y[i])).length;
}

function formatFronts(fronts: readonly number[]): string {
  return fronts.map((front) => front.toFixed(2)).join(", ");
}

export const fluid: EngineComparison = {
  scene: "fluid",
  bodies: 20_000,
  steps: 2400,
  peers: { "LiquidFun SIMD": createLiquidFun },
  recordedSteps: Math.ceil(Math.max(...FRONT_SECONDS) / DT),
  measureQuality: (finalState, recordedStates) => ({
    "Front (column widths)": formatFronts(
      FRONT_SECONDS.map((seconds) => interpolateFront(recordedStates, seconds)),
    ),
    "Settled depth (m)": measureDepth(finalState).toFixed(2),
    Escaped: formatInteger(countEscaped(finalState)),
  }),
  note:
    "The front is how far the water has run from the back wall, at four times.\n" +
    `Martin and Moyce measured ${formatFronts(MEASURED_FRONT.map(([, front]) => front))}. The correct depth is 2.50 m.\n` +
    "The methods differ. Ours is FLIP, on a grid. LiquidFun pushes pairs of particles apart " +
    `(${PARTICLE_ITERATIONS} iterations), and couples them to rigid bodies.`,
};
