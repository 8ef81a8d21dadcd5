// Importing this adds the matcher to Vitest's `expect`.
import { expect } from "vitest";
import { type CheckOptions, checkFrameRate, type Subject } from "./check.ts";

declare module "vitest" {
  // Vitest's versions differ in its type parameters. All have defaults, so naming none fits each.
  interface Matchers {
    /** Passes when `checkFrameRate` finds the subject `identical` or `close`. */
    toBeFrameRateIndependent(options?: CheckOptions): void;
  }
}

expect.extend({
  toBeFrameRateIndependent(subject: Subject, options?: CheckOptions) {
    const { verdict, message } = checkFrameRate(subject, options);
    const pass = verdict === "identical" || verdict === "close";
    return {
      pass,
      message: () =>
        `Expected the update ${pass ? "to depend on the frame rate" : "to be frame-rate independent"}, but it is ${message}`,
    };
  },
});
