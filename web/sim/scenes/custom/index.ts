// The scene that a user writes in JavaScript. It loads on demand, together with the compiler.
import { compileProgram, type Program } from "../../compiler/index.ts";
import type { Scene } from "../../world/index.ts";
import { createAppearance, createViewFinder } from "./appearance.ts";
import { createExplanation } from "./explanation.ts";
import { memoise } from "./memoise.ts";
import { createPhysics } from "./physics.ts";
import { Sample } from "./sample.ts";
import { applySuggestedFix } from "./suggested-fix.ts";

// Stored files depend on the exact text of this source, comments included, so it must never change.
export { default as DEFAULT_SOURCE } from "./examples/flow.js?raw";

/** Throws a `SourceError` if the source does not compile. Recent results are cached, so the editor and the lanes share one. */
export const compileScene = memoise((source: string): Scene & { program: Program } => {
  const program = compileProgram(source);
  const getSample = memoise((count: number) => new Sample(program, count, {}));
  const findView = createViewFinder(program);
  const physics = createPhysics(program, getSample);
  return {
    physics,
    appearance: createAppearance(program, physics, getSample, findView),
    explanation: createExplanation(program, findView, applySuggestedFix(source)),
    program,
  };
});
