// What each engine's loop would make of some frames. No scene runs.
import { ENGINE_NAMES, ENGINES, type Engine, type EngineName, engineLoop } from "../../engines/index.ts";
import type { Ledger } from "../../time/index.ts";
import { Judder, LONGEST_JUDGED } from "./judder.ts";

export interface EngineResult extends Engine {
  engine: EngineName;
  /** Seconds clamped or dropped. */
  timeLost: number;
  /** In one frame. */
  mostSteps: number;
  framesWithNoStep: number;
  /** As the engine draws by default, and if the game interpolates. `null` where steps follow frames. */
  judder: number;
  judderInterpolated: number | null;
  ledger: Ledger;
}

const FRAMES_A_PAUSE = 100_000;

/** `onProgress` is given the fraction done, and the survey waits for a promise that it returns. */
export async function surveyEngines(
  frameMs: readonly number[],
  onProgress?: (done: number) => void | Promise<void>,
): Promise<EngineResult[]> {
  const all: EngineResult[] = [];
  for (const engine of ENGINE_NAMES) {
    const loop = engineLoop(engine);
    const [plain, interpolated] = [new Judder(), new Judder()];
    let [nowMs, timeLost, mostSteps, framesWithNoStep] = [0, 0, 0, 0];
    loop.tick(nowMs);
    for (let index = 0; index < frameMs.length; index++) {
      if (index % FRAMES_A_PAUSE === 0)
        await onProgress?.((all.length + index / frameMs.length) / ENGINE_NAMES.length);
      nowMs += frameMs[index];
      const frame = loop.tick(nowMs);
      const { clamped, dropped } = loop.ledger;
      const judged = frame.unscaledDelta <= LONGEST_JUDGED && clamped + dropped === timeLost;
      const elapsed = judged ? frame.unscaledDelta : undefined;
      plain.add(frame, false, frame.steps * frame.stepSize, elapsed);
      interpolated.add(frame, true, frame.steps * frame.stepSize, elapsed);
      timeLost = clamped + dropped;
      mostSteps = Math.max(mostSteps, frame.steps);
      if (frame.steps === 0) framesWithNoStep++;
    }
    all.push({
      engine,
      ...ENGINES[engine],
      timeLost,
      mostSteps,
      framesWithNoStep,
      judder: Number(plain.value.toFixed(4)),
      judderInterpolated: loop.stepRate ? Number(interpolated.value.toFixed(4)) : null,
      ledger: loop.ledger,
    });
  }
  return all;
}
