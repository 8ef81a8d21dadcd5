// Looks for code that a passing run never reached: what starts later, and what waits for a key.
import type { AnyNode } from "acorn";
import MagicString from "magic-string";
import type { SourceLine } from "../core/cause.ts";
import { isNear, MAX_SEARCH_SECONDS, REFERENCE_RATE } from "../core/thresholds.ts";
import { AuthoredFile } from "../source/authored-file.ts";
import type { SiteNode } from "../source/find-sites.ts";
import { findOuterFunction, looksPerFrame } from "../source/looks-per-frame.ts";
import { toSourceLine } from "../source/site.ts";
import { isFunction, matchPath, type SyntaxTree } from "../source/syntax-tree.ts";
import { getLastName, INPUT_NAME } from "../source/vocabulary.ts";
import { findUpdatePlace, readSourceFile } from "./locate.ts";
import type { FieldSpread } from "./runs/compare.ts";
import { tryExperiment } from "./runs/experiments.ts";
import type { Reading } from "./runs/fields.ts";
import { listSteadyFrames } from "./runs/frames.ts";
import { type EditableSource, type Setup, SubjectRun } from "./runs/subject-run.ts";
import { isMethod, type Subject } from "./subject.ts";

/** A long run is read this often, in frames. It is prime, so that it does not keep meeting a cycle at the same point. */
const FRAMES_PER_READING = 17;
/** Extra frames change a field if they move it by this fraction. Less is rounding. */
const SAME_VALUE = 1e-6;
/** This many different keys are tried, one at a time. */
const MAX_HELD_KEYS = 8;
/** What starts after this fraction of the run has had no time to show a difference. */
const LATE_SHARE = 0.9;
const MARK = "__timestepLabMark";

function readLongRun(setup: Setup, extraFrames: number): Reading[] {
  const run = new SubjectRun(setup);
  const readings = [run.read()];
  // The readings up to an error still count.
  tryExperiment(() =>
    run.play(listSteadyFrames(REFERENCE_RATE, MAX_SEARCH_SECONDS), (frame) => {
      run.playZeroDt(extraFrames);
      if ((frame + 1) % FRAMES_PER_READING === 0) readings.push(run.read());
    }),
  );
  return readings;
}

/** For each field, by its pattern, the times after the run at which it first moves, or is first changed by extra frames. */
export function findLateStarts(setup: Setup): Map<string, number> {
  const plain = readLongRun(setup, 0);
  const padded = readLongRun(setup, 1);
  const isSame = (a?: number, b?: number): boolean =>
    Object.is(a, b) || isNear(a ?? NaN, b ?? NaN, SAME_VALUE * Math.max(1, Math.abs(a ?? 0)));
  const tests = [
    (i: number, index: number) => !Object.is(plain[i][index], plain[0][index]),
    (i: number, index: number) => !isSame(plain[i][index], padded[i][index]),
  ];
  const starts = new Map<string, number>();
  for (const test of tests) {
    const firstTimes = new Map<string, number>();
    for (const { index, kind, pattern } of setup.fields.all) {
      const reading = kind ? plain.findIndex((_, i) => i < padded.length && test(i, index)) : -1;
      if (reading >= 0)
        firstTimes.set(
          pattern,
          Math.min(firstTimes.get(pattern) ?? Infinity, (reading * FRAMES_PER_READING) / REFERENCE_RATE),
        );
    }
    for (const [pattern, time] of firstTimes)
      if (time > LATE_SHARE * setup.seconds) starts.set(pattern, time);
  }
  return starts;
}

/** The text of a subject's `update`, which can be loaded again if it uses nothing from outside itself. */
function getUpdateSource({ subject }: Setup): EditableSource {
  const code = String(subject.update);
  return {
    name: "update()",
    text: isMethod(code) ? `({ ${code} })` : `({ update: ${code} })`,
    load(text, scope = {}) {
      const [update] = Object.values(
        new Function(...Object.keys(scope), `return ${text}`)(...Object.values(scope)),
      );
      return Object.assign(Object.create(subject), { update }) as Subject;
    },
  };
}

/** The tests of held keys, such as `keys.right`, that must be true for some code to run. */
function findKeyTests(tree: SyntaxTree): AnyNode[] {
  function listRequired(test: AnyNode, mustBeTrue: boolean): AnyNode[] {
    if (test.type === "LogicalExpression")
      return [test.left, test.right].flatMap((side) => listRequired(side, mustBeTrue));
    if (test.type === "UnaryExpression" && test.operator === "!")
      return listRequired(test.argument, !mustBeTrue);
    const isFlag = test.type !== "BinaryExpression" || /true|["'`]/.test(tree.getText(test.right));
    return mustBeTrue && isFlag ? [test] : [];
  }
  return tree.nodes.flatMap((node) => {
    if (node.type !== "IfStatement" && node.type !== "ConditionalExpression") return [];
    const returnsEarly = /^\{?\s*return\b/.test(tree.getText(node.consequent));
    const scope = tree.getText(findOuterFunction(tree, node) ?? tree.program);
    return listRequired(node.test, !returnsEarly).filter((test) => {
      const text = tree.getText(test);
      // A flag that the update clears is a single press, and holding it down would misrepresent the code.
      const isCleared =
        new RegExp(`${matchPath(text).source}\\s*=(?!=)`).test(scope) ||
        /just|was|once|\b(e|ev|event)\b|cooldown|countdown/i.test(text);
      return (INPUT_NAME.test(text) || /(^|\.)(left|right|up)$/.test(text)) && !isCleared;
    });
  });
}

/** Whether a site is in code that `update` runs, and not in `init` or an event handler. */
function isInUpdate(tree: SyntaxTree, { node }: SiteNode): boolean {
  const scope = findOuterFunction(tree, node);
  const holder = scope && tree.getParent(scope);
  if (!scope || !holder) return false;
  const head = tree.text.slice(
    isFunction(scope) && scope.id ? scope.start : holder.start,
    scope.start + "function constructor".length,
  );
  return !/\b(init|input|create|setup|reset|constructor|on[a-z]+|on[A-Z]\w*|handle\w*|addEventListener|setTimeout|setInterval|jump|flap|hit|hurt)\b/.test(
    head,
  );
}

/** What reading and re-running a subject's source can add to a passing run. */
export class SourceReach {
  readonly #setup: Setup;
  readonly #source: EditableSource;
  readonly #file: AuthoredFile;
  readonly #suspects: readonly SiteNode[];
  readonly #keyTests: readonly AnyNode[];
  /** The suspects that ran, and the key tests that were true. It is undefined if the source cannot be run again. */
  #reached: Set<AnyNode> | undefined = new Set();

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#source = setup.source ?? getUpdateSource(setup);
    this.#file = new AuthoredFile(this.#source.name, this.#source.text);
    const { tree, nodes } = this.#file;
    this.#suspects = tree ? nodes.filter((site) => looksPerFrame(tree, site) && isInUpdate(tree, site)) : [];
    this.#keyTests = tree && setup.inputs.length === 0 ? findKeyTests(tree) : [];
    this.markReached(setup);
  }

  /** The keys that were never down, as the code tests for them. */
  listIdleKeys(): string[] {
    const idle = this.#keyTests.filter((test) => this.#reached?.has(test) === false);
    return [...new Set(idle.map((test) => this.#getText(test)))].slice(0, MAX_HELD_KEYS);
  }

  /** The subject as it is while one key is held. */
  holdKey(key: string): Setup {
    return { ...this.#setup, subject: this.#load(key, false) };
  }

  /** Notes what a run reaches. `key` is held throughout. */
  markReached(setup: Setup, key?: string): void {
    if (this.#suspects.length + this.#keyTests.length === 0 || !this.#reached) return;
    const frames = listSteadyFrames(
      REFERENCE_RATE,
      Math.min(setup.seconds, setup.frameBudget / REFERENCE_RATE),
    );
    const hasRun = tryExperiment(() =>
      new SubjectRun({ ...setup, subject: this.#load(key, true) }).play(frames),
    );
    if (!hasRun) this.#reached = undefined;
  }

  /** The lines that look as if they count frames, but never ran. */
  listUnreached(spreads: readonly FieldSpread[]): SourceLine[] {
    const reached = this.#reached;
    // If the source cannot be run again, a line is known not to have run only if its field never moved.
    function isStill(target: string): boolean {
      const named = spreads.filter(({ field }) => getLastName(field.name) === getLastName(target));
      return named.length > 0 && named.every(({ moves }) => !moves);
    }
    const unreached = this.#suspects.filter(({ node, target }) =>
      reached ? !reached.has(node) : isStill(this.#getText(target)),
    );
    return unreached.map((site) => this.#findInFile(site) ?? toSourceLine(this.#file.describe(site)));
  }

  /** The text of a function has no file name or line numbers, so the same code is looked for in its file. */
  #findInFile(site: SiteNode): SourceLine | undefined {
    const place = this.#setup.source ? undefined : findUpdatePlace(this.#setup);
    const file = place && readSourceFile(place.path);
    const squeeze = (text = ""): string => text.replace(/\s/g, "");
    const code = squeeze(this.#getText(site.node));
    const match = file?.nodes.find(
      (each) =>
        squeeze(file.tree?.getText(each.node)) === code && file.findPosition(each).line >= (place?.line ?? 0),
    );
    return match && toSourceLine((file as AuthoredFile).describe(match));
  }

  #getText({ start, end }: AnyNode): string {
    return this.#source.text.slice(start, end);
  }

  #load(key: string | undefined, marks: boolean): Subject {
    const code = new MagicString(this.#source.text);
    const nodes = marks ? [...this.#keyTests, ...this.#suspects.map(({ node }) => node)] : [];
    for (const test of this.#keyTests)
      if (this.#getText(test) === key) code.update(test.start, test.end, "true");
    for (const [index, { start, end }] of nodes.entries())
      code.prependRight(start, ` ${MARK}(${index},`).appendLeft(end, ")");
    const mark = (index: number, value: unknown): unknown => {
      if (value || index >= this.#keyTests.length) this.#reached?.add(nodes[index]);
      return value;
    };
    return this.#source.load(code.toString(), { [MARK]: mark });
  }
}
