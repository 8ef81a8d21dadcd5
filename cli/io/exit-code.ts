import type { Verdict } from "../../web/lab/comparison/index.ts";

/** Scripts and CI depend on these numbers. All but `BadInput` are verdicts, so a failure must never use them. */
export enum ExitCode {
  /** The verdict is `identical` or `close`, or the command has no verdict. */
  Success = 0,
  /** The verdict is `dependent` or `unstable`. */
  Dependent = 1,
  /** Bad input, or any other failure. */
  BadInput = 2,
  Inconclusive = 3,
}

export function getExitCode(verdict: Verdict): ExitCode {
  if (verdict === "inconclusive") return ExitCode.Inconclusive;
  return verdict === "identical" || verdict === "close" ? ExitCode.Success : ExitCode.Dependent;
}
