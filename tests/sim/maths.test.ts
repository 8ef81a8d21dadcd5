import { expect, test } from "vitest";
import { cosTurns, expm1, log, sinTurns } from "../../web/sim/maths/portable.ts";

test("the portable functions agree with Math's to 13 decimal places", () => {
  for (let x = -12; x <= 12; x += 0.037) {
    expect(expm1(x) / Math.expm1(x)).toBeCloseTo(1, 13);
    expect(log(Math.exp(x))).toBeCloseTo(x, 13);
    expect(sinTurns(x)).toBeCloseTo(Math.sin(2 * Math.PI * x), 13);
    expect(cosTurns(x)).toBeCloseTo(Math.cos(2 * Math.PI * x), 13);
  }
});
