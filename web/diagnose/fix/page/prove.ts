// Runs a game with a patch, served from memory, to see whether the patch is safe and whether it is enough.
import { formatDuration } from "../../../util/text/index.ts";
import { diagnosePage, listFaults, type PageDiagnosis, REFERENCE_DISPLAY } from "../../page/diagnose.ts";
import { compareDrawing, diverges, hasEvidence, type Motion } from "../../page/drawing/compare.ts";
import { findMeters } from "../../page/drawing/meters.ts";
import type { PageFault } from "../../page/fault.ts";
import type { Settings } from "../../page/options.ts";
import { isExplainedByTiming } from "../../page/sensitivity.ts";
import { type FixedPlan, type Gatherer, PageFailure, type Trace } from "../../page/trace.ts";
import { nameObject } from "../../report/names.ts";
import type { Patch } from "./patch.ts";

export type Trial = { readonly patch: Patch } & (
  | { readonly after: PageDiagnosis; readonly harm?: undefined }
  /** What the patch breaks, as the end of a sentence. */
  | { readonly after?: undefined; readonly harm: string }
);

const listTraces = ({ stretches }: PageDiagnosis): Trace[] => stretches.flatMap(({ traces }) => traces);

export class Prover {
  readonly #gather: Gatherer;
  /** They repeat the first audit's play. */
  readonly #settings: Settings;
  readonly #before: PageDiagnosis;
  readonly #plan: FixedPlan;
  /** The game as it is, at 60 Hz and from start to end. */
  #original: Trace | undefined;

  constructor(gather: Gatherer, settings: Settings, before: PageDiagnosis) {
    const { presses, seconds } = before;
    this.#gather = gather;
    this.#settings = { ...settings, presses, seconds, playsItself: false };
    this.#before = before;
    this.#plan = { display: REFERENCE_DISPLAY, presses, seconds };
  }

  async try(patch: Patch): Promise<Trial> {
    const gather: Gatherer = (activity, plans) =>
      this.#gather(
        `(with the ${patch.strategy} patch: ${activity.slice(1)}`,
        plans.map((plan) => ({ ...plan, patch: patch.served })),
      );
    try {
      const after = await diagnosePage(gather, {
        ...this.#settings,
        listsEveryLine: patch.strategy === "lines",
      });
      const harm =
        this.#findNewError(after) ??
        this.#findOverscaling(after) ??
        (await this.#findChangeAt60Hz(gather, after, patch));
      return harm ? { patch, harm } : { patch, after };
    } catch (error) {
      if (!(error instanceof PageFailure)) throw error;
      return { patch, harm: error.message.replace(/\.$/, "") };
    }
  }

  #findNewError(after: PageDiagnosis): string | undefined {
    const old = new Set(listTraces(this.#before).flatMap(({ errors }) => errors.map(({ text }) => text)));
    const error = listTraces(after)
      .flatMap(({ errors }) => errors)
      .find(({ text }) => !old.has(text));
    return error && `the page throws ${error.text.replace(/\.$/, "")}`;
  }

  /** A speed that a rewritten line has scaled by dt may be scaled again where it is used, which is a fault of our making. */
  #findOverscaling(after: PageDiagnosis): string | undefined {
    const old = new Set(listFaults(this.#before).map(({ rule }) => rule.cause));
    const isNew = ({ rule: { cause } }: PageFault): boolean =>
      /dt-twice|impulse-times-dt/.test(cause) && !old.has(cause);
    return listFaults(after).some(isNew) ? "something is scaled by dt that should not be" : undefined;
  }

  async #getWholeRun(gather: Gatherer, { stretches }: PageDiagnosis): Promise<Trace> {
    return stretches.length === 1
      ? stretches[0].traces[0]
      : (await gather("(replaying at 60 Hz)", [this.#plan]))[0];
  }

  /** How the patched game differs from the original at 60 Hz, beyond what jitter would do to it anyway. */
  async #findChangeAt60Hz(
    gather: Gatherer,
    after: PageDiagnosis,
    { intended }: Patch,
  ): Promise<string | undefined> {
    this.#original ??= await this.#getWholeRun(this.#gather, this.#before);
    const [original] = intended
      ? await this.#gather("(replaying at 60 Hz)", [{ ...this.#plan, patch: intended }])
      : [this.#original];
    const patched = await this.#getWholeRun(gather, after);
    // The audits have left out meters, ignored objects and whatever differs between any two runs.
    const compared = new Set(
      [this.#before, after].flatMap(({ stretches }) =>
        stretches.flatMap(({ motions }) => motions.map(({ reference }) => reference.type.key)),
      ),
    );
    const isMeter = findMeters(listTraces(this.#before));
    const compare = (traces: readonly Trace[]): Motion[] =>
      compareDrawing(traces, (type) => compared.has(type.key) && !isMeter(type), this.#settings.tolerance);
    const [first] = compare([original, patched]).filter(diverges);
    if (!first) return undefined;
    const runs = {
      gather,
      plan: this.#plan,
      reference: patched,
      control: patched,
      others: [original],
      compare,
    };
    if (!hasEvidence(first, "speed", "press") && (await isExplainedByTiming(first, runs))) return undefined;
    return `the game plays differently at 60 Hz, starting with ${nameObject(first.reference.type, original.surfaces)} at ${formatDuration(first.divergesAt)}`;
  }
}

export const isProven = ({ after }: Trial): boolean =>
  !!after && listFaults(after).length + after.obstacles.length === 0;
