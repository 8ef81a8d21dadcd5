// The entry point of `timestep-lab/vitest`. Importing it adds a matcher to Vitest's `expect`.
import { expect } from "vitest";
import { type CheckOptions, checkFrameRate, type Subject } from "./check.ts";

declare module "vitest" {
  // The type parameters of `Matchers` differ between Vitest versions. All have defaults, so omitting them fits every version.
  interface Matchers {
    /**
     * Passes when `checkFrameRate` gives the verdict `identical` or `close`. A failure prints the cause and a fix.
     * The verdict `inconclusive` fails, even after `.not`.
     *
     * @example
     * import "timestep-lab/vitest";
     *
     * const subject = { init: () => 0, update: (x: number, dt: number) => x + 100 * dt };
     * expect(subject).toBeFrameRateIndependent({ seconds: 5 });
     */
    toBeFrameRateIndependent(options?: CheckOptions): void;
  }
}

expect.extend({
  toBeFrameRateIndependent(subject: Subject, options?: CheckOptions) {
    const { verdict, message } = checkFrameRate(subject, options);
    // An update that was not tested fails with `.not` too.
    const pass = verdict === "inconclusive" ? this.isNot : verdict === "identical" || verdict === "close";
    const expectation = this.isNot ? "depend on the frame rate" : "be frame-rate independent";
    return {
      pass,
      message: () => `Expected the update to ${expectation}, but the check reported:\n${message}`,
    };
  },
});
