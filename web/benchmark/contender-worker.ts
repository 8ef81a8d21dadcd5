// The worker thread that runs one contender on one case. Every contender gets a fresh thread, so that it cannot
// be slowed by JIT type feedback from another contender.
import { finish, getParentPort, simulate } from "../sim/index.ts";
import { type BenchmarkCase, DT } from "./case.ts";
import { type ContenderConfig, isBaseline } from "./contenders.ts";
import { prepareModule } from "./module-contender.ts";
import type { ContenderReply, ContenderRequest, PreparedReply, VerificationSample } from "./protocol.ts";
import { describeFailure } from "./step-module.ts";
import { createRoundTimer } from "./timing.ts";
import { prepareWorld } from "./world-contender.ts";

// biome-ignore lint/style/noRestrictedGlobals: measuring time is this thread's job
const now = (): number => performance.now();

let timeRound: (roundMs: number) => number;

async function prepare(config: BenchmarkCase & ContenderConfig): Promise<PreparedReply> {
  const { scene, source, bodies, integrator, contender, threads } = config;
  const world = await simulate({ scene, source, bodies, integrator, threads });
  const { benchmark } = world.scene.physics;
  // Every contender warms the scene up on the fastest backend, so they all start from the same state.
  world.step(DT, benchmark?.warmUpSteps ?? 0);
  const isModule = source !== undefined && (isBaseline(contender) || contender === "yours");
  const prepared: { takeStep(): void; rewind?(): void; sample?: VerificationSample; warnings?: string[] } =
    isModule ? prepareModule(world, config) : await prepareWorld(world, config);

  // Some scenes' cost changes as they settle, so each timed step of theirs starts from this snapshot.
  const snapshot = benchmark?.rewinds ? finish(world.save()) : undefined;
  timeRound = createRoundTimer(
    prepared.takeStep,
    snapshot && (prepared.rewind ?? (() => finish(world.restore(snapshot)))),
    now,
  );
  const { threads: threadCount, notices } = world.executor;
  return {
    sample: prepared.sample,
    threads: threadCount,
    warnings: [...notices, ...(prepared.warnings ?? [])],
  };
}

async function handleRequest(request: ContenderRequest): Promise<ContenderReply> {
  try {
    return "roundMs" in request ? { msPerStep: timeRound(request.roundMs) } : await prepare(request.prepare);
  } catch (error) {
    return { error: describeFailure(error) };
  }
}

const port = getParentPort();
port.listen(async (request) => port.post(await handleRequest(request as ContenderRequest)));
