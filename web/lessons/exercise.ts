// Checks a student's code against an exercise's goal. Both sources are run from the same states, so the goal cannot be met
// by stopping the motion, by changing the start, or by code that knows only the one run that is on the screen.
import type { Experiment } from "../lab/experiment/index.ts";
import {
  finish,
  getScene,
  loadScene,
  type Params,
  type Simulation,
  simulate,
  viewOwnFields,
  type Work,
  type WorkRunner,
} from "../sim/index.ts";
import { hashRandom } from "../util/random.ts";
import { formatDuration, formatPercent, getMessage } from "../util/text/index.ts";

/** What an exercise adds to a screen. The screen's experiment has the code that the student starts from. */
export interface ExerciseData {
  /** What the student is asked to do. */
  goal: string;
  /** They are revealed one at a time. */
  hints: string[];
  /**
   * With this, the student's code must move the bodies as it does, at each frame rate. Without it, their code must do at every
   * frame rate what the starting code does at 60 fps.
   */
  solution?: string;
  /** It is also checked with frames so long that a formula must be exact, and not just close. Only built-in lessons set this. */
  isExact?: boolean;
}

export interface ExerciseResult {
  readonly passed: boolean;
  /** What was found, for the student. */
  readonly message: string;
}

const BODIES = 64;
const TUNED_AT_FPS = 60;
/** A whole number of frames at every rate that is tried. */
const CHECKPOINT_SECONDS = 1 / 6;
const CHECKPOINTS = 12;
/** As a fraction of how far the field changes in the expected run. Right code stays well inside it, and a rate that is 10% off does not. */
const TOLERANCE = 0.03;
/** Right code at another frame rate may be up to a 60 fps frame ahead or behind, so it is compared at these offsets, in frames. */
const FRAME_OFFSETS = [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1];
/** In the second run, each slider moves this far toward the middle of its range, and each position and velocity by up to this share of its change. */
const SLIDER_SHIFT = 0.15;
const STATE_SHIFT = 0.3;

const MOTION_FIELD = /^v?[xy]$/;

const splitEvenly = (fps: number): number[] => Array(Math.round(fps * CHECKPOINT_SECONDS)).fill(1 / fps);

/** The frames between two checkpoints. 60 fps comes first, since a change there is the first thing to tell. */
const DISPLAYS: readonly { readonly name: string; readonly frames: readonly number[] }[] = [
  ...[TUNED_AT_FPS, 30, 144].map((fps) => ({ name: `At ${fps} fps`, frames: splitEvenly(fps) })),
  {
    name: "With uneven frames",
    frames: [3, 11, 2, 5, 12, 4, 9, 2, 7, 5].map((share) => (share / 60) * CHECKPOINT_SECONDS),
  },
];

const VERY_SLOW_DISPLAY = { name: "At 6 fps", frames: [CHECKPOINT_SECONDS] };

/** Each field's values by name. */
type State = Record<string, Float32Array>;

function viewFields(world: Simulation): State {
  const { x, y, vx, vy } = world.arrays as Required<Simulation["arrays"]>;
  return { x, y, vx, vy, ...Object.fromEntries(viewOwnFields(world)) };
}

const mapState = (state: State, map: (values: Float32Array, name: string) => Float32Array): State =>
  Object.fromEntries(Object.entries(state).map(([name, values]) => [name, map(values, name)]));

/** Returns the state at the start and after each frame. */
function* play(world: Simulation, start: State, params: Params, frames: readonly number[]): Work<State[]> {
  world.settings.params = { ...world.settings.params, ...params };
  yield* world.restart();
  const fields = viewFields(world);
  for (const [name, values] of Object.entries(start)) fields[name]?.set(values);
  const states = [mapState(fields, (values) => values.slice())];
  // One more interval is played, so that the last checkpoint has a frame after it.
  for (let interval = 0; interval <= CHECKPOINTS; interval++)
    for (const dt of frames) {
      yield* world.stepGradually(dt);
      states.push(mapState(fields, (values) => values.slice()));
    }
  return states;
}

/** The RMS distance between two states over some fields, with the second `offset` of the way to a third. */
function measureDistance(names: readonly string[], a: State, b: State, c = b, offset = 0): number {
  let sum = 0;
  for (const name of names)
    for (let i = 0; i < BODIES; i++)
      sum += (a[name][i] - b[name][i] - offset * (c[name][i] - b[name][i])) ** 2;
  return Math.sqrt(sum / BODIES);
}

const measureChange = (names: readonly string[], states: readonly State[]): number =>
  Math.max(...states.map((state) => measureDistance(names, state, states[0])));

/** Says how the student's run first differs from the expected one. `framesPerCheckpoint` has the count for each. */
function findDifference(
  actual: readonly State[],
  expected: readonly State[],
  framesPerCheckpoint: readonly [number, number],
  offsets: readonly number[],
): string | undefined {
  const ownNames = Object.keys(expected[0]).filter((name) => !MOTION_FIELD.test(name) && name in actual[0]);
  const groups = {
    "the bodies' position": ["x", "y"],
    "the bodies' velocity": ["vx", "vy"],
    ...Object.fromEntries(ownNames.map((name) => [`b.${name}`, [name]])),
  };
  const scales = Object.values(groups).map((names) => measureChange(names, expected));
  for (let checkpoint = 1; checkpoint <= CHECKPOINTS; checkpoint++)
    for (const [group, [label, names]] of Object.entries(groups).entries()) {
      // A field that the expected code never changes is the student's to use.
      if (scales[group] === 0 && group > 0) continue;
      const [state, frame] = [
        actual[checkpoint * framesPerCheckpoint[0]],
        checkpoint * framesPerCheckpoint[1],
      ];
      const gaps = offsets.map((offset) =>
        measureDistance(names, state, expected[frame], expected[frame + Math.sign(offset)], Math.abs(offset)),
      );
      const gap = Math.min(...gaps);
      if (gap <= TOLERANCE * scales[group]) continue;
      const when = `after ${formatDuration(checkpoint * CHECKPOINT_SECONDS)}`;
      const share = gap / scales[group];
      return Number.isFinite(share)
        ? `${label} is off by ${formatPercent(share)} of the expected change ${when}, and ${formatPercent(TOLERANCE)} is allowed`
        : `${label} is wrong ${when}`;
    }
  return undefined;
}

/** Other starting values and other sliders, for which only a real fix gives the right answer. */
function shiftTrial(
  world: Simulation,
  states: readonly State[],
  params: Params,
): { start: State; params: Params } {
  const start = mapState(states[0], (values, name) => {
    // A field of the code's own may rightly be renamed, or worked out from the time.
    const change = MOTION_FIELD.test(name) ? measureChange([name], states) : 0;
    const salt = Object.keys(states[0]).indexOf(name);
    return values.map(
      (_, i) => values[BODIES - 1 - i] + STATE_SHIFT * change * (2 * hashRandom(i, 1, salt) - 1),
    );
  });
  const shifted = Object.entries(world.scene.physics.params).map(([name, { range: [min, max] = [0, 0] }]) => {
    const value = params[name] as number;
    return [name, value + SLIDER_SHIFT * ((value > (min + max) / 2 ? min : max) - value)];
  });
  return { start, params: Object.fromEntries(shifted) };
}

/** `experiment` has the starting code. It rejects with a `SourceError` if `source` does not compile. */
export async function checkExercise(
  experiment: Experiment,
  { solution, isExact }: ExerciseData,
  source: string,
  runWork: WorkRunner = finish,
): Promise<ExerciseResult> {
  await loadScene({ source });
  const create = (text: string | undefined): Promise<Simulation> => {
    const { integrators } = getScene({ source: text }).physics;
    return simulate({
      source: text,
      bodies: BODIES,
      seed: experiment.seed,
      integrator: integrators && experiment.integrator,
    });
  };
  const [student, model] = [await create(source), await create(solution ?? experiment.source)];
  const params = Object.fromEntries(
    Object.entries(model.settings.params).map(([name, value]) => [name, experiment.params[name] ?? value]),
  );
  const lostSlider = Object.keys(params).find((name) => !(name in student.settings.params));
  if (lostSlider)
    return { passed: false, message: `Keep the param ${lostSlider}: the check tries other values of it.` };

  let failure: string | undefined;
  function* runTrials(): Work {
    const tunedFrames = DISPLAYS[0].frames;
    const asWritten = yield* play(model, {}, params, tunedFrames);
    const trials = [{ start: asWritten[0], params }, shiftTrial(model, asWritten, params)];
    for (const [index, trial] of trials.entries())
      for (const { name, frames } of isExact ? [...DISPLAYS, VERY_SLOW_DISPLAY] : DISPLAYS) {
        const modelFrames = solution ? frames : tunedFrames;
        const expected = yield* play(model, trial.start, trial.params, modelFrames);
        const actual = yield* play(student, trial.start, trial.params, frames);
        const difference = findDifference(
          actual,
          expected,
          [frames.length, modelFrames.length],
          solution ? [0] : FRAME_OFFSETS,
        );
        if (!difference) continue;
        const changesTuning = !solution && frames === tunedFrames;
        const advice = changesTuning ? "At 60 fps, your code must do what the starting code did." : "";
        const context =
          index > 0
            ? "It works from this start, but the check also tries other starting positions, velocities and params. "
            : "";
        failure = `${context}${name}, ${difference}. ${advice}`.trim();
        return;
      }
  }
  await runWork(runTrials());
  return {
    passed: !failure,
    message:
      failure ?? "Your code moves the bodies as it should at 30, 60 and 144 fps, and with uneven frames.",
  };
}

/** Says why an exercise cannot be set, in words that follow "The exercise". */
export async function findExerciseProblem(
  experiment: Experiment,
  data: ExerciseData,
): Promise<string | undefined> {
  const { source } = experiment;
  if (source === undefined)
    return "needs a scene with code of its own. Choose Write your own, and then replace the screen's setup.";
  if (data.solution === undefined) {
    const { sourceParts } = getScene(experiment).physics;
    if (sourceParts?.hasNeighbours || sourceParts?.stepsUseRandom)
      return "needs a solution, since no code with neighbours or random() in its step does the same at every frame rate.";
  } else {
    const problem = await checkExercise(experiment, data, data.solution).then(
      ({ passed }) => (passed ? undefined : "Its bodies blow up or become NaN."),
      getMessage,
    );
    if (problem) return `has a solution that does not run. ${problem}`;
  }
  const { passed } = await checkExercise(experiment, data, source);
  if (!passed) return undefined;
  return `is already solved: its starting code ${data.solution ? "does what the solution does" : "does the same at every frame rate"}.`;
}
