// Feeds a capture's frame times to each engine's loop, and reports what each would do. No scene is simulated.
import { ENGINE_NAMES, ENGINES, type Engine, type EngineName, engineLoop } from "../../engines/index.ts";
import type { Ledger } from "../../time/index.ts";
import { JudderMeter, MIN_HITCH_SECONDS } from "./judder.ts";

export interface EngineResult extends Engine {
  engine: EngineName;
  /** The seconds that its clamp and step cap discarded. */
  timeLost: number;
  /** The largest number of steps in one frame. */
  mostSteps: number;
  framesWithNoStep: number;
  /** Judder as the engine draws by default. */
  judder: number;
  /** Judder if the game interpolates between steps. `null` for an engine with no fixed step. */
  judderInterpolated: number | null;
  ledger: Ledger;
}

type ProgressListener = (fractionDone: number) => void | Promise<void>;

/** This many frames take a few milliseconds, so a page that yields between them stays responsive. */
const FRAMES_PER_PROGRESS_CALL = 100_000;

async function surveyEngine(
  engine: EngineName,
  frameMs: readonly number[],
  onProgress: ProgressListener,
): Promise<EngineResult> {
  const loop = engineLoop(engine);
  const judder = new JudderMeter();
  const judderInterpolated = new JudderMeter();
  let nowMs = 0;
  let timeLost = 0;
  let mostSteps = 0;
  let framesWithNoStep = 0;
  loop.tick(nowMs);
  for (let index = 0; index < frameMs.length; index++) {
    if (index % FRAMES_PER_PROGRESS_CALL === 0) await onProgress(index / frameMs.length);
    nowMs += frameMs[index];
    const frame = loop.tick(nowMs);
    const { clamped, dropped } = loop.ledger;
    const isHitch = frame.unscaledDelta > MIN_HITCH_SECONDS || clamped + dropped !== timeLost;
    const elapsed = isHitch ? undefined : frame.unscaledDelta;
    const simulated = frame.steps * frame.stepSize;
    judder.addFrame(frame, false, simulated, elapsed);
    judderInterpolated.addFrame(frame, true, simulated, elapsed);
    timeLost = clamped + dropped;
    mostSteps = Math.max(mostSteps, frame.steps);
    if (frame.steps === 0) framesWithNoStep++;
  }
  return {
    engine,
    ...ENGINES[engine],
    timeLost,
    mostSteps,
    framesWithNoStep,
    judder: Number(judder.value.toFixed(4)),
    judderInterpolated: loop.stepRate ? Number(judderInterpolated.value.toFixed(4)) : null,
    ledger: loop.ledger,
  };
}

/** If `onProgress` returns a promise, the survey waits for it. */
export async function surveyEngines(
  frameMs: readonly number[],
  onProgress?: ProgressListener,
): Promise<EngineResult[]> {
  const results: EngineResult[] = [];
  const reportProgress: ProgressListener = (done) =>
    onProgress?.((results.length + done) / ENGINE_NAMES.length);
  for (const engine of ENGINE_NAMES) results.push(await surveyEngine(engine, frameMs, reportProgress));
  return results;
}
