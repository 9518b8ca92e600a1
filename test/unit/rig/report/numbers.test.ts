import fc from "fast-check";
import { expect, test } from "vitest";
import { decimal } from "../../../../rig/report/document.js";
import { SEEDED } from "../../../support/seeded.ts";

test("numbers are written as en-US writes them, halves and signs included", () => {
  const value = fc.tuple(fc.integer(), fc.nat(6)).map(([whole, shift]) => whole / 10 ** shift);
  fc.assert(
    fc.property(value, fc.nat(4), (number, digits) => {
      const style = {
        minimumFractionDigits: digits,
        maximumFractionDigits: digits,
        signDisplay: "negative",
      };
      expect(decimal(number, digits)).toBe(number.toLocaleString("en-US", style));
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test.each([
  [100 * 0.285, 0, "29"],
  [-100 * 0.285, 0, "-29"],
  [1.005, 2, "1.01"],
  [-0.04, 1, "0.0"],
  [-0, 0, "0"],
  [2.5e30, 1, "2.5e+30"],
  [Infinity, 1, "Infinity"],
])("%d to %d digits is %s", (value, digits, text) => {
  expect(decimal(value, digits)).toBe(text);
});
