import type { Thread } from "../sim/index.ts";
import { formatInteger, InputError } from "../util/text/index.ts";
import type { BenchmarkCase } from "./case.ts";
import type { ContenderConfig } from "./contenders.ts";
import type { ContenderReply, ContenderRequest, PreparedReply, TimedReply } from "./protocol.ts";

/** The user's code is stopped if it takes this long to answer, plus a second for every so many bodies. Real loops need under a tenth of that. */
const USER_CODE_TIMEOUT = { seconds: 8, bodiesPerSecond: 50_000 };

/** The user's own JavaScript is at fault, and not the benchmark. */
export class UserCodeError extends InputError {}

/** The harness's handle on a contender's worker thread. It allows one request at a time. */
export class ContenderClient {
  readonly config: ContenderConfig;
  /** The milliseconds per step in each timed round so far. */
  readonly roundTimes: number[] = [];
  readonly #thread: Thread;
  #timeoutSeconds: number | undefined;
  #resolveReply: (reply: ContenderReply) => void = () => {};

  constructor(config: ContenderConfig, thread: Thread) {
    this.config = config;
    this.#thread = thread;
    thread.listen((reply) => this.#resolveReply(reply as ContenderReply));
    thread.onFailure((error) => this.#resolveReply({ error }));
  }

  prepare(benchmarkCase: BenchmarkCase): Promise<PreparedReply> {
    const { seconds, bodiesPerSecond } = USER_CODE_TIMEOUT;
    if (this.config.contender === "yours")
      this.#timeoutSeconds = Math.round(seconds + benchmarkCase.bodies / bodiesPerSecond);
    return this.#send({ prepare: { ...benchmarkCase, ...this.config } });
  }

  /** Returns the milliseconds per step. */
  async timeRound(roundMs: number): Promise<number> {
    const { msPerStep } = await this.#send<TimedReply>({ roundMs });
    return msPerStep;
  }

  /** Ends the thread. A request that is still waiting for its reply is rejected. */
  stop(): void {
    this.#resolveReply({ error: "Its thread was stopped." });
    this.#thread.stop();
  }

  async #send<Reply extends ContenderReply>(request: ContenderRequest): Promise<Reply> {
    const seconds = this.#timeoutSeconds;
    const giveUp = (): void =>
      this.#resolveReply({
        error: `It was stopped after ${formatInteger(seconds ?? 0)} s. Check for a loop that never ends.`,
      });
    const timer = seconds && setTimeout(giveUp, 1000 * seconds);
    const reply = await new Promise<ContenderReply>((resolve) => {
      this.#resolveReply = resolve;
      this.#thread.post(request);
    });
    clearTimeout(timer);
    if (!("error" in reply)) return reply as Reply;
    const { contender } = this.config;
    throw contender === "yours"
      ? new UserCodeError(reply.error)
      : new Error(`The ${contender} contender failed: ${reply.error}`);
  }
}
