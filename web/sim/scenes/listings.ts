// Each scene's step as plain JavaScript for one body, `b`, with the current settings filled in. The kernels do the same
// arithmetic on many bodies at once. It loads on demand.
import type { Integrator, Params, Scene, WorldSettings } from "../world/index.ts";
import type { SourceParts } from "../world/physics.ts";
import type { SceneName } from "./index.ts";

export interface StepListing {
  /** It declares `step(b, dt, time)`, or for an outline `stepEveryBody(dt)`. */
  readonly code: string;
  /** An outline names the solver's parts, and does not spell them out. */
  readonly isOutline: boolean;
}

type Settings = Omit<WorldSettings<Record<string, number>>, "input">;

/** The body of `step` for each integrator. `acceleration` returns { x, y }. */
const INTEGRATOR_STEPS: Record<Exclude<Integrator, "exact">, string> = {
  euler: `  const a = acceleration(b, time);
  b.x += b.vx * dt;  b.y += b.vy * dt;
  b.vx += a.x * dt;  b.vy += a.y * dt;`,
  "semi-implicit": `  const a = acceleration(b, time);
  b.vx += a.x * dt;  b.vy += a.y * dt;
  b.x += b.vx * dt;  b.y += b.vy * dt;`,
  verlet: `  const a = acceleration(b, time);
  b.x += (b.vx + a.x * dt / 2) * dt;
  b.y += (b.vy + a.y * dt / 2) * dt;
  const vx = b.vx + a.x * dt, vy = b.vy + a.y * dt;
  const next = acceleration({ ...b, vx, vy }, time + dt);
  b.vx += (a.x + next.x) / 2 * dt;
  b.vy += (a.y + next.y) / 2 * dt;`,
  rk4: `  const fields = ["x", "y", "vx", "vy"];
  function slopeAfter(t, slope = { x: 0, y: 0, vx: 0, vy: 0 }) {
    const s = { ...b };
    for (const f of fields) s[f] += slope[f] * t;
    const a = acceleration(s, time + t);
    return { x: s.vx, y: s.vy, vx: a.x, vy: a.y };
  }
  const k1 = slopeAfter(0), k2 = slopeAfter(dt / 2, k1);
  const k3 = slopeAfter(dt / 2, k2), k4 = slopeAfter(dt, k3);
  for (const f of fields)
    b[f] += (k1[f] + 2 * k2[f] + 2 * k3[f] + k4[f]) * dt / 6;`,
};

const joinLines = (...lines: (string | false)[]): string => lines.filter(Boolean).join("\n");
const declareStep = (...lines: (string | false)[]): string =>
  joinLines("function step(b, dt, time) {", ...lines, "}");
const declareAcceleration = (...lines: string[]): string =>
  joinLines("function acceleration(b) {", ...lines, "}");
const runnable = (...parts: (string | false)[]): StepListing => ({
  code: joinLines(...parts),
  isOutline: false,
});
const outline = (...lines: (string | false)[]): StepListing => ({
  code: joinLines("function stepEveryBody(dt) {", ...lines, "}"),
  isOutline: true,
});
/** Six digits are all that an f32 holds. */
const round = (value: number): number => Number(value.toPrecision(6));

/** The closed form of flight under gravity and linear drag. */
function writeExactFlight(gravity: number, drag: number): string {
  const factors =
    drag > 0
      ? `  const reach = (1 - Math.exp(-${drag} * dt)) / ${drag};\n  const drop = (dt - reach) / ${drag};`
      : "  const reach = dt, drop = dt * dt / 2;";
  return `${factors}
  b.x += b.vx * reach;
  b.y += b.vy * reach - ${gravity} * drop;
  b.vx -= ${drag} * b.vx * reach;
  b.vy -= (${gravity} + ${drag} * b.vy) * reach;`;
}

function writeSwarm({ smoothing, params: { factor, halfLife, readsOnce } }: Settings): StepListing {
  const blend = {
    lerp: `${factor}; // whatever dt is`,
    "lerp-dt": `${round(60 * factor)} * dt;`,
    decay: `1 - 2 ** (-dt / ${round(halfLife)});`,
  }[smoothing];
  const aim = readsOnce
    ? "  const target = findTarget(b, time + dt);"
    : `  // Aiming here is exact for a target that moves steadily.
  const rate = Math.LN2 / ${round(halfLife)};
  const aim = dt / (1 - Math.exp(-rate * dt)) - 1 / rate;
  const target = findTarget(b, time + aim);`;
  return runnable(
    declareStep(
      `  const blend = ${blend}`,
      aim,
      "  b.x += (target.x - b.x) * blend;",
      "  b.y += (target.y - b.y) * blend;",
    ),
  );
}

function writeFountain({ integrator, params: { gravity, drag, bounce } }: Settings): StepListing {
  const floor = `  if (b.y < 0) { b.y *= -${bounce}; b.vy *= -${bounce}; }`;
  if (integrator === "exact") return runnable(declareStep(writeExactFlight(gravity, drag), floor));
  return runnable(
    declareStep(INTEGRATOR_STEPS[integrator], floor),
    declareAcceleration(`  return { x: -${drag} * b.vx, y: -${gravity} - ${drag} * b.vy };`),
  );
}

function writeRace({ integrator, params: { corrected, drag, gravity, event } }: Settings): StepListing {
  const isRun = (name: string): boolean => [name, "all"].includes(String(event));
  const slide =
    drag > 0
      ? `const kept = Math.exp(-${drag} * dt);\n    b.x += b.vx * (1 - kept) / ${drag};\n    b.vx *= kept;`
      : "b.x += b.vx * dt;";
  const tracks: [name: string, code: string][] = [];
  if (isRun("run")) {
    tracks.push(["no dt", corrected ? "b.x += b.vx * dt;" : "b.x += b.vx / 60;"]);
    tracks.push(["dt twice", corrected ? "b.x += b.vx * dt;" : "b.x += b.vx * dt * 60 * dt;"]);
  }
  if (isRun("run") || isRun("steady")) tracks.push(["speed × dt", "b.x += b.vx * dt;"]);
  if (isRun("friction")) {
    tracks.push([
      "friction per frame",
      corrected ? slide : `b.vx *= ${round(Math.exp(-drag / 60))};\n    b.x += b.vx * dt;`,
    ]);
    tracks.push(["friction per second", slide]);
  }
  const cases = tracks.map(([name, code]) =>
    code.includes("\n")
      ? `  if (b.track === "${name}") {\n    ${code}\n  }`
      : `  if (b.track === "${name}") ${code}`,
  );
  if (!isRun("jump")) return runnable(declareStep(...cases));
  return runnable(
    declareStep(
      ...cases,
      cases.length > 0 && '  if (b.track !== "jump") return;',
      integrator === "exact" ? writeExactFlight(gravity, 0) : INTEGRATOR_STEPS[integrator],
      "  if (b.y < b.floor) { b.y = b.floor; b.vy = 0; }",
    ),
    integrator !== "exact" && declareAcceleration(`  return { x: 0, y: -${gravity} };`),
  );
}

function writeSprings({ integrator, params: { stiffness, damping } }: Settings): StepListing {
  const declareStiffness = `  const k = ${stiffness} * (1 - 0.04 * b.row) ** 2;`;
  if (integrator === "exact")
    return runnable(
      declareStep(
        declareStiffness,
        "  // spring() is the closed form, from timestep-lab/time.",
        `  const across = spring(b.x, b.vx, b.anchorX, k, ${damping}, dt);`,
        `  const up = spring(b.y, b.vy, b.anchorY, k, ${damping}, dt);`,
        "  b.x = across.position;  b.vx = across.velocity;",
        "  b.y = up.position;  b.vy = up.velocity;",
      ),
    );
  return runnable(
    declareStep(INTEGRATOR_STEPS[integrator]),
    declareAcceleration(
      declareStiffness,
      `  return { x: k * (b.anchorX - b.x) - ${damping} * b.vx,`,
      `           y: k * (b.anchorY - b.y) - ${damping} * b.vy };`,
    ),
  );
}

function writeOrbits({ integrator, params: { mass } }: Settings): StepListing {
  if (integrator === "exact")
    return outline(
      "  // Solves Kepler's equation, so any dt is exact.",
      `  for (const b of bodies) moveAlongEllipse(b, ${mass}, dt);`,
    );
  return runnable(
    declareStep(INTEGRATOR_STEPS[integrator]),
    declareAcceleration(
      "  const r = Math.max(Math.hypot(b.x, b.y), 0.25);",
      `  const pull = ${mass} / r ** 3;`,
      "  return { x: -pull * b.x, y: -pull * b.y };",
    ),
  );
}

function writeTunnel({ params: { swept, thickness } }: Settings): StepListing {
  return runnable(
    declareStep(
      "  const wasInFront = b.x <= 0;",
      "  b.x += b.vx * dt;  b.y += b.vy * dt;",
      swept
        ? "  const hasHit = wasInFront && b.x > 0; // It crossed the face."
        : `  const hasHit = wasInFront && b.x > 0 && b.x < ${thickness};`,
      "  if (hasHit) { b.x = -b.x; b.vx = -b.vx; }",
    ),
  );
}

const IN_SUBSTEPS = "  for (const h of splitIntoSubsteps(dt)) {";

const BUILT_IN_LISTINGS: Record<Exclude<SceneName, "custom">, (settings: Settings) => StepListing> = {
  swarm: writeSwarm,
  fountain: writeFountain,
  race: writeRace,
  springs: writeSprings,
  orbits: writeOrbits,
  tunnel: writeTunnel,
  galaxy: ({ integrator, params: { corrected } }) =>
    outline(
      "  // Every star pulls on every other.",
      corrected
        ? `${IN_SUBSTEPS} // at most 1/144 s\n    integrate("${integrator}", sumGravity, h);\n  }`
        : `  integrate("${integrator}", sumGravity, dt);`,
    ),
  pile: () =>
    outline(
      IN_SUBSTEPS,
      "    findTouchingDiscs();",
      "    addGravity(h);",
      "    addContactImpulses(h); // They push overlapping discs apart.",
      "    moveDiscs(h);",
      "  }",
    ),
  fluid: ({ params: { blend, corrected } }) =>
    outline(
      IN_SUBSTEPS,
      "    copyVelocitiesToGrid();",
      "    addGravity(h);",
      "    solveForPressure();",
      corrected
        ? `    blendFromGrid(1 - ${round(1 - blend)} ** (60 * h));`
        : `    // In all, ${blend} in each step, whatever dt is.\n    blendFromGrid(1 - ${round(1 - blend)} ** (h / dt));`,
      "    moveParticles(h);",
      "  }",
    ),
  cloth: ({ params: { corrected } }) =>
    outline(
      IN_SUBSTEPS,
      "    addGravityAndWind(h);",
      corrected
        ? "    shortenLinks(1 / (1 + compliance / h ** 2));"
        : "    shortenLinks(stiffness); // whatever h is",
      "    moveParticles(h);",
      "  }",
    ),
};

/** `parts` says which of its functions a source has. */
function writeSource(source: string, integrator: Integrator, parts: SourceParts): StepListing {
  const { hasForce, hasUpdate, hasNeighbours, wraps } = parts;
  const step = declareStep(
    hasForce && INTEGRATOR_STEPS[integrator as keyof typeof INTEGRATOR_STEPS],
    hasForce && wraps && "  wrapAtEdges(b);",
    hasUpdate && "  update(b, dt, time + dt);",
    hasUpdate && wraps && "  wrapAtEdges(b);",
  );
  const acceleration = `function acceleration(b, time) {
  const s = { ...b, ax: 0, ay: 0 };
  force(s, time);
  return { x: s.ax, y: s.ay };
}`;
  const sums =
    "// The sums over neighbours are worked out for all bodies\n// before each evaluation of force, or else before update.";
  return {
    code: joinLines(hasNeighbours && sums, step, hasForce && acceleration, `\n${source.trimEnd()}`),
    isOutline: hasNeighbours,
  };
}

export function writeStep(
  { scene, source }: { scene: SceneName; source?: string },
  { physics }: Scene,
  settings: Omit<WorldSettings<Params>, "input">,
): StepListing {
  if (scene !== "custom") return BUILT_IN_LISTINGS[scene](settings as Settings);
  return writeSource(source ?? "", settings.integrator, physics.sourceParts as SourceParts);
}
