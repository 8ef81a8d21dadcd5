import { type Program, reach } from "../../compiler/index.ts";
import type { Box, CauseAndFix, Explanation, Params, WorldSettings } from "../../world/index.ts";
import { Survey } from "./survey.ts";

/** Enough bodies for a fault that only some of them have. */
const TRIED = 1000;

export function explanationOf(program: Program, framed: (count: number, params: Params) => Box): Explanation {
  const { force, update } = program;
  const draws = reach([...(force ?? []), ...update.values()]).some(({ op }) => op === "random");
  let latest: { params: WorldSettings["params"]; fields: string[] } | undefined;

  function perStepFault({ params }: WorldSettings): string | undefined {
    if (latest?.params !== params)
      latest = { params, fields: new Survey(program, TRIED, params).changedPerStep };
    const names = latest.fields.slice(0, 3).map((name) => `b.${name}`);
    if (names.length === 0) return undefined;
    return `update changes ${new Intl.ListFormat("en-GB").format(names)} even when dt is 0, so more steps change ${names.length > 1 ? "them" : "it"} more. Scale by dt, or use decay or damp.`;
  }

  function whyApart(settings: WorldSettings): CauseAndFix | undefined {
    const cause = perStepFault(settings);
    if (cause) return { cause };
    if (draws)
      return {
        cause:
          "random() is drawn afresh at each step, so other steps get other numbers. The lab cannot tell whether the rule is at fault too.",
      };
    if (update.size === 0) return undefined;
    return {
      cause:
        "The result depends on the length of a step. The lab cannot tell whether that is a slip, such as lerp by k * dt, or what only a fixed step removes, as with a bounce or a moving target.",
    };
  }

  return {
    about: "A scene written in JavaScript, and run on every body.",
    hint({ integrator }) {
      if (force)
        return `The ${integrator} integrator moves them by force${update.size > 0 ? ", and then update runs" : ""}.`;
      return update.size > 0
        ? "There is no force, so only update moves them."
        : "Nothing moves until a force or an update changes something.";
    },
    warnings: program.warnings.map(({ line, column, text }) => `Line ${line}, column ${column}: ${text}`),
    describeScore({ arrays: { x, y }, count, settings }) {
      const { left, right, bottom, top } = framed(count, settings.params);
      for (let i = 0; i < count; i += Math.ceil(count / TRIED) | 1)
        if (x[i] >= left && x[i] <= right && y[i] >= bottom && y[i] <= top) return "";
      return "all outside view(…)";
    },
    explainDivergence: whyApart,
    findHiddenBug: perStepFault,
    explainInstability: ({ integrator }) => ({
      cause: `A position grew without bound or became NaN. The lab cannot tell whether a step is too long${force ? ` for ${integrator}` : ""}, or the formula does that at any step, as 0 / 0 would.`,
    }),
  };
}
