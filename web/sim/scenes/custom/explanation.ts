import { type Program, reach } from "../../compiler/index.ts";
import type { Explanation, Reason, Settings } from "../../world/index.ts";
import { Survey } from "./survey.ts";

/** Enough bodies for a fault that only some of them have. */
const TRIED = 1000;

export function explanationOf(program: Program): Explanation {
  const { force, update } = program;
  const draws = reach([...(force ?? []), ...update.values()]).some(({ op }) => op === "random");
  let latest: { params: Settings["params"]; fields: string[] } | undefined;

  function whyApart({ params }: Settings): Reason | undefined {
    if (latest?.params !== params)
      latest = { params, fields: new Survey(program, TRIED, params).changedPerStep };
    const names = latest.fields.slice(0, 3).map((name) => `b.${name}`);
    if (names.length > 0)
      return {
        cause: `update changes ${new Intl.ListFormat("en-GB").format(names)} even when dt is 0, so more steps change ${names.length > 1 ? "them" : "it"} more. Scale by dt, or use decay or damp.`,
      };
    if (draws)
      return {
        cause:
          "random() is drawn afresh at each step, so other steps get other numbers. The lab cannot tell whether the rule is at fault too.",
      };
    if (update.size === 0) return undefined;
    return {
      cause:
        "The result depends on the length of a step. The lab cannot tell whether that is a slip in the rule, or a small error that grows.",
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
    whyApart,
    whyUnstable: ({ integrator }) => ({
      cause: `A position grew without bound or became NaN. The lab cannot tell whether a step is too long${force ? ` for ${integrator}` : ""}, or the formula does that at any step, as 0 / 0 would.`,
    }),
  };
}
