// The game loop that a lane runs, as JavaScript, and a line-by-line trace of its latest frame.
import type { LaneView, Timing } from "../run/index.ts";

/** What a line does. A trace names its lines by these. */
export type LineRole = "measure" | "fill" | "test" | "drain" | "step" | "draw";

export interface LoopListing {
  readonly lines: readonly string[];
  /** The index of the line that has each role. */
  readonly roles: Partial<Record<LineRole, number>>;
}

/** The loop's variables just after a line has run. Times are in seconds. */
export interface LoopState {
  readonly role: LineRole;
  /** How many of the frame's steps have been taken. */
  readonly stepsTaken: number;
  readonly accumulator?: number;
  readonly alpha?: number;
}

type Line = string | false | readonly [role: LineRole, text: string];

function writeFrameDelta({ maxDelta, timeScale }: Timing): string {
  const clamped = maxDelta === null ? "frameTime" : `Math.min(frameTime, ${maxDelta})`;
  return timeScale === 1 ? clamped : `${clamped} * ${timeScale}`;
}

function writeEngineLoop({ engine, timeScale, interpolate }: Timing): Line[] {
  return [
    `const loop = engineLoop("${engine}");`,
    timeScale !== 1 && `loop.timeScale = ${timeScale};`,
    "function frame(timestampMs) {",
    "  // The engine decides how many steps, and how long.",
    ["measure", "  const { steps, stepSize: dt, alpha } = loop.tick(timestampMs);"],
    ["test", "  for (let i = 0; i < steps; i++) {"],
    ["step", "    stepEveryBody(dt);"],
    "  }",
    ["draw", interpolate ? "  draw(alpha);" : "  draw();"],
    "}",
  ];
}

function writeFixedLoop(timing: Timing): Line[] {
  const { stepRate, snap, maxSteps, interpolate } = timing;
  return [
    `const dt = 1 / ${stepRate};`,
    "let accumulator = 0;",
    "function frame(frameTime) {",
    ["fill", `  accumulator += ${writeFrameDelta(timing)};`],
    snap && "  // If only timer jitter left this frame just short",
    snap && "  // of a step, it borrows from the next frame.",
    snap && "  const slack = isJustShort() ? dt / 2 : 1e-8;",
    maxSteps !== null && "  let steps = 0;",
    ["test", `  while (accumulator >= dt - ${snap ? "slack" : "1e-8"}) {`],
    ["drain", "    accumulator -= dt;"],
    [
      "step",
      maxSteps === null ? "    stepEveryBody(dt);" : `    if (steps++ < ${maxSteps}) stepEveryBody(dt);`,
    ],
    "  }",
    [
      "draw",
      interpolate
        ? `  draw(${snap ? "Math.max(accumulator / dt, 0)" : "accumulator / dt"}); // alpha`
        : "  draw(); // where the last step left them",
    ],
    "}",
  ];
}

function writeLines(timing: Timing): Line[] {
  const { engine, stepping, stepRate, timeScale } = timing;
  if (engine) return writeEngineLoop(timing);
  if (stepping === "fixed") return writeFixedLoop(timing);
  const dt =
    stepping === "variable"
      ? `${writeFrameDelta(timing)};`
      : `${timeScale} / ${stepRate}; // whatever frameTime is`;
  return [
    "function frame(frameTime) {",
    ["measure", `  const dt = ${dt}`],
    ["step", "  stepEveryBody(dt);"],
    ["draw", "  draw();"],
    "}",
  ];
}

export function writeLoop(timing: Timing): LoopListing {
  const lines = writeLines(timing).filter((line) => line !== false);
  const roles = Object.fromEntries(
    lines.flatMap((line, index) => (typeof line === "string" ? [] : [[line[0], index]])),
  );
  return { lines: lines.map((line) => (typeof line === "string" ? line : line[1])), roles };
}

/** A frame of more steps than this is traced only this far, since nobody would walk through them all. */
const MAX_TRACED_STEPS = 1000;

/** Lists every line that the lane's latest frame runs, in order. */
export function traceFrame({ frame, timing, ledger, interpolates }: LaneView["pacer"]): LoopState[] {
  const { steps, stepSize: dt } = frame;
  const draw = { role: "draw", stepsTaken: steps, alpha: interpolates ? frame.alpha : 1 } as const;
  const turns = Array.from({ length: Math.min(steps, MAX_TRACED_STEPS) }, (_, turn) => turn);
  if (timing.engine || timing.stepping !== "fixed") {
    const stepLines = turns.flatMap((turn): LoopState[] => [
      ...(timing.engine ? [{ role: "test", stepsTaken: turn } as const] : []),
      { role: "step", stepsTaken: turn + 1 },
    ]);
    return [{ role: "measure", stepsTaken: 0 }, ...stepLines, draw];
  }
  // A step cap drains the accumulator by more steps than it takes.
  const drained =
    steps === timing.maxSteps
      ? Math.max(Math.ceil((frame.delta - ledger.pending) / dt - 1e-6), steps)
      : steps;
  const at = (role: LineRole, stepsTaken: number, drains: number): LoopState => ({
    role,
    stepsTaken,
    accumulator: ledger.pending + (drained - drains) * dt,
  });
  const stepLines = turns.flatMap((turn) => [
    at("test", turn, turn),
    at("drain", turn, turn + 1),
    at("step", turn + 1, turn + 1),
  ]);
  return [
    at("fill", 0, 0),
    ...stepLines,
    at("test", steps, drained),
    { ...at("draw", steps, drained), ...draw },
  ];
}
