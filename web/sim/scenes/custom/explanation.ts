// What the lab says about a user's scene. It does not know what the code is meant to do, so it claims only what it tested.
import { formatList } from "../../../util/text/index.ts";
import { formatDiagnostic, type Program } from "../../compiler/index.ts";
import type { CauseAndFix, Explanation, WorldSettings } from "../../world/index.ts";
import { usesRandomInSteps } from "./analysis.ts";
import type { ViewFinder } from "./appearance.ts";
import { getSampleStride, Sample } from "./sample.ts";

/** Enough bodies to catch a bug that affects only some of them. */
const TESTED_BODIES = 1000;
/** Keeps the list of fields short enough for one sentence. */
const MAX_NAMED_FIELDS = 3;

const CHAOS =
  "Bodies that act on one another amplify any difference, so only a fixed step can make lanes agree body by body.";

/** It never decides the verdict, since a mean could hide a bug. So nothing is measured against its scale. */
const MEAN_SPEED = { name: "speed", unit: "units a second", decimals: 2, scale: 1, decides: () => false };

/** `fixedSource` is the source with its own suggested fix applied, if it has one. */
export function createExplanation(
  program: Program,
  findView: ViewFinder,
  fixedSource: string | undefined,
): Explanation {
  const { force, update, neighbours } = program;
  const hasUpdate = update.size > 0;
  let cached: { params: WorldSettings["params"]; text: string | undefined } | undefined;

  function testZeroDt(params: WorldSettings["params"]): string | undefined {
    const sample = new Sample(program, TESTED_BODIES, params);
    const steady = sample.findZeroDtChanges();
    const fields = steady.length > 0 || !usesRandomInSteps(program) ? steady : sample.findZeroDtChanges(true);
    const names = fields.slice(0, MAX_NAMED_FIELDS).map((name) => `b.${name}`);
    if (names.length === 0) return undefined;
    const advice =
      fields === steady
        ? "Multiply the change by dt, or use decay or damp."
        : "Make the chance depend on dt, as in random() < 1 - Math.exp(-rate * dt).";
    return `update changes ${formatList(names)} even when dt is 0, so a higher frame rate changes ${names.length > 1 ? "them" : "it"} faster. ${advice}`;
  }

  function describeZeroDtChanges({ params }: WorldSettings): string | undefined {
    if (cached?.params !== params) cached = { params, text: testZeroDt(params) };
    return cached.text;
  }

  function explainDivergence(settings: WorldSettings): CauseAndFix | undefined {
    const cause = describeZeroDtChanges(settings);
    if (fixedSource) {
      const fix = { label: "Fix the code", changes: { source: fixedSource } };
      return {
        cause: cause ?? "The source marks the line at fault with a comment that starts with Fix.",
        fix,
      };
    }
    if (cause) return { cause };
    if (neighbours)
      return { cause: `${CHAOS} The lab cannot tell whether the code also has a frame-rate bug.` };
    if (usesRandomInSteps(program))
      return {
        cause:
          "random() returns new numbers at every step, so lanes that take different steps get different numbers. The lab cannot tell whether the code also has a frame-rate bug.",
      };
    if (!hasUpdate) return undefined;
    return {
      cause:
        "The result depends on the step length. The lab cannot tell whether that is a bug, such as a lerp by k * dt, or an error that only a fixed step removes, as with a bounce or a moving target.",
    };
  }

  return {
    about: "A scene written in JavaScript. Its code runs on every body.",
    hint({ integrator }) {
      if (force)
        return `The ${integrator} integrator moves the bodies using force${hasUpdate ? ", and then update runs" : ""}.`;
      return hasUpdate
        ? "There is no force function, so only update moves the bodies."
        : "Nothing moves until a force or update function changes a field.";
    },
    warnings: program.warnings.map(formatDiagnostic),
    describeScore({ arrays: { x, y }, count, settings }) {
      const { left, right, bottom, top } = findView(count, settings.params);
      const stride = getSampleStride(count, TESTED_BODIES);
      for (let i = 0; i < count; i += stride)
        if (x[i] >= left && x[i] <= right && y[i] >= bottom && y[i] <= top) return "";
      return "all bodies are outside view(…)";
    },
    ...(neighbours && { aggregate: MEAN_SPEED }),
    hasSuggestedFix: !!fixedSource,
    explainDivergence,
    findHiddenBug: describeZeroDtChanges,
    explainInstability: ({ integrator }) => ({
      cause: `A position grew without bound or became NaN. The lab cannot tell whether the step is too long${force ? ` for ${integrator}` : ""}, or the code would do that at any step length, as 0 / 0 does.`,
    }),
  };
}
