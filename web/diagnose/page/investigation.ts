// Finds the faults in a page's first runs, or else what keeps it from passing. It asks for more runs as it needs them.
import { formatDuration } from "../../util/text/index.ts";
import { matchesRatio } from "../core/thresholds.ts";
import { nameFault, nameObject } from "../report/names.ts";
import { hasFramesWithNoStep, inputPerFrame } from "../rules/input-per-frame.ts";
import type { MotionContext, Rule } from "../rules/rule.ts";
import { getStepInSizes, tunnelling } from "../rules/tunnelling.ts";
import { isMotionName } from "../source/vocabulary.ts";
import { confirmCandidates, holdLines } from "./confirm.ts";
import { compareDrawing, diverges, isLayoutSettling, type Motion } from "./drawing/compare.ts";
import { findMeters } from "./drawing/meters.ts";
import { getFrameLength } from "./drawing/series.ts";
import {
  findFirstDivergence,
  findMotionFaults,
  findUntrackedFaults,
  findWashFaults,
  locateFaults,
} from "./drawn-faults.ts";
import type { Candidate, PageFault } from "./fault.ts";
import { addReplacements, type Reaudit } from "./fixes.ts";
import { findCandidates } from "./lines/candidates.ts";
import { type ComparedLine, compareLines } from "./lines/compared-line.ts";
import {
  describeStillness,
  describeUntested,
  findCoverageObstacles,
  findRunObstacles,
  isOwnUpdate,
  NO_RESPONSE,
  takesFixedSteps,
} from "./obstacles.ts";
import type { Settings } from "./options.ts";
import type { ObjectType } from "./recording.ts";
import { delayPresses, haveSameSteps, isExplainedByTiming } from "./sensitivity.ts";
import { describeDisplay, type FixedPlan, type Gatherer, type Plan, type Trace } from "./trace.ts";
import { TrialRunner } from "./trials.ts";

/** Frames start at these fractions of a frame, so that no obstacle is hit only by luck. */
const TUNNELLING_PHASES = [1 / 3, 2 / 3];
/** A fix is tried until this many seconds after the last fault first shows. */
const FIX_TRIAL_SECONDS = 2;

const isOwn = ({ sites }: Candidate): boolean => !sites[0].served.library;

export class Investigation {
  faults: PageFault[] = [];
  /** Candidates that were beyond the limit on trials. */
  untried: readonly Candidate[] = [];
  readonly obstacles: string[];
  readonly notes: string[] = [];
  /** Everything that moves, apart from what differs even between two runs at 60 Hz. */
  motions: Motion[];
  readonly #gather: Gatherer;
  readonly #settings: Settings;
  /** It repeats the 60 Hz run. */
  readonly #plan: FixedPlan;
  readonly #traces: readonly Trace[];
  readonly #control: Trace;
  readonly #isCompared: (type: ObjectType) => boolean;
  readonly #lines: ComparedLine[];
  readonly #trials: TrialRunner;
  readonly #unrepeatable: Motion[];

  constructor(
    gather: Gatherer,
    settings: Settings,
    plan: FixedPlan,
    traces: readonly Trace[],
    control: Trace,
  ) {
    this.#gather = gather;
    this.#settings = settings;
    this.#plan = plan;
    this.#traces = traces;
    this.#control = control;
    const [reference] = traces;
    const isMeter = findMeters(traces);
    this.#isCompared = (type) =>
      traces.some(({ surfaces }) => surfaces[type.surface]?.isVisible) &&
      !isMeter(type) &&
      !this.#isIgnored(nameObject(type, reference.surfaces));
    this.#lines = compareLines(traces);
    this.#unrepeatable = this.#compare([reference, control]).filter(diverges);
    const erratic = new Set(this.#unrepeatable.map(({ reference: series }) => series.type.group));
    this.motions = this.#compare(traces).filter(({ reference: series }) => !erratic.has(series.type.group));
    const types = traces
      .flatMap((trace) => trace.types)
      .filter((type) => this.#isCompared(type) && !erratic.has(type.group));
    this.#trials = new TrialRunner(gather, plan, reference, control, types);
    this.obstacles = findRunObstacles(traces);
  }

  async findFaults(): Promise<void> {
    const { tolerance } = this.#settings;
    const candidates = findCandidates(this.#lines, tolerance);
    // Only so many lines get a trial, so those that a baseline does not have go first.
    const isOld = ({ sites }: Candidate): number =>
      Number(!!this.#settings.baseline?.hasLine(sites[0].authored));
    const { faults, untested, untried } = await confirmCandidates(
      candidates.filter(isOwn).sort((a, b) => isOld(a) - isOld(b)),
      this.motions,
      this.#trials,
      this.#mayBeWholeGame(),
    );
    this.#addFaults(faults);
    this.untried = untried;
    // Old faults must not let a new line pass untested.
    const unproven =
      this.#settings.baseline && faults.length > 0 && !faults[0].isWholeGame
        ? untried.filter((each) => !isOld(each))
        : untested;
    if (unproven.length > 0) this.obstacles.push(describeUntested(unproven));
    // Where every display takes the same steps, only the timing of inputs can make the pictures differ.
    if (faults[0]?.isWholeGame || haveSameSteps(this.#traces)) return;
    this.#addFaults(findWashFaults(this.#traces, this.#isCompared, tolerance));

    let drawn = this.#findDrawnFaults(this.#traces, this.motions, this.#lines);
    if (faults.length > 0) {
      // After one fault the runs diverge everywhere, so only a speed that follows the frame rate shows a second.
      drawn = drawn.filter(
        ({ rule, type }) =>
          /dt-missing|dt-twice/.test(rule.cause) && faults.every((fault) => fault.type.group !== type.group),
      );
      const affected = await this.#findAffectedGroups(faults, drawn.length > 0 || this.faults.length === 0);
      drawn = drawn.filter(({ type }) => !affected.has(type.group));
      if (this.faults.length === 0)
        this.motions = this.motions.filter(({ reference }) => !affected.has(reference.type.group));
    }
    // They count as found before they have lines, in case looking for those fails.
    const withLines = this.faults;
    this.#addFaults(drawn);
    const located = await locateFaults(
      drawn,
      candidates.filter((candidate) => !isOwn(candidate)),
      this.#lines,
      this.#trials,
    );
    this.faults = withLines;
    this.#addFaults(located);
    if (this.faults.length === 0) this.#addFaults(await this.#findLuckyPasses());
  }

  async tryFixes(): Promise<void> {
    const lastFault = Math.max(
      ...this.faults.map(({ at, candidate }) => candidate?.line.reference.log.times[0] ?? at),
    );
    const seconds = Math.min(this.#plan.seconds, Math.ceil(lastFault + FIX_TRIAL_SECONDS));
    const reaudit: Reaudit = async (patch) => {
      const traces = await this.#gather(
        "(trying the fixes)",
        this.#traces.map(({ display }) => ({ ...this.#plan, display, seconds, patch })),
      );
      const lines = compareLines(traces);
      const stillMatched = findCandidates(lines, this.#settings.tolerance).map(({ sites }) => sites[0]);
      return {
        traces,
        lines: stillMatched,
        drawn: this.#findDrawnFaults(traces, this.#compare(traces), lines),
      };
    };
    this.faults = await addReplacements(
      this.faults,
      reaudit,
      Math.max(...this.#traces.map(({ errors }) => errors.length)),
    );
  }

  /** A stretch of a longer recording may well stand still or miss some code, so coverage is not checked for it. */
  async findObstacles(isStretch: boolean): Promise<void> {
    const { obstacles } = this;
    // A page that hung, threw or cannot be tracked would also seem still, or stuck in its menu.
    if (obstacles.length > 0) return;
    const [unrepeatable] = this.#unrepeatable;
    if (unrepeatable)
      obstacles.push(
        `two runs at 60 Hz differ, first in ${this.#name(unrepeatable)} at ${formatDuration(unrepeatable.divergesAt)}. It may depend on a server, a worker or a video. Try --offline, or exclude it with --ignore.`,
      );
    const { untrackedChange } = this.#control;
    if (untrackedChange)
      obstacles.push(
        `the picture changes near ${untrackedChange.x},${untrackedChange.y}, where the audit tracks nothing. If that is only decoration, exclude its element with --ignore.`,
      );
    if (!isStretch) {
      if (this.motions.length === 0) obstacles.push(describeStillness(this.#traces, this.#settings));
      obstacles.push(...findCoverageObstacles(this.#traces, this.#lines));
      if (obstacles.length === 0 && !(await this.#respondsToInput())) obstacles.push(NO_RESPONSE);
    }
    if (obstacles.length === 0) await this.#explainDivergence();
  }

  #isIgnored(name: string): boolean {
    return this.#settings.ignore.some((words) => name.toLowerCase().includes(words.toLowerCase()));
  }

  #name({ reference }: Motion): string {
    return nameObject(reference.type, this.#traces[0].surfaces);
  }

  /** A line can give an object a better name, such as "the cloud", so ignored names are checked again here. */
  #addFaults(faults: readonly PageFault[]): void {
    this.faults = [
      ...this.faults,
      ...faults.filter((fault) => !this.#isIgnored(nameFault(fault, this.#traces[0].surfaces))),
    ];
  }

  #compare(traces: readonly Trace[]): Motion[] {
    return compareDrawing(traces, this.#isCompared, this.#settings.tolerance).filter(
      (motion) => !(diverges(motion) && isLayoutSettling(motion)),
    );
  }

  #createContext(
    traces: readonly Trace[],
    motions: readonly Motion[],
    lines: readonly ComparedLine[],
  ): MotionContext {
    return {
      traces,
      lines,
      tolerance: this.#settings.tolerance,
      firstDivergence: findFirstDivergence(motions),
    };
  }

  #findDrawnFaults(
    traces: readonly Trace[],
    motions: readonly Motion[],
    lines: readonly ComparedLine[],
  ): PageFault[] {
    const tracked = findMotionFaults(motions, this.#createContext(traces, motions, lines));
    const untracked = findUntrackedFaults(traces, this.#isCompared);
    return [
      ...tracked,
      ...untracked.filter(({ type }) => tracked.every((fault) => fault.type.group !== type.group)),
    ];
  }

  /** Nothing in the game's own code uses dt or fixed steps, and nothing on a canvas moves at the right speed. */
  #mayBeWholeGame(): boolean {
    const own = this.#lines.filter((line) => isOwnUpdate(line) && isMotionName(line.syntax.target));
    const isRight = ({ reference, differences }: Motion): boolean =>
      reference.type.surface > 0 &&
      reference.property.name === "position" &&
      !reference.isSpawned &&
      differences.length > 0 &&
      differences.every(({ ratio = NaN }) => matchesRatio(ratio, 1));
    return (
      !this.#settings.listsEveryLine &&
      this.#settings.ignore.length === 0 &&
      !own.some(({ usesDt }) => usesDt) &&
      !takesFixedSteps(own) &&
      !this.motions.some(isRight)
    );
  }

  /** The groups of objects that some faulty lines affect. Finding all of them takes another run. */
  async #findAffectedGroups(faults: readonly PageFault[], isWorthARun: boolean): Promise<Set<string>> {
    const held = holdLines(faults.flatMap(({ candidate }) => candidate?.held ?? []));
    const [effects] = isWorthARun ? await this.#trials.run([{ held }]) : [[]];
    return new Set([...faults, ...effects].map(({ type }) => type.group));
  }

  /** A press may reach a fixed step, and a ball may hit a thin wall, only because of where the frames happened to fall. */
  async #findLuckyPasses(): Promise<PageFault[]> {
    const [reference, ...others] = this.#traces;
    const bySpeed = others.toSorted((a, b) => getFrameLength(a) - getFrameLength(b));
    const [fastest] = bySpeed;
    const slowest = bySpeed[bySpeed.length - 1];
    const attempts: { rule: Rule; plan: Plan }[] = [];
    if (this.#plan.presses.length > 0 && hasFramesWithNoStep(fastest))
      attempts.push({
        rule: inputPerFrame,
        plan: {
          ...this.#plan,
          display: fastest.display,
          presses: delayPresses(this.#plan.presses, getFrameLength(fastest)),
        },
      });
    if (
      !takesFixedSteps(this.#lines) &&
      this.motions.some((motion) => getStepInSizes(motion, getFrameLength(slowest)) > 1)
    )
      for (const phase of TUNNELLING_PHASES)
        attempts.push({ rule: tunnelling, plan: { ...this.#plan, display: slowest.display, phase } });
    const shifted = await this.#gather(
      "(shifting the frames)",
      attempts.map(({ plan }) => plan),
    );
    const faults = attempts.flatMap(({ rule }, i) => {
      const traces = [reference, shifted[i]];
      const motions = this.#compare(traces);
      return findMotionFaults(motions, this.#createContext(traces, motions, this.#lines), [rule]);
    });
    return faults.slice(0, 1);
  }

  /** Where no line of the game's own can be measured, only a run with no input shows whether the inputs did anything. */
  async #respondsToInput(): Promise<boolean> {
    const [reference] = this.#traces;
    if (!reference.listensForInput || !reference.usesAnimationFrames || this.#lines.some(isOwnUpdate))
      return true;
    // A page whose code can be read, and has no motion of its own, has nothing that a menu could be hiding.
    if (reference.code.updates.total > 0 && reference.code.updates.ran === reference.code.updates.total)
      return true;
    if (this.#plan.presses.length === 0) return false;
    const [untouched] = await this.#gather("(watching with no input)", [{ ...this.#plan, presses: [] }]);
    return this.#compare([reference, untouched]).some(diverges);
  }

  /** Runs that diverge with no fault pass only if a change of timing makes the 60 Hz run diverge from itself too. */
  async #explainDivergence(): Promise<void> {
    const [first] = this.motions;
    if (!first || !diverges(first)) return;
    const [reference, ...others] = this.#traces;
    const isLocked = haveSameSteps(this.#traces);
    const isExplained =
      isLocked ||
      (await isExplainedByTiming(first, {
        gather: this.#gather,
        plan: this.#plan,
        reference,
        control: this.#control,
        others,
        compare: (traces) => this.#compare(traces),
      }));
    const display =
      first.differences.find(({ divergesAt }) => divergesAt === first.divergesAt)?.trace.display ??
      reference.display;
    const where = `at ${formatDuration(first.divergesAt)}, starting with ${this.#name(first)} ${describeDisplay(display)}`;
    if (isLocked)
      this.notes.push(
        `The runs drift apart ${where}, but nothing needs fixing. The frame rate is locked, so every display runs the same steps, and only an input or a timer can reach a neighbouring one.`,
      );
    else if (
      isExplained &&
      this.#lines.some((line) => isOwnUpdate(line) || (line.updatesState && isMotionName(line.syntax.target)))
    )
      this.notes.push(
        `The runs drift apart ${where}, but nothing needs fixing. No line runs at the wrong speed, and two runs at 60 Hz drift apart too if their frames fall a little differently.`,
      );
    else
      this.obstacles.push(
        `the runs diverge ${where}, and the audit cannot tell why. Look at that moment with --report, or test the update with timestep-lab check.`,
      );
  }
}
