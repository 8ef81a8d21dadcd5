import { type Diagnostic, formatDiagnostic, SourceError } from "../../sim/compiler/index.ts";
import { compileScene } from "../../sim/scenes/custom/index.ts";

export interface CompileProblem {
  readonly severity: "error" | "warning";
  readonly diagnostic: Diagnostic;
}

/** Compiles a scene, and returns its error or else its first warning. */
export function findCompileProblem(source: string): CompileProblem | undefined {
  try {
    const [warning] = compileScene(source).program.warnings;
    return warning && { severity: "warning", diagnostic: warning };
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    return { severity: "error", diagnostic: error.diagnostic };
  }
}

export function describeProblem({ severity, diagnostic }: CompileProblem): string {
  const message = formatDiagnostic(diagnostic);
  return severity === "error" ? `${message} The last good version is still in use.` : message;
}
